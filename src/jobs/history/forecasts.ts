import type { Round } from "../../engine/round.ts";
import type { Shape } from "../../losses/shape.ts";
import { type Allowance, Extremes, TIME } from "./trace.ts";

const ACTUAL = 2;
const MISS = 3;
const BASELINE = 4;
const COMBINED = 5;
const BANDS = 6;

/** The levels that a fan is drawn from, where the input has them: its middle, then each band's two ends. */
const FAN = [0.5, 0.025, 0.975, 0.25, 0.75];
/** How many of the latest rounds a long series also shows one by one. */
const LATEST_ROUNDS = 120;

export interface Band {
  readonly levels: readonly [number, number];
  readonly low: readonly number[];
  readonly high: readonly number[];
}

/** Of quantiles, the lines hold the level nearest the median; of categories, the probability of what happened. */
export interface ForecastLines {
  readonly time: readonly number[];
  readonly actual: readonly number[];
  readonly combined: readonly number[];
  readonly baseline: readonly number[];
  /** The widest first. */
  readonly bands: readonly Band[];
}

export interface ForecastHistory {
  readonly whole: ForecastLines;
  readonly thinned: boolean;
  /** Whether some time was forecast from several cutoffs. */
  readonly overlapping: boolean;
  /** The end of a long series, with no round dropped. */
  readonly latest?: ForecastLines;
  /** The quantile level of the lines. */
  readonly level?: number;
}

function nearest(levels: Float64Array, wanted: number): number {
  return levels.reduce((best, level) => (Math.abs(level - wanted) < Math.abs(best - wanted) ? level : best));
}

/** The latest forecast of each time in a series, with its outcome. Thinning keeps the extremes and the worst misses. */
export class ForecastTrace {
  private readonly trace: Extremes;
  private fan: readonly number[] | undefined = undefined;
  private moment = Number.NaN;
  private overlapping = false;

  constructor(
    allowance: Allowance,
    private readonly shape: Exclude<Shape, "gains">,
  ) {
    const width = shape === "quantile" ? COMBINED + FAN.length : BANDS;
    const drawn = shape === "category" ? [COMBINED] : [ACTUAL, COMBINED];
    this.trace = new Extremes(width, allowance, [MISS, ...drawn], drawn);
  }

  add(time: number, round: Round, row: number): void {
    const { trace, shape } = this;
    const { levels, width } = round.target(row);
    const actual = round.actual[row];
    const own = (vector: Float64Array, k: number): number =>
      k >= 0 && k < width ? vector[row * round.width + k] : Number.NaN;
    if (round.moment > this.moment && trace.rewind(time) > 0) this.overlapping = true;
    this.moment = round.moment;
    const at = trace.open(time);
    const { cells } = trace;
    let shown = shape === "category" ? actual : 0;
    if (shape === "quantile") {
      this.fan ??= FAN.map((wanted) => nearest(levels, wanted));
      shown = levels.indexOf(this.fan[0]);
      for (let k = 1; k < FAN.length; k++) cells[at + COMBINED + k] = own(round.issued, levels.indexOf(this.fan[k]));
    }
    cells[at + ACTUAL] = shape === "category" ? Number.NaN : actual;
    cells[at + COMBINED] = own(round.issued, shown);
    cells[at + BASELINE] = own(round.baseline, shown);
    cells[at + MISS] = Math.abs(cells[at + COMBINED] - (shape === "category" ? 1 : actual));
  }

  history(points: number): ForecastHistory {
    const { trace, overlapping } = this;
    const long = trace.stride > 1 || trace.length > Math.min(points, 2 * LATEST_ROUNDS);
    const latest = long ? this.lines(trace.unbrokenFrom(LATEST_ROUNDS)) : undefined;
    trace.thin(points);
    return { whole: this.lines(0), thinned: trace.stride > 1, overlapping, latest, level: this.fan?.[0] };
  }

  private lines(from: number): ForecastLines {
    const column = (index: number): number[] => this.trace.column(index, from);
    const bands: Band[] = [];
    for (let k = 1; this.fan && k < FAN.length; k += 2) {
      const levels = [this.fan[k], this.fan[k + 1]] as const;
      if (levels[0] === levels[1] || bands.some((band) => band.levels.join() === levels.join())) continue;
      bands.push({ levels, low: column(COMBINED + k), high: column(COMBINED + k + 1) });
    }
    return {
      time: column(TIME),
      actual: column(ACTUAL),
      combined: column(COMBINED),
      baseline: column(BASELINE),
      bands,
    };
  }
}

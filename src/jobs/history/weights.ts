import type { Round } from "../../engine/round.ts";
import { spacingOf } from "./spacing.ts";
import { type Allowance, LAST_TIME, TIME, Totals } from "./trace.ts";

const ROUNDS = 3;
const TRUST = 4;
const OFFSET = 5;
/** From here each expert has two columns: its total weight, and the rounds in which it was present. */
const EXPERTS = 6;

/** Past the first few, an expert with less than this share of the favourite's weight would be only a flat line. */
const NOTABLE = 0.01;
const LEAST_APART = 5;

export interface WeightLine {
  readonly name: string;
  /** Its mean weight while present, and NaN in a stretch that it missed entirely. */
  readonly weight: readonly number[];
  /** The share of each stretch that it missed; left out if it missed none. */
  readonly absent?: readonly number[];
}

/** Means over stretches of rounds. Each ends where the next starts, unless there was a pause. */
export interface WeightHistory {
  readonly starts: readonly number[];
  readonly ends: readonly number[];
  /** The most rounds that one stretch stands for. */
  readonly stretch: number;
  readonly trust: readonly number[];
  readonly offset: readonly number[];
  /** Those with the most weight, in that order. */
  readonly experts: readonly WeightLine[];
  /** Everyone else, with the total of their weights. */
  readonly others?: { readonly count: number; readonly weight: readonly number[] };
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** To four decimals, so that the dust left by rounding is not drawn as a weight below zero. */
function visible(weight: number): number {
  return Math.round(1e4 * weight) / 1e4;
}

function endsOf(firsts: readonly number[], lasts: readonly number[]): number[] {
  const { usual, pause } = spacingOf(
    firsts.slice(1).map((first, i) => first - lasts[i]),
    lasts[lasts.length - 1] - firsts[0],
  );
  return lasts.map((last, i) => (firsts[i + 1] - last <= pause ? firsts[i + 1] : last + usual));
}

/** The weights, trust and offset behind a series' forecasts. */
export class WeightTrace {
  private readonly trace: Totals;
  private latest = Number.NaN;

  constructor(allowance: Allowance) {
    this.trace = new Totals(EXPERTS, allowance);
  }

  add(time: number, { experts, awake, trust }: Round, row: number, weights: Float64Array, offset: number): void {
    const { trace } = this;
    trace.widen(EXPERTS + 2 * experts);
    // Rounds that share a time could not be told apart on a chart, so they share a row.
    const isNew = time !== this.latest;
    const at = isNew ? trace.open(time) : (trace.length - 1) * trace.width;
    const { cells, width } = trace;
    if (isNew) cells.fill(0, at + ROUNDS, at + width);
    this.latest = time;
    cells[at + LAST_TIME] = time;
    cells[at + ROUNDS]++;
    cells[at + TRUST] += trust;
    cells[at + OFFSET] += offset;
    for (let i = 0; i < experts; i++) {
      if (awake[row * experts + i] === 0) continue;
      cells[at + EXPERTS + 2 * i] += weights[i];
      cells[at + EXPERTS + 2 * i + 1]++;
    }
  }

  /** An expert's weight over the whole run, and the rounds in which it was present. */
  totalsOf(expert: number): [number, number] {
    const [weight, present] = this.columnsOf(expert);
    return [sum(weight), sum(present)];
  }

  history(names: readonly string[], stretches: number, mostExperts: number): WeightHistory {
    const { trace } = this;
    trace.thin(stretches);
    const rounds = trace.column(ROUNDS);
    const perRound = (totals: readonly number[]): number[] => totals.map((total, row) => total / rounds[row]);
    const ranked = names
      .map((name, expert) => {
        const [weight, present] = this.columnsOf(expert);
        return { name, weight, present, size: sum(weight.map(Math.abs)) };
      })
      .filter(({ present }) => sum(present) > 0)
      .sort((a, b) => b.size - a.size);
    const notable = ranked.filter(({ size }) => size >= NOTABLE * ranked[0].size).length;
    const apart = Math.min(mostExperts, Math.max(LEAST_APART, notable));
    const rest = ranked.length > apart + 1 ? ranked.splice(apart) : [];
    const restWeight = rounds.map((_, row) => sum(rest.map(({ weight }) => weight[row])));
    return {
      starts: trace.column(TIME),
      ends: endsOf(trace.column(TIME), trace.column(LAST_TIME)),
      stretch: Math.max(0, ...rounds),
      trust: perRound(trace.column(TRUST)),
      offset: perRound(trace.column(OFFSET)),
      experts: ranked.map(({ name, weight, present }) => ({
        name,
        weight: weight.map((total, row) => visible(total / present[row])),
        absent: sum(present) < sum(rounds) ? perRound(present).map((share) => 1 - share) : undefined,
      })),
      others: rest.length > 0 ? { count: rest.length, weight: perRound(restWeight).map(visible) } : undefined,
    };
  }

  /** Nothing, for an expert who joined a pool after this series' last round. */
  private columnsOf(expert: number): [number[], number[]] {
    const first = EXPERTS + 2 * expert;
    return first + 1 < this.trace.width ? [this.trace.column(first), this.trace.column(first + 1)] : [[], []];
  }
}

import type { Forecasts } from "../../engine/chunk.ts";

/** Rows are kept in stretches of one series, so that each has its neighbours in time. */
const STRETCH_ROWS = 64;
const MOST_ROWS = 1500;
const MOST_VALUES = 30_000;
/** Experts times rows, where series have experts of their own. */
const MOST_CELLS = 4_000_000;

interface Stretch {
  /** In [0, 1). The stretch is kept while the share to keep is larger. */
  readonly draw: number;
  readonly rows: { readonly experts: readonly string[]; readonly values: Float64Array; readonly actual: number }[];
}

/** One expert's point forecasts in a sample. */
export interface SampledExpert {
  readonly name: string;
  /** By row of the sample; NaN is missing. */
  readonly values: Float64Array;
  /** The rows that have a value. */
  readonly rows: number[];
}

export interface Sample {
  readonly actual: Float64Array;
  readonly experts: readonly SampledExpert[];
  /** Each row's stretch, from 0. */
  readonly stretch: Int32Array;
}

/** An even sample of a whole input, of bounded size, taken as it streams by. A small input is kept whole. */
export class RowSampler {
  private readonly current = new Map<string | undefined, { left: number; stretch?: Stretch }>();
  private stretches: Stretch[] = [];
  private started = 0;
  private share = 1;
  private rows = 0;
  private values = 0;

  add(series: readonly string[] | undefined, { experts, forecasts, actual }: Forecasts): void {
    let state = this.stateOf(series?.[0]);
    for (let row = 0; row < actual.length; row++) {
      if (series && row > 0 && series[row] !== series[row - 1]) state = this.stateOf(series[row]);
      if (state.left-- === 0) {
        state.left = STRETCH_ROWS - 1;
        state.stretch = this.start();
      }
      if (!state.stretch || state.stretch.draw >= this.share) continue;
      const values = forecasts.slice(row * experts.length, (row + 1) * experts.length);
      state.stretch.rows.push({ experts, values, actual: actual[row] });
      this.rows++;
      this.values += values.length;
      if ((this.rows > MOST_ROWS || this.values > MOST_VALUES) && this.stretches.length > 1) this.thin();
    }
  }

  finish(): Sample {
    const rows = this.stretches.flatMap(({ rows }) => rows);
    const found = new Map<string, SampledExpert>();
    rows.forEach(({ experts, values }, row) => {
      for (let i = 0; i < experts.length; i++) {
        if (Number.isNaN(values[i])) continue;
        let expert = found.get(experts[i]);
        if (!expert) {
          if (found.size * rows.length > MOST_CELLS) continue;
          expert = { name: experts[i], values: new Float64Array(rows.length).fill(Number.NaN), rows: [] };
          found.set(expert.name, expert);
        }
        expert.values[row] = values[i];
        expert.rows.push(row);
      }
    });
    return {
      actual: Float64Array.from(rows, ({ actual }) => actual),
      experts: [...found.values()],
      stretch: Int32Array.from(this.stretches.flatMap(({ rows }, index) => rows.map(() => index))),
    };
  }

  private stateOf(series: string | undefined): { left: number; stretch?: Stretch } {
    let state = this.current.get(series);
    if (!state) {
      state = { left: 0, stretch: undefined };
      this.current.set(series, state);
    }
    return state;
  }

  private start(): Stretch | undefined {
    // Multiples of the golden ratio spread evenly, and keep step with no season.
    const stretch = { draw: (this.started++ * 0.618033988749895) % 1, rows: [] };
    if (stretch.draw >= this.share) return undefined;
    this.stretches.push(stretch);
    return stretch;
  }

  private thin(): void {
    this.share /= 2;
    for (const { draw, rows } of this.stretches) {
      if (draw < this.share) continue;
      this.rows -= rows.length;
      for (const { values } of rows.splice(0)) this.values -= values.length;
    }
    this.stretches = this.stretches.filter(({ draw }) => draw < this.share);
  }
}

/** These rows, split by the stretch that they lie in. */
export function byStretch({ stretch }: Sample, rows: readonly number[]): number[][] {
  const groups: number[][] = [];
  rows.forEach((row, i) => {
    if (i === 0 || stretch[row] !== stretch[rows[i - 1]]) groups.push([]);
    groups[groups.length - 1].push(row);
  });
  return groups;
}

import { EMPTY, extended } from "../../base/vectors.ts";

/**
 * Sums that fade by `memory` with each batch of outcomes. A batch counts as the mean of its rows, so the memory is
 * the same number of cutoffs for one series as for a thousand, and a pause between seasons forgets nothing.
 */
export class FadingSums {
  readonly state = { past: EMPTY, batch: EMPTY, rows: 0, clock: -1 };

  constructor(private readonly memory: number) {}

  resize(length: number): void {
    this.state.past = extended(this.state.past, length);
    this.state.batch = extended(this.state.batch, length);
  }

  /** Call it once for each row, before adding. Returns whether a new batch began. */
  beginRow(clock: number): boolean {
    const { state } = this;
    const fresh = clock !== state.clock;
    if (fresh) {
      for (let i = 0; i < state.past.length; i++) {
        state.past[i] = this.sum(i);
        state.batch[i] = 0;
      }
      state.rows = 0;
      state.clock = clock;
    }
    state.rows++;
    return fresh;
  }

  add(i: number, term: number): void {
    this.state.batch[i] += term;
  }

  sum(i: number): number {
    const { past, batch, rows } = this.state;
    return rows === 0 ? 0 : this.memory * past[i] + batch[i] / rows;
  }
}

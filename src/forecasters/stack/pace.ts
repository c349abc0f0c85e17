/** Counts the rows that are scored together, so that memory is measured in steps of time and not in rows. */
export class Pace {
  /** The size of the previous batch, or of this one once it is larger. */
  rows = 1;
  private batch = 0;
  private clock = -1;

  /** The share of a step that one row stands for. */
  get step(): number {
    return this.rows === 1 ? 1 : 1 / this.rows;
  }

  tick(clock: number): void {
    if (clock !== this.clock) {
      this.rows = Math.max(1, this.batch);
      this.batch = 0;
      this.clock = clock;
    }
    this.batch++;
    if (this.batch > this.rows) this.rows = this.batch;
  }
}

/** How far a running mean moves: it is the plain mean of all rounds until its memory is full. */
export function rateAfter(rounds: number, forgetting: number): number {
  return rounds * forgetting >= 1 ? forgetting : 1 / rounds;
}

import type { Batch } from "../../learners/learner.ts";
import type { Round } from "../round.ts";

/** A batch that is filled again and again without allocating. */
export class RowBatch implements Batch {
  length = 0;
  readonly rounds: Round[] = [];
  rows = new Int32Array(16);

  add(round: Round, row: number): void {
    if (this.length === this.rows.length) {
      const longer = new Int32Array(2 * this.length);
      longer.set(this.rows);
      this.rows = longer;
    }
    this.rounds[this.length] = round;
    this.rows[this.length++] = row;
  }
}

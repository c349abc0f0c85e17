import type { Forecaster, Row } from "./forecaster.ts";

/** A forecaster that looks only at the row in front of it. */
export abstract class Memoryless implements Forecaster {
  readonly state = {};
  readonly memoWidth = 0;

  abstract propose(row: Row, into: Float64Array): void;
  abstract explain(row: Row, weights: Float64Array): number;

  resize(): void {
    // Each row says how many experts there are.
  }

  learn(): void {
    // There is nothing to learn.
  }
}

import type { Row } from "../forecaster.ts";

/**
 * Keeps a forecast possible: not negative while no forecast or outcome has been, and at most 1 while all have lain
 * in [0, 1]. It is its own state tree.
 */
export class Bounds {
  private lowest = 1;
  private highest = 0;

  /** A value within the bounds, given the extremes of the row that is being forecast. */
  confine(value: number, lowest: number, highest: number): number {
    if (Math.min(lowest, this.lowest) < 0) return value;
    return Math.max(0, Math.max(highest, this.highest) <= 1 ? Math.min(1, value) : value);
  }

  learn({ outcome }: Row, lowest: number, highest: number): void {
    this.lowest = Math.min(this.lowest, lowest, outcome[0]);
    this.highest = Math.max(this.highest, highest, outcome[0]);
  }
}

import type { Problem } from "../base/errors.ts";

/** What a loss needs to know of a row. Vectors may be longer than `width`, and are reused by the next row. */
export interface Target {
  /** Numbers in one forecast: 1 for a point, else levels, categories or weights. */
  readonly width: number;
  /** Rising quantile levels; empty for other shapes. */
  readonly levels: Float64Array;
  /** Once scored: the outcome in its first place, or each expert's gain scaled to [0, 1]. */
  readonly outcome: Float64Array;
}

/**
 * What leaving the baseline can cost. The exposure of any number of pending rows follows from two sums, of their
 * `size` and their `extra`. Any upper bound keeps the promise; a tighter one lets the learner do more.
 */
export interface Cost {
  /** The first term of a row whose baseline and forecast start at `at`. It does not look at the outcome. */
  size(baseline: Float64Array, forecast: Float64Array, at: number, target: Target): number;
  /** The second term, for losses whose cost grows with the baseline's own. */
  extra?(baseline: number, forecast: number, size: number): number;
  /** A round's first term, given its rows' second, where that is less than their sum since they share one bad round. */
  sizeOfRound?(extras: number): number;
  /** The exposure, given both sums, one bad round and the budget, which may be infinite. Left out, it is the first sum. */
  bound?(sizes: number, extras: number, badRound: number, budget: number): number;
}

export interface Loss {
  /** The size of a bad round where it is known beforehand; otherwise the baseline's worst round serves. */
  readonly badRound?: number;
  readonly cost: Cost;
  /** The loss of the forecast that starts at `forecast[at]`. */
  value(forecast: Float64Array, at: number, target: Target): number;
  /** The loss's derivative in `forecast[k]`. */
  slope(forecast: Float64Array, k: number, target: Target): number;
  /** Why an outcome cannot be scored, with the remedy, if it cannot. */
  refuses?(outcome: number): Problem | undefined;
}

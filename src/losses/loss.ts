import type { StateTree } from "../base/state.ts";

/** A round as a loss sees it. Vectors may be longer than `width`, and are reused by the next round. */
export interface Target {
  /** Unique among a series' pending rounds. */
  readonly id: number;
  /** Numbers in one forecast: 1 for a point, else levels, categories or weights. */
  readonly width: number;
  /** Rising quantile levels; empty for other shapes. */
  readonly levels: Float64Array;
  readonly baseline: Float64Array;
  /** Once scored: the outcome in its first place, or each expert's gain scaled to [0, 1]. */
  readonly outcome: Float64Array;
}

/**
 * The most that a series' pending forecasts can still lose to the baseline, less the budget that a larger worst
 * round would bring. Any upper bound keeps the promise; a tighter one lets the learner do more.
 * Below, `worst` is the baseline's largest loss so far, and `budget` is the promise in such rounds.
 */
export interface Exposure {
  /** On restoring, every pending round is booked again in order of issue, and then this tree is filled. */
  readonly state: StateTree;
  book(target: Target, forecast: Float64Array): void;
  /** Gets the same id, baseline and forecast as `book` did. */
  release(target: Target, forecast: Float64Array): void;
  total(worst: number, budget: number): number;
  /** The total if this forecast were booked too. */
  totalWith(target: Target, forecast: Float64Array, worst: number, budget: number): number;
  /** The most that this forecast alone can lose to the baseline while `worst` stands. */
  alone(target: Target, forecast: Float64Array, worst: number): number;
}

export interface Loss {
  /** The size of a bad round where it is known beforehand; otherwise the baseline's worst round serves. */
  readonly badRound?: number;
  /** The loss of the forecast that starts at `forecast[at]`. */
  value(forecast: Float64Array, at: number, target: Target): number;
  /** The loss's derivative in `forecast[k]`. */
  slope(forecast: Float64Array, k: number, target: Target): number;
  /** Why an outcome cannot be scored, with the remedy, if it cannot. */
  refuses?(outcome: number): string | undefined;
  /** A fresh, empty exposure for one series. */
  createExposure(): Exposure;
}

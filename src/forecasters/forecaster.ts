import type { StateTree } from "../base/state.ts";
import type { Target } from "../losses/loss.ts";

/** One row as a forecaster sees it. Vectors may be longer than needed, and are reused by the next row. */
export interface Row extends Target {
  /** Its number in its series, from 0. */
  readonly id: number;
  /** How many experts exist, awake or not. At learning, those who joined since the forecast count as asleep. */
  readonly experts: number;
  /** How many are awake: at least one. */
  readonly present: number;
  /** Indexed `expert * width + k`; 0 for a sleeping expert. Quantiles are sorted, and categories sum to 1. */
  readonly forecasts: Float64Array;
  /** Activity in [0, 1]. */
  readonly awake: Float64Array;
  /** The plain mean of those awake. */
  readonly mean: Float64Array;
  readonly baseline: Float64Array;
  /** The forecaster's own. The engine sorts quantiles and keeps probabilities valid before it is used or learned from. */
  readonly proposal: Float64Array;
  /** Whatever `propose` wrote here, `explain` and `learn` get back. */
  readonly memo: Float64Array;
  /** Steps ahead, from 0: the row's position in its round unless the input says otherwise. */
  readonly horizon: number;
  /** At learning: 1, or when pooled the series' mean baseline loss (possibly 0), which puts series on one footing. */
  readonly unit: number;
}

/** A method that takes one row at a time: forecasts in; a forecast, and the weights behind it, out. */
export interface Forecaster {
  readonly state: StateTree;
  /** How many numbers it keeps in a row's memo. */
  readonly memoWidth: number;
  /** How many more it keeps there for each level or category. */
  readonly memoDepth?: number;
  /** Experts have joined at the end. The prior has one entry per expert, sums to 1, and may be kept but not changed. */
  resize(prior: Float64Array): void;
  /** Writes the forecast to `into`, and may write the memo. It must not change the state. */
  propose(row: Row, into: Float64Array): void;
  /**
   * Writes weights, 0 for those asleep, and returns the offset, that together give the row's proposal.
   * Where weights differ between quantile levels, it gives their mean.
   */
  explain(row: Row, weights: Float64Array): number;
  learn(row: Row): void;
  /** Starts from each expert's scored rows and loss over the baseline's, whose mean loss is `unit`, in place of a lost state. */
  adopt?(rows: Float64Array, relativeLoss: Float64Array, unit: number): void;
}

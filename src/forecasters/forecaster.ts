import type { StateTree } from "../base/state.ts";
import type { Target } from "../losses/loss.ts";

/** A round as a forecaster sees it. Vectors may be longer than needed, and are reused by the next round. */
export interface Row extends Target {
  /** How many experts exist, awake or not. At learning, those who joined since the forecast count as asleep. */
  readonly experts: number;
  /** How many are awake: at least one. */
  readonly present: number;
  /** Indexed `expert * width + k`; 0 for a sleeping expert. Quantiles are sorted, and categories sum to 1. */
  readonly forecasts: Float64Array;
  /** Activity in [0, 1]. */
  readonly awake: Float64Array;
  /** At issue, whether this is a row of points without activity levels in which every expert speaks. Later it may be false anyway. */
  readonly allAwake: boolean;
  /** The plain mean of those awake. */
  readonly mean: Float64Array;
  /** The learner's forecast. The engine sorts quantiles and keeps probabilities valid before it is used or learned from. */
  readonly proposal: Float64Array;
  /** Whatever `propose` wrote here, `explain` and `learn` get back. */
  readonly memo: Float64Array;
  /** Steps ahead, from 0: the row's position in its block unless the input says otherwise. */
  readonly horizon: number;
  /** The current block's number, in the series or, when pooled, in the pool. It stands still while a batch is learned. */
  readonly clock: number;
  /** At learning: 1, or when pooled the series' mean baseline loss (possibly 0), which puts series on one footing. */
  readonly unit: number;
}

/** One row of forecasts in; a forecast, and the weights behind it, out. */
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
   * Writes weights, 0 for those asleep, and returns the offset, that together give the latest proposal.
   * Where weights differ between quantile levels, it gives their mean.
   */
  explain(row: Row, weights: Float64Array): number;
  learn(row: Row): void;
  /**
   * When pooling, the engine builds one forecaster for all series. If it has this method, each series gets its own
   * part from it, which may read and teach the shared one but must leave it out of its own `state`.
   * The engine resizes and stores both, the shared one first.
   */
  forSeries?(): Forecaster;
}

export function memoSize({ memoWidth, memoDepth = 0 }: Forecaster, width: number): number {
  return memoWidth + memoDepth * width;
}

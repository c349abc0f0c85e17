import type { StateTree } from "../base/state.ts";
import type { Target } from "../losses/loss.ts";

/**
 * All that one series forecasts at one moment, as a learner sees it. Rows are in time order.
 * Arrays may be longer than needed, and the round is reused once all its rows are settled.
 */
export interface RoundView {
  /** The series' number in its pool, from 0. */
  readonly series: number;
  /** How many rounds the series had before this one. */
  readonly number: number;
  /** How many rows the series had before this round. */
  readonly firstRow: number;
  /** How many rows it has. */
  readonly length: number;
  /** How many experts the series had when the round was issued. Those who joined later come after them. */
  readonly experts: number;
  /** Each of those experts' number in the pool. */
  readonly ids: Int32Array;
  /** Numbers kept for one forecast: 1 for a point, else the most levels or categories in any of its rows. */
  readonly width: number;
  /** Indexed `(row * experts + expert) * width + k`; 0 for an absent expert. Quantiles are sorted, and categories sum to 1. */
  readonly forecasts: Float64Array;
  /** Activity in [0, 1], indexed `row * experts + expert`. Someone is awake in every row. */
  readonly awake: Float64Array;
  /** The plain mean of those awake, indexed `row * width + k`, like `baseline` and `proposal`. */
  readonly mean: Float64Array;
  /** What the promise is against. */
  readonly baseline: Float64Array;
  /** The learner writes it. The engine then sorts quantiles and keeps probabilities valid. */
  readonly proposal: Float64Array;
  /** Indexed `row * memoSize + j`. What `propose` wrote here, `explain` and `learn` get back. It starts as zeros. */
  readonly memo: Float64Array;
  readonly memoSize: number;
  /** By row: the time that it forecasts, or without times its position in the series. */
  readonly time: Float64Array;
  /** By row: steps ahead, from 0. It is the row's position in the round unless the input says otherwise. */
  readonly horizon: Float64Array;
  /** By row. It may be read only for the rows that `learn` is given, since an outcome can be here before it is due. */
  readonly actual: Float64Array;
  /** During `propose`: the series' round before this one, if some of its rows are still pending. */
  readonly previous: RoundView | undefined;
  /** The median of those awake, indexed like the mean. It is worked out once, when first asked for. */
  medians(): Float64Array;
  /** A row's own width, levels and outcome, as a loss takes them. It is valid until the next call on any round. */
  target(row: number): Target;
}

/**
 * Rows of several rounds: entry j is row `rows[j]` of `rounds[j]`. A series' entries are adjacent, by round and then by
 * row. Series come in the order of their names, on which a learner should not depend beyond rounding.
 */
export interface Batch {
  readonly length: number;
  readonly rounds: readonly RoundView[];
  readonly rows: Int32Array;
}

/** What the account knows of one series' past, for a learner that takes over from another. */
export interface TrackRecord {
  /** How many rounds the series has had, and how many of their rows were scored. */
  readonly rounds: number;
  readonly scored: number;
  /** The baseline's mean loss in a row. */
  readonly meanLoss: number;
  /** For points: the mean of the outcome less the baseline. Otherwise 0. */
  readonly bias: number;
  /** By the series' experts: the scored rows in which each took part, and its loss over the baseline's in those rows. */
  readonly rows: Float64Array;
  readonly relativeLoss: Float64Array;
}

/**
 * Learns for one pool of series, which may be a single one. The scheduler alternates two calls: `learn` with every
 * outcome that has become known, if there is any, and `propose` with every row of the next moment.
 */
export interface Learner {
  /** What the series share. Its shape follows from the settings and from who has been enrolled. */
  readonly state: StateTree;
  /** How many numbers it keeps in a row's memo, and how many more for each level or category. */
  readonly memoWidth: number;
  readonly memoDepth?: number;
  /**
   * A series has appeared, or experts have joined it at the end. `ids` are its experts' numbers in the pool, and may be
   * kept. Numbers run from 0, but a series' number may be skipped, and the first sight of experts may be in any order.
   */
  enrol(series: number, ids: Int32Array): void;
  /** What belongs to one enrolled series. It is asked for only to store or restore it, so it may be made of new views. */
  seriesState?(series: number): StateTree;
  learn(outcomes: Batch): void;
  /** Writes each row's proposal and memo. It must not change what is stored, nor let one row's result depend on which others are in the batch. */
  propose(rows: Batch): void;
  /**
   * Until the next `learn`: writes the weights behind a row's proposal, by the round's experts and 0 for those absent,
   * and returns its offset. Where weights differ between quantile levels, it gives their mean.
   */
  explain(round: RoundView, row: number, weights: Float64Array): number;
  /** Starts a fresh learner from the records of enrolled series, by their numbers, in place of what another had learned. */
  adopt?(records: ReadonlyMap<number, TrackRecord>): void;
}

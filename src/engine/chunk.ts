export type { Shape } from "../losses/shape.ts";

/** When a run of rows was forecast, and for which series. Every array has one entry per row. */
export interface Timing {
  readonly length: number;
  /** Left out when there is one series. */
  readonly series?: readonly string[];
  /** Any increasing scale; dates are milliseconds since 1970. Left out, rows count as time. */
  readonly time?: Float64Array;
  /** When each forecast was made, on the scale of `time`. */
  readonly cutoff?: Float64Array;
  /**
   * In place of a cutoff: the first time that was still unknown when each forecast was made. A series' rows with one
   * origin are one round, which knows the outcomes strictly before it.
   */
  readonly origin?: Float64Array;
  /** Milliseconds to add to each time to get the clock time that the input spelled. Left out, 0. */
  readonly zoneOffset?: Float64Array;
  /** The pool that each row's series learns in, where the user named one. */
  readonly group?: readonly string[];
  /** The earliest cutoff that may use each outcome, where that is later than its time. */
  readonly known?: Float64Array;
  /** Steps ahead, counted from 0. Left out, it is the row's position in its block. */
  readonly horizon?: Int32Array;
  /** Where a row came from, for messages, such as `sales.csv, row 12`. */
  place?(row: number): string;
}

/** What the experts said in a run of rows, and what happened. */
export interface Forecasts {
  /** Reuse one array for as long as the names stay the same: the replay matches names once per array. */
  readonly experts: readonly string[];
  /** Rising quantile levels. */
  readonly levels?: Float64Array;
  /** Names of the categories, the same in every row of a series. */
  readonly categories?: readonly string[];
  /** Indexed `(row * experts + expert) * width + k`, the width being the levels, the categories or 1. NaN is missing. */
  readonly forecasts: Float64Array;
  /** Activity levels in [0, 1], indexed `row * experts + expert`. */
  readonly activity?: Float64Array;
  /** One per row, NaN while unknown. For categories it is the index of the one that happened. */
  readonly actual: Float64Array;
  /** Per row, a value that quantiles under the median stay below and those over it stay above. */
  readonly anchor?: Float64Array;
  /** A combination that others published, to be scored beside ours: `width` numbers per row, NaN where it has none. */
  readonly published?: { readonly name: string; readonly forecasts: Float64Array };
}

/** The unit that the replay consumes. A backtest is one chunk; a file is many. */
export interface Chunk extends Timing, Forecasts {
  /** A row's time as the input spelled it. */
  label?(row: number): string | undefined;
}

/** What was issued for the rows of a chunk, `width` numbers per row. A row without any forecast holds NaN. */
export interface Issued {
  readonly combined: Float64Array;
  readonly baseline: Float64Array;
}

export function widthOf({ levels, categories }: Pick<Forecasts, "levels" | "categories">): number {
  return levels?.length ?? categories?.length ?? 1;
}

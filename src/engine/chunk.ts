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
   * In place of a cutoff: the first time that was still unknown when each forecast was made, or NaN. A series' rows with one
   * origin are one round, which knows the outcomes strictly before it.
   */
  readonly origin?: Float64Array;
  /** Milliseconds to add to each time to get the clock time that the input spelled. Left out, 0. */
  readonly zoneOffset?: Float64Array;
  /** The pool that each row's series learns in, where the user named one. */
  readonly group?: readonly string[];
  /** The earliest cutoff that may use each outcome, where that is later than its time. */
  readonly known?: Float64Array;
  /** Steps ahead, counted from 0. Left out, it is the row's position in its round. */
  readonly horizon?: Int32Array;
  /** Where a row came from, for messages, such as `sales.csv, row 12`. */
  place?(row: number): string;
}

/** What the experts said in a run of rows, and what happened. */
export interface Forecasts {
  /** Reuse one array for as long as the names stay the same: the engine matches names once per array. */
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

/** The unit that the engine takes. A backtest is one chunk; a file is many. */
export interface Chunk extends Timing, Forecasts {
  /** A row's time as the input spelled it. */
  label?(row: number): string | undefined;
  /** For rows that an earlier run issued, and that stay as they were. */
  readonly asIssued?: AsIssued;
}

/** What was issued for the rows of a chunk, `width` numbers per row. A row without any forecast holds NaN. */
export interface Issued {
  readonly combined: Float64Array;
  readonly baseline: Float64Array;
  readonly explained?: Explained;
}

/** Why each row of a chunk got its forecast. */
export interface Explained {
  /** By row and column, NaN for an absent expert. */
  readonly weights: Float64Array;
  readonly offset: Float64Array;
  readonly trust: Float64Array;
}

export interface AsIssued extends Issued {
  readonly trust: Float64Array;
  /** By row: the series' best lead when it was issued. */
  readonly bestLead: Float64Array;
}

/** Rows of several chunks in some order: entry j is row `row[j]` of chunk `chunk[j]`, whose results go to `issued`. */
export interface RowList {
  readonly chunks: readonly Chunk[];
  readonly issued: readonly Issued[];
  readonly chunk: Uint32Array;
  readonly row: Uint32Array;
}

export function createIssued(chunk: Chunk, explained = false): Issued {
  const { length, experts } = chunk;
  const blank = (size: number): Float64Array => new Float64Array(size).fill(Number.NaN);
  const size = length * widthOf(chunk);
  return {
    combined: blank(size),
    baseline: blank(size),
    explained: explained
      ? { weights: blank(length * experts.length), offset: blank(length), trust: blank(length) }
      : undefined,
  };
}

export function placeOf(chunk: Timing, row: number): string {
  return chunk.place?.(row) ?? `Row ${row + 1}`;
}

/** Whether an expert is active in a row and gave a whole forecast. */
export function speaks(chunk: Forecasts, row: number, column: number): boolean {
  const cell = row * chunk.experts.length + column;
  const width = widthOf(chunk);
  for (let k = 0; k < width; k++) if (Number.isNaN(chunk.forecasts[cell * width + k])) return false;
  return chunk.activity === undefined || chunk.activity[cell] !== 0;
}

export function hasForecast(chunk: Forecasts, row: number): boolean {
  for (let column = 0; column < chunk.experts.length; column++) if (speaks(chunk, row, column)) return true;
  return false;
}

export function widthOf({ levels, categories }: Pick<Forecasts, "levels" | "categories">): number {
  return levels?.length ?? categories?.length ?? 1;
}

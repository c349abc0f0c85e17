import type { ColumnType } from "./column-types.ts";
import type { Grid } from "./grid.ts";

export type { ColumnType };

/** Somewhere bytes come from. It can be read any number of times, and gzip is already unpacked. */
export interface Source {
  /** Shown in messages. Its ending hints at the format. */
  readonly name: string;
  /** Stored bytes, for progress. */
  readonly size: number;
  /** Stored bytes that the latest read has consumed, for progress. */
  readonly position: number;
  /** The content's first few bytes, which tell binary formats apart. */
  readonly head: Uint8Array;
  /** The content as text. A byte-order mark wins over `encoding`, which defaults to UTF-8. */
  text(encoding?: string): AsyncIterable<string>;
  /** Random access to the content, for binary formats. */
  bytes(): Promise<{ readonly byteLength: number; slice(start: number, end?: number): Promise<ArrayBuffer> }>;
}

/** A table that is no single file: columns in memory, or a folder of parts. */
export interface GridSource extends Pick<Source, "name" | "size" | "position"> {
  grid(options: FormatOptions): Promise<Grid>;
}

export type TableSource = Source | GridSource;

/** A cell as its file stores it. Text formats hold only strings. */
export type Cell = string | number | bigint | boolean | Date | null;

/** How a file spells numbers and dates. Plain JSON, so that a state file can keep it. */
export interface Styles {
  decimal?: "." | ",";
  dates?: "dmy" | "mdy" | "ymd";
  /** Whether times such as 202401 and 20240131 were read as dates. */
  compactDates?: boolean;
}

/** What settles a file that cannot be read without help. Each has the flag of the same name. */
export interface FormatOptions extends Omit<Styles, "compactDates"> {
  encoding?: string;
  separator?: string;
  sheet?: string;
  /** Further spellings of a missing number, such as -999. */
  missing?: string | number | readonly (string | number)[];
  format?: "csv" | "parquet" | "arrow" | "xlsx" | "json" | "jsonl";
  /** Styles of earlier runs, used only where this file alone has two readings. */
  remembered?: Styles;
  /** Dates will meet those of another file or run, so their order within this file is not enough. */
  datesMustBeExact?: boolean;
  /** The job's rounds. Where they follow the calendar, the order of dates is not enough either. */
  block?: number | string;
}

/** A column of keys. Each distinct trimmed text has a code, counted from 0 in order of first sight. */
export interface Coded {
  readonly codes: Int32Array;
  /** By code. The same growing array serves every batch and every reading of the table. */
  readonly texts: readonly string[];
  /** By code, the first cell that had the text, as it is stored. */
  readonly cells: readonly Cell[];
}

/** A run of rows. Columns are addressed by their position in the header. */
export interface Batch {
  readonly length: number;
  /** The row number that an editor or spreadsheet shows. */
  line(row: number): number;
  /** Such as `sales.csv, row 12`. */
  place(row: number): string;
  /** The cells as stored, for keys that are written out again. */
  cells(column: number): readonly Cell[];
  /** Trimmed text, for ids and names; an empty cell is the empty string. */
  text(column: number): readonly string[];
  coded(column: number): Coded;
  /** Writes row r to `into[offset + r * stride]`, NaN for missing. Refuses anything else that is no finite number. */
  numbers(column: number, into: Float64Array, offset: number, stride: number): void;
  /** Milliseconds since 1970 for dates, months and quarters; a plain number as it is; NaN for missing. */
  times(column: number): Float64Array;
  /** Milliseconds by which each time's own clock is ahead of UTC. Undefined if no time in the batch states a zone. */
  zoneOffsets(column: number): Float64Array | undefined;
}

/** What a column's first cells look like. `mixed` is mostly numbers, with some cells that are not. */
export type ColumnKind = "empty" | "number" | "mixed" | "date" | "text";

/** One rectangular table, whatever its format. Titles, empty rows and trailing empty columns are gone. */
export interface Table {
  readonly name: string;
  /** Names as spelled, trimmed. An unnamed column has the empty name. */
  readonly header: readonly string[];
  /** Text of the first thousand rows or so, by column, for recognising the layout. */
  readonly sample: readonly (readonly string[])[];
  readonly kinds: readonly ColumnKind[];
  /** The type of each column, where the format has types. Keys that are written with it join back. */
  readonly types: readonly (ColumnType | undefined)[];
  /** A column of the sample as `Batch.numbers` would read it, with Infinity for each cell that it would refuse. */
  sampleNumbers(column: number): Float64Array;
  /** Whether trimmed text says that there is no value, in a usual way or as the option `missing` does. */
  isMissing(text: string): boolean;
  /** Reads from the top, first reading ahead until the named columns' styles have one reading. */
  batches(needs: { numbers: readonly number[]; times: readonly number[] }): AsyncIterable<Batch>;
  /** How the file was read. Complete once the batches have ended. */
  describe(): TableDescription;
}

export interface TableDescription {
  readonly name: string;
  /** Such as `CSV, semicolons, decimal commas, day-first dates`. */
  readonly format: string;
  readonly rows: number;
  readonly styles: Styles;
  /** Whether the time columns held dates rather than plain numbers. */
  readonly dated: boolean;
  readonly leftOut: readonly LeftOut[];
}

/** Something in the input that was not used, such as `column "weekday"`, and why. */
export interface LeftOut {
  readonly what: string;
  readonly reason: string;
}

/** A column of rows to write. NaN and null are written as missing. */
export interface OutputColumn {
  readonly name: string;
  readonly values: readonly Cell[] | Float64Array;
  /** How Parquet and Arrow store it. Without one, its first cells decide. */
  readonly type?: ColumnType;
}

export type OutputFormat = "csv" | "jsonl" | "parquet" | "arrow";

/** Writes runs of rows that all have the same columns. */
export interface TableWriter {
  write(columns: readonly OutputColumn[]): void;
  /** Returns what the summary should mention, such as names that gained an apostrophe. */
  end(): readonly string[];
}

/** Takes each piece of an output as it is made. */
export type Sink = (piece: string | Uint8Array) => void;

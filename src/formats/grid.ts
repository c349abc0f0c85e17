import { quote, type Remedy, SafehedgeError } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import { cellOf } from "./cells.ts";
import type { Cell, ColumnType, LeftOut } from "./table.ts";

/** A run of rows as a format stores them. */
export interface Block {
  readonly length: number;
  /** The file that holds the rows, where a table has several. */
  readonly file?: string;
  /** The row's number in an editor or spreadsheet. */
  line(row: number): number;
  /** Numbers may come in a typed array, with NaN for missing. */
  column(index: number): ArrayLike<Cell>;
}

/** What each format supplies: a header and cells, with no view on what they mean. */
export interface Grid {
  readonly format: string;
  readonly header: readonly string[];
  readonly types?: readonly (ColumnType | undefined)[];
  readonly leftOut: readonly LeftOut[];
  /** In a comma-separated file and in JSON, a dot can only be the decimal mark. */
  readonly dotIsDecimal: boolean;
  /** Reads from the top, in runs whose lengths depend only on the content. None is empty. */
  blocks(): AsyncIterable<Block> | Iterable<Block>;
}

/** Small enough to stay in the processor's cache, and large enough to spread the cost of each call. */
export function rowsPerBlock(columns: number): number {
  return Math.max(16, Math.min(1024, Math.floor(32_768 / columns)));
}

export function blockOfRows(rows: readonly (readonly Cell[])[], lines: readonly number[]): Block {
  return {
    length: rows.length,
    line: (row) => lines[row],
    column(index) {
      const cells = new Array<Cell>(rows.length);
      for (let row = 0; row < rows.length; row++) cells[row] = rows[row][index];
      return cells;
    },
  };
}

/** Cuts rows into blocks, whose columns are sliced once they are asked for. `before` rows came before them. */
export function* blocksOfSlices(
  { rows, columns, before }: { rows: number; columns: number; before: number },
  slice: (column: number, from: number, to: number) => ArrayLike<Cell>,
): Generator<Block> {
  const step = rowsPerBlock(columns);
  for (let from = 0; from < rows; from += step) {
    const to = Math.min(from + step, rows);
    yield { length: to - from, line: (row) => before + from + row + 1, column: (index) => slice(index, from, to) };
  }
}

/** Part of a column. A typed array is not copied. */
export function sliceOf(values: ArrayLike<unknown>, from: number, to: number): ArrayLike<Cell> {
  if (ArrayBuffer.isView(values)) return (values as unknown as Float64Array).subarray(from, to);
  const cells = new Array<Cell>(to - from);
  for (let row = from; row < to; row++) cells[row - from] = cellOf(values[row]);
  return cells;
}

/** Runs of one column as one array, which is typed if all of them are. */
export function joinRuns(runs: readonly ArrayLike<Cell>[]): Float64Array | Cell[] {
  const length = runs.reduce((rows, run) => rows + run.length, 0);
  const all = runs.every((run) => run instanceof Float64Array) ? new Float64Array(length) : new Array<Cell>(length);
  let at = 0;
  for (const run of runs) {
    if (all instanceof Float64Array) all.set(run as Float64Array, at);
    else for (let row = 0; row < run.length; row++) all[at + row] = run[row];
    at += run.length;
  }
  return all;
}

export function blocksOfColumns(columns: readonly ArrayLike<unknown>[]): Generator<Block> {
  const shape = { rows: columns[0]?.length ?? 0, columns: columns.length, before: 0 };
  return blocksOfSlices(shape, (index, from, to) => sliceOf(columns[index], from, to));
}

export function checkLengths(name: string, header: readonly string[], columns: readonly ArrayLike<unknown>[]): void {
  const odd = columns.findIndex(({ length }) => length !== columns[0].length);
  if (odd < 0) return;
  const [one, other] = [0, odd].map((index) => `${quote(header[index])} has ${counted(columns[index].length, "row")}`);
  throw unreadable(name, `its columns differ in length: ${one}, and ${other}`, "Fill the gaps with null");
}

export function nestedColumn(name: string): LeftOut {
  return { what: `column ${quote(name)}`, reason: "its cells are nested lists or objects" };
}

/** Where a problem is: a file or row, or one cell. */
export type Place = string | { readonly place: string; readonly column: string };

/** A remedy that involves no option may be given as its advice. */
export function unreadable(place: Place, cause: string, ...remedies: (string | Remedy)[]): SafehedgeError {
  return new SafehedgeError("input", {
    ...(typeof place === "string" ? { place } : place),
    cause,
    remedies: remedies.map((remedy) => (typeof remedy === "string" ? { advice: remedy } : remedy)),
  });
}

export function placeOfRow(name: string, block: Block, row: number): string {
  return `${block.file ?? name}, row ${block.line(row)}`;
}

export function placeOfCell(name: string, block: Block, row: number, column: string): Exclude<Place, string> {
  return { place: `${placeOfRow(name, block, row)}, column ${quote(column)}`, column };
}

export function uncalculated(place: Place, ...remedies: Remedy[]): SafehedgeError {
  const cause = "its formulas have no values, since the program that wrote them did not work them out";
  return unreadable(place, cause, "Open and save the workbook in Excel or LibreOffice, or write values", ...remedies);
}

export function noColumns(name: string, [nested]: readonly LeftOut[]): SafehedgeError {
  if (!nested) return noRows(name, false);
  return unreadable(
    name,
    `no column can be read, such as ${nested.what}: ${nested.reason}`,
    "Put one value in each cell",
  );
}

export function noRows(name: string, hasHeader: boolean): SafehedgeError {
  const cause = hasHeader ? "it has a header but no rows" : "it is empty";
  return unreadable(name, cause, "Give a header and one row for each time");
}

/** Runs a library's reader, whose failure means a damaged file. */
export function decoding<T>(name: string, format: string, read: () => T): T {
  const refuse = (error: unknown): never => {
    if (error instanceof SafehedgeError) throw error;
    const cause = String((error as Error)?.message ?? error).slice(0, 160);
    throw unreadable(name, `it is damaged, cut short or not ${format} (${cause})`, "Save or download it again");
  };
  try {
    const result = read();
    return result instanceof Promise ? (result.catch(refuse) as T) : result;
  } catch (error) {
    return refuse(error);
  }
}

import { SafehedgeError } from "../base/errors.ts";
import type { Cell, LeftOut } from "./table.ts";

/** A run of rows as a format stores them. */
export interface Block {
  readonly length: number;
  /** The row's number in an editor or spreadsheet. */
  line(row: number): number;
  column(index: number): readonly Cell[];
}

/** What each format supplies: a header and cells, with no view on what they mean. */
export interface Grid {
  readonly format: string;
  readonly header: readonly string[];
  /** The first rows, at least one. */
  readonly first: Block;
  readonly leftOut: readonly LeftOut[];
  /** In a comma-separated file and in JSON, a dot can only be the decimal mark. */
  readonly dotIsDecimal: boolean;
  /** Reads from the top, in runs whose lengths depend only on the content. */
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

/** Cuts whole columns into blocks. `before` rows came before them. */
export function* blocksOfColumns(columns: readonly ArrayLike<Cell | undefined>[], before: number): Generator<Block> {
  const total = columns[0]?.length ?? 0;
  const step = rowsPerBlock(columns.length);
  for (let from = 0; from < total; from += step) {
    const length = Math.min(step, total - from);
    yield {
      length,
      line: (row) => before + from + row + 1,
      column(index) {
        const stored = columns[index];
        const cells = new Array<Cell>(length);
        for (let row = 0; row < length; row++) cells[row] = stored[from + row] ?? null;
        return cells;
      },
    };
  }
}

export function unreadable(place: string, causeAndRemedy: string): SafehedgeError {
  return new SafehedgeError("input", `${place}: ${causeAndRemedy}.`);
}

export function noRows(name: string, hasHeader: boolean): SafehedgeError {
  const cause = hasHeader ? "it has a header but no rows" : "it is empty";
  return unreadable(name, `${cause}. Give a header and one row for each time`);
}

/** Runs a library's reader, whose failure means a damaged file. */
export async function decoding<T>(name: string, format: string, read: () => Promise<T> | T): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof SafehedgeError) throw error;
    const cause = String((error as Error)?.message ?? error).slice(0, 160);
    throw unreadable(name, `it is damaged, cut short or not ${format} (${cause}). Save or download it again`);
  }
}

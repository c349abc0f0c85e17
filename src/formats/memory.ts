import { quote } from "../base/errors.ts";
import { blocksOfColumns, checkLengths, joinRuns, unreadable } from "./grid.ts";
import type { Cell, GridSource, OutputColumn, TableWriter } from "./table.ts";

/** A table by column. Null, undefined, NaN and an invalid `Date` are missing values. */
export type Columns = Readonly<Record<string, ArrayLike<Cell | undefined>>>;

/** About what a cell takes in a file, so that sizes can be compared. */
const CELL_BYTES = 8;

/** Columns in memory as a source. They are not copied, so they must not change while a job runs. */
export function columnsSource(columns: Columns, name = "the table"): GridSource {
  const header = Object.keys(columns);
  const values = Object.values(columns);
  const odd = values.findIndex((column) => typeof column !== "object" || !Number.isInteger(column?.length));
  if (odd >= 0) throw unreadable(name, `column ${quote(header[odd])} is no array`, "Give an array for each column");
  checkLengths(name, header, values);
  const rowBytes = CELL_BYTES * header.length;

  function* blocks(): ReturnType<typeof blocksOfColumns> {
    for (const block of blocksOfColumns(values)) {
      source.position = rowBytes * block.line(block.length - 1);
      yield block;
    }
  }

  const grid = { format: "columns in memory", header, leftOut: [], dotIsDecimal: true, blocks };
  const source = { name, size: rowBytes * (values[0]?.length ?? 0), position: 0, grid: async () => grid };
  return source;
}

/** Keeps what is written as columns in memory. */
export class ColumnCollector implements TableWriter {
  private readonly runs = new Map<string, OutputColumn["values"][]>();

  write(columns: readonly OutputColumn[]): void {
    for (const { name, values } of columns) {
      if (!this.runs.has(name)) this.runs.set(name, []);
      // Whoever writes may use its arrays again.
      this.runs.get(name)?.push(values.slice());
    }
  }

  end(): string[] {
    return [];
  }

  /** Results come as a `Float64Array` with NaN for missing, and keys as the cells that were given. */
  columns(): Record<string, Float64Array | Cell[]> {
    return Object.fromEntries([...this.runs].map(([name, runs]) => [name, joinRuns(runs)]));
  }
}

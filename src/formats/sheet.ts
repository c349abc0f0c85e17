import { quote } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import { textOf } from "./cells.ts";
import { type Block, blockOfRows, rowsPerBlock, unreadable } from "./grid.ts";
import { type Heading, isEmptyRow, reachOf, type SheetRow } from "./heading.ts";
import { LIMITS, pastLimit } from "./limits.ts";

/** Takes a sheet's rows from the top, and gives those below the header as blocks. Empty rows are dropped. */
export class SheetBody {
  /** Rows taken so far. */
  line = 0;
  private rows: SheetRow[] = [];
  private lines: number[] = [];
  private emptyTogether = 0;

  constructor(
    private readonly name: string,
    private readonly heading: Heading,
  ) {}

  take(rows: readonly SheetRow[]): Block[] {
    const { header, index } = this.heading;
    const full = rowsPerBlock(header.length);
    const blocks: Block[] = [];
    for (const row of rows) {
      if (this.line++ <= index) continue;
      if (isEmptyRow(row)) {
        if (++this.emptyTogether > LIMITS.emptyRowsTogether) throw tooManyEmpty(`${this.name}, row ${this.line}`);
        continue;
      }
      this.emptyTogether = 0;
      if (row.length !== header.length) this.checkRagged(row);
      this.rows.push(row);
      this.lines.push(this.line);
      if (this.rows.length < full) continue;
      blocks.push(...this.rest());
      this.rows = [];
      this.lines = [];
    }
    return blocks;
  }

  /** The rows that have not filled a block. */
  rest(): Block[] {
    return this.rows.length > 0 ? [blockOfRows([...this.rows], this.lines)] : [];
  }

  private checkRagged(row: SheetRow): void {
    const columns = this.heading.header.length;
    if (row.length > columns && reachOf(row) <= columns) return;
    const remedy =
      row.length < columns
        ? "Complete or delete the row; the file may be cut short"
        : "Name every column, and put quotes around any cell that holds the separator";
    const cause = `it has ${counted(Math.max(reachOf(row), Math.min(row.length, columns)), "cell")}, starting with ${quote(textOf(row[0]))}, but the header has ${columns}`;
    throw unreadable(`${this.name}, row ${this.line}`, cause, remedy);
  }
}

export function tooManyEmpty(place: string): Error {
  return pastLimit(place, "a run of empty rows", LIMITS.emptyRowsTogether, "rows", "Delete them");
}

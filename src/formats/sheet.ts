import { quote } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import { isBlank, textOf } from "./cells.ts";
import { type Block, blockOfRows, noRows, rowsPerBlock, unreadable } from "./grid.ts";
import { isValue } from "./kinds.ts";
import { LIMITS, pastLimit } from "./limits.ts";
import type { Cell, LeftOut } from "./table.ts";

// Text files and workbooks are sheets: rows that people may have put titles above and gaps between.

export type SheetRow = readonly Cell[];

/** The header is among this many first rows that are not empty. */
const SEARCHED_ROWS = 40;

function isEmptyRow(row: SheetRow): boolean {
  for (const cell of row) if (!isBlank(cell)) return false;
  return true;
}

/** The number of cells up to the last one that holds something. */
function reachOf(row: SheetRow): number {
  return row.findLastIndex((cell) => !isBlank(cell)) + 1;
}

/** The index of the header: the row with the most distinct names, above the first row of data. -1 if all are empty. */
export function findHeader(rows: readonly SheetRow[]): number {
  const filled = [...rows.keys()].filter((index) => !isEmptyRow(rows[index])).slice(0, SEARCHED_ROWS);
  const widest = Math.max(...filled.map((index) => reachOf(rows[index])));
  let header = -1;
  let best = -1;
  for (const index of filled) {
    const texts = rows[index].map(textOf).filter((text) => text !== "");
    const names = texts.filter((text) => !isValue(text));
    const values = texts.length - names.length;
    const reach = reachOf(rows[index]);
    const isData = values > 1 || (values === 1 && reach === widest);
    if (isData && header >= 0 && 2 * reachOf(rows[header]) > reach) break;
    const score = new Set(names).size + reach / (widest + 1);
    if (score > best) [header, best] = [index, score];
    if (isData && reach === widest) break;
  }
  return header;
}

export interface Heading {
  /** The header's index among all rows. */
  readonly index: number;
  readonly header: readonly string[];
  readonly leftOut: readonly LeftOut[];
}

/** Reads the header from a sheet's first rows. */
export function readHeading(name: string, rows: readonly SheetRow[]): Heading {
  const index = findHeader(rows);
  if (index < 0) throw noRows(name, false);
  const header = rows[index].slice(0, reachOf(rows[index])).map(textOf);
  if (header.every(isValue) && header.some((text) => /[^\d]/.test(text))) {
    throw unreadable(
      `${name}, row ${index + 1}`,
      "it holds values where the header should be. Add a row that names the columns",
    );
  }
  const body = rows.slice(index + 1).filter((row) => !isEmptyRow(row));
  const titles = [...rows.keys()].filter((above) => above < index && !isEmptyRow(rows[above]));
  const leftOut = titles.map((above) => ({
    what: `row ${above + 1} of ${name}, ${quote(rows[above].map(textOf).join(" ").trim())}`,
    reason: "above the header",
  }));
  return { index, header: hasRowNames(rows[index].length, body) ? ["", ...header] : header, leftOut };
}

/** R's write.table gives its row names no place in the header. */
function hasRowNames(columns: number, body: readonly SheetRow[]): boolean {
  if (columns < 2 || body.some((row) => row.length !== columns + 1)) return false;
  if (body.every((row) => isBlank(row[columns]))) return false;
  const names = body.map((row) => textOf(row[0]));
  const numbered = names.every((text, row) => Number(text) === Number(names[0]) + row);
  return (
    names.length > 1 &&
    new Set(names).size === names.length &&
    (numbered || names.every((text) => Number.isNaN(Number(text))))
  );
}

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
      if (this.rows.length === full) blocks.push(...this.end());
    }
    return blocks;
  }

  /** The rows that have not filled a block. */
  end(): Block[] {
    const { rows, lines } = this;
    this.rows = [];
    this.lines = [];
    return rows.length > 0 ? [blockOfRows(rows, lines)] : [];
  }

  private checkRagged(row: SheetRow): void {
    const columns = this.heading.header.length;
    if (row.length > columns && reachOf(row) <= columns) return;
    const remedy =
      row.length < columns
        ? "Complete or delete the row; the file may be cut short"
        : "Name every column, and put quotes around any cell that holds the separator";
    const cause = `it has ${counted(Math.max(reachOf(row), Math.min(row.length, columns)), "cell")}, starting with ${quote(textOf(row[0]))}, but the header has ${columns}`;
    throw unreadable(`${this.name}, row ${this.line}`, `${cause}. ${remedy}`);
  }
}

export function tooManyEmpty(place: string): Error {
  return pastLimit(place, "a run of empty rows", LIMITS.emptyRowsTogether, "rows", "Delete them");
}

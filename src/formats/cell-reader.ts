import { quote } from "../base/errors.ts";
import { detached } from "../base/text.ts";
import { textOf } from "./cells.ts";
import { type DateOrder, readDate } from "./dates.ts";
import { type Block, type Grid, unreadable } from "./grid.ts";
import { LIMITS, pastLimit } from "./limits.ts";
import { type Decimal, readNumber, UNREADABLE } from "./numbers.ts";
import { dateQuestion, decimalQuestion, StyleFinder } from "./styles.ts";
import type { Batch, Cell, FormatOptions } from "./table.ts";

/** Many series share their dates, so this many are remembered. */
const REMEMBERED_DATES = 20_000;

/** Reads a grid's cells as text, numbers and times, and refuses those that are not what they should be. */
export class CellReader {
  readonly decimals: StyleFinder<Decimal>;
  readonly orders: StyleFinder<DateOrder>;
  /** Per column of times, whether it holds dates rather than plain numbers. */
  readonly dated = new Map<number, boolean>();
  private readonly knownDates: Map<string, number>[] = [];

  constructor(
    private readonly name: string,
    private readonly grid: Grid,
    { decimal, dates, remembered, datesMustBeExact }: FormatOptions,
  ) {
    this.decimals = new StyleFinder(
      decimalQuestion(grid.dotIsDecimal),
      { given: decimal, remembered: remembered?.decimal },
      name,
      grid,
    );
    this.orders = new StyleFinder(
      dateQuestion,
      { given: dates, remembered: remembered?.dates, orderOnly: !datesMustBeExact },
      name,
      grid,
    );
  }

  batch(block: Block): Batch {
    return {
      length: block.length,
      line: block.line,
      place: (row) => `${this.name}, row ${block.line(row)}`,
      cells: block.column,
      text: (column) => this.text(block, column),
      numbers: (column, into, offset, stride) => this.numbers(block, column, into, offset, stride),
      times: (column) => this.times(block, column),
    };
  }

  private text(block: Block, column: number): string[] {
    const cells = block.column(column);
    const texts = new Array<string>(cells.length);
    for (let row = 0; row < cells.length; row++) {
      texts[row] = row > 0 && cells[row] === cells[row - 1] ? texts[row - 1] : textOf(cells[row]);
      if (texts[row].length > LIMITS.cellCharacters) {
        throw pastLimit(this.place(block, row, column), "the cell", LIMITS.cellCharacters, "characters", "Shorten it");
      }
    }
    return texts;
  }

  private numbers(block: Block, column: number, into: Float64Array, offset: number, stride: number): void {
    const cells = block.column(column);
    const decimal = this.decimals.of(column);
    for (let row = 0, at = offset; row < cells.length; row++, at += stride) {
      const value = readNumber(cells[row], decimal);
      if (value === UNREADABLE) throw unreadable(this.place(block, row, column), whyNoNumber(cells[row], decimal));
      into[at] = value;
    }
  }

  private times(block: Block, column: number): Float64Array {
    const cells = block.column(column);
    const times = new Float64Array(cells.length);
    for (let row = 0; row < cells.length; row++) {
      const cell = cells[row];
      times[row] = row > 0 && cell === cells[row - 1] ? times[row - 1] : this.time(cell, column);
      if (times[row] === UNREADABLE) throw unreadable(this.place(block, row, column), this.whyNoTime(cell, column));
    }
    return times;
  }

  private time(cell: Cell, column: number): number {
    const dated = this.dated.get(column);
    const time = dated ? this.date(cell, column) : this.plainTime(cell);
    if (dated !== undefined || Number.isNaN(time)) return time;
    // The first time in a column says which kind all must be.
    const date = this.date(cell, column);
    if (date !== UNREADABLE || time !== UNREADABLE) this.dated.set(column, date !== UNREADABLE);
    return date === UNREADABLE ? time : date;
  }

  /** Times only need their order, so a number that reads with a dot is read with one. */
  private plainTime(cell: Cell): number {
    const decimal = this.decimals.common ?? ".";
    const time = readNumber(cell, decimal);
    return time === UNREADABLE ? readNumber(cell, decimal === "." ? "," : ".") : time;
  }

  private date(cell: Cell, column: number): number {
    if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? UNREADABLE : cell.getTime();
    if (typeof cell !== "string") return cell === null ? Number.NaN : UNREADABLE;
    this.knownDates[column] ??= new Map();
    const known = this.knownDates[column];
    // Once full, it holds too few of the file's times to be worth asking.
    const remembering = known.size < REMEMBERED_DATES;
    let date = remembering ? known.get(cell) : undefined;
    if (date !== undefined) return date;
    date = readDate(cell, this.orders.of(column));
    if (remembering) known.set(detached(cell), date);
    return date;
  }

  private whyNoTime(cell: Cell, column: number): string {
    const text = textOf(cell);
    const order = this.orders.of(column);
    if (dateQuestion.answers.some((other) => other !== order && Number.isFinite(readDate(text, other)))) {
      return `${quote(text)} is not a date in the order ${order} of the other rows. Correct it, or give the order with --dates`;
    }
    const kind = this.dated.get(column) === false ? "a number, as the times above it are" : "a date or time";
    return `${quote(text)} is not ${kind}. Write it as 2024-01-31 or like the others, delete the row, name another column with --time, or --exclude this one to take the rows in order`;
  }

  private place(block: Block, row: number, column: number): string {
    return `${this.name}, row ${block.line(row)}, column ${quote(this.grid.header[column])}`;
  }
}

function whyNoNumber(cell: Cell, decimal: Decimal): string {
  const shown = quote(textOf(cell));
  if (readNumber(cell, decimal === "." ? "," : ".") !== UNREADABLE) {
    return `${shown} does not use the decimal mark "${decimal}" of the other rows. Correct it, or give the mark with --decimal`;
  }
  return `${shown} is not a finite number. Correct it, leave it empty if it is missing, or --exclude the column if it is no forecast`;
}

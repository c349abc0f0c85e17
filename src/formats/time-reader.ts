import { quote, type SafehedgeError } from "../base/errors.ts";
import { detached } from "../base/text.ts";
import { isMissing, textOf, timeOf, UNCALCULATED, zoneOffsetOf } from "./cells.ts";
import { type DateOrder, type Moment, moment, readCompactDate, readDate, readMoment } from "./dates.ts";
import { type Block, type Grid, placeOfCell, uncalculated, unreadable } from "./grid.ts";
import { type Decimal, readEitherWay, UNREADABLE } from "./numbers.ts";
import { dateQuestion, StyleFinder } from "./styles.ts";
import type { Cell, FormatOptions, Styles } from "./table.ts";

/** Many series share their dates, so this many of a column's are remembered. */
const REMEMBERED_DATES = 100_000;
/** A column that has not repeated one date in so many rows is one long series, and is not worth remembering. */
const UNREPEATED_DATES = 30_000;

export interface Times {
  readonly times: Float64Array;
  readonly offsets?: Float64Array;
}

interface TimeColumn {
  /** Whether it holds dates rather than plain numbers, once its first time has shown that. */
  dated?: boolean;
  known?: Map<Cell, Moment>;
  repeats: boolean;
}

/** Reads a grid's columns of times in the file's own style. */
export class TimeReader {
  private readonly orders: StyleFinder<DateOrder>;
  private readonly columns: TimeColumn[] = [];
  /** Whether digits alone are dates. */
  private compact: boolean | undefined;

  constructor(
    private readonly name: string,
    private readonly grid: Grid,
    private readonly options: FormatOptions,
    private readonly decimal: () => Decimal,
  ) {
    const { dates, remembered, datesMustBeExact, block } = options;
    const orderOnly = !datesMustBeExact && typeof block !== "string";
    this.orders = new StyleFinder(dateQuestion, { given: dates, remembered: remembered?.dates, orderOnly }, name, grid);
    // An earlier run's times must keep their meaning.
    if (remembered) this.compact = remembered.compactDates ?? false;
  }

  get dated(): boolean {
    return this.columns.some(({ dated }) => dated);
  }

  get styles(): Styles {
    return { dates: this.orders.common, ...(this.compact && { compactDates: true }) };
  }

  isSettled(columns: readonly number[]): boolean {
    return columns.length === 0 || (this.compact !== undefined && this.orders.isSettled(columns));
  }

  /** Makes sure that these columns of a block have one reading, reading the whole file if it must. */
  async settle(block: Block, columns: readonly number[]): Promise<void> {
    this.compact ??= await this.areCompactDates(block, columns);
    await this.orders.settle(block, columns);
  }

  read(block: Block, index: number): Times {
    this.columns[index] ??= { known: new Map(), repeats: false };
    const column = this.columns[index];
    const cells = block.column(index);
    const times = new Float64Array(cells.length);
    let offsets: Float64Array | undefined;
    let latest = moment(Number.NaN);
    for (let row = 0; row < cells.length; row++) {
      if (row === 0 || cells[row] !== cells[row - 1]) latest = this.moment(cells[row], column, index);
      if (latest.time === UNREADABLE) throw this.noTime(block, row, index);
      times[row] = latest.time;
      if (Number.isNaN(latest.offset)) continue;
      offsets ??= new Float64Array(cells.length);
      offsets[row] = latest.offset;
    }
    return { times, offsets };
  }

  /**
   * 20240131 can only be a day, but 202401 may be a week. It is a month if no time of the file says otherwise, unless
   * the times will meet another file's, which may go on to week 13. As plain numbers they keep their order.
   */
  private async areCompactDates(first: Block, columns: readonly number[]): Promise<boolean> {
    const textsOf = (block: Block): string[] =>
      columns
        .flatMap((column) => [...new Set(Array.from(block.column(column)))].map(textOf))
        .filter((text) => !isMissing(text));
    const areDates = (texts: string[]): boolean => texts.every((text) => readCompactDate(text) !== UNREADABLE);
    const top = textsOf(first);
    if (top.length === 0 || !areDates(top)) return false;
    if (this.options.dates === "ymd" || top.every((text) => /^\d{8}/.test(text))) return true;
    if (this.options.datesMustBeExact) return false;
    for await (const block of this.grid.blocks()) {
      const texts = textsOf(block);
      if (!areDates(texts)) return false;
      // A December and the January after it, with no week 13 between them.
      const months = new Set(texts.map(Number));
      if ([...months].some((month) => months.has(month + 89))) break;
    }
    return true;
  }

  private moment(cell: Cell, column: TimeColumn, index: number): Moment {
    if (column.dated) return this.date(cell, column, index);
    // Times only need their order, so a number that reads with either mark will do.
    const plain = moment(readEitherWay(cell, this.decimal()));
    if (column.dated === false || Number.isNaN(plain.time)) return plain;
    // The first time in a column says which kind all must be.
    const date = this.date(cell, column, index);
    if (date.time !== UNREADABLE || plain.time !== UNREADABLE) column.dated = date.time !== UNREADABLE;
    return column.dated ? date : plain;
  }

  private date(cell: Cell, column: TimeColumn, index: number): Moment {
    if (cell instanceof Date)
      return Number.isNaN(cell.getTime()) ? moment(UNREADABLE) : { time: timeOf(cell), offset: zoneOffsetOf(cell) };
    const { known } = column;
    const seen = known?.get(cell);
    if (seen) {
      column.repeats = true;
      return seen;
    }
    const text = typeof cell === "string" ? cell : textOf(cell);
    const compact = this.compact ? readCompactDate(text.trim()) : UNREADABLE;
    const date = compact === UNREADABLE ? readMoment(text, this.orders.of(index)) : moment(compact);
    if (known && known.size < REMEMBERED_DATES) known.set(typeof cell === "string" ? detached(cell) : cell, date);
    if (known?.size === UNREPEATED_DATES && !column.repeats) column.known = undefined;
    return date;
  }

  private noTime(block: Block, row: number, index: number): SafehedgeError {
    const place = placeOfCell(this.name, block, row, this.grid.header[index]);
    const text = textOf(block.column(index)[row]);
    if (text === UNCALCULATED) return uncalculated(place);
    const order = this.orders.of(index);
    const among = dateQuestion.answers.filter((other) => other !== order && Number.isFinite(readDate(text, other)));
    if (among.length > 0) {
      const cause = `${quote(text)} is not a date in the order ${order} that the other rows are read in`;
      return unreadable(place, cause, "Correct it", {
        advice: "If all rows have its order",
        choose: { option: "dates", among },
      });
    }
    const kind = this.columns[index].dated === false ? "a number, as the times above it are" : "a date or time";
    return unreadable(
      place,
      `${quote(text)} is not ${kind}`,
      "Write it as 2024-01-31 or like the others, or delete the row",
      { advice: "If another column holds the times", choose: { option: "time" } },
      { advice: "To take the rows in order", choose: { option: "exclude", among: [place.column] } },
    );
  }
}

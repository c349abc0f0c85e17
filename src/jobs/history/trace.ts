import { copy, EMPTY } from "../../base/vectors.ts";

/** Every row of a trace begins with its number in the run and its time. */
const NUMBER = 0;
export const TIME = 1;
/** A row of totals goes on with the time of its last round. */
export const LAST_TIME = 2;

const MOST_ROWS = 4096;
const LEAST_ROWS = 16;
/** 320 MB of doubles: enough to keep a hundred rounds of 10,000 series whole. */
const MOST_NUMBERS = 40_000_000;

/** The memory that the traces of all series share. The more of them there are, the fewer rows each keeps. */
export class Allowance {
  rows = MOST_ROWS;
  held = 0;
  readonly traces: Trace[] = [];

  constructor(private readonly mostNumbers = MOST_NUMBERS) {}

  enforce(): void {
    while (this.held > this.mostNumbers && this.rows > LEAST_ROWS) {
      this.rows /= 2;
      for (const trace of this.traces) trace.shrink();
    }
  }
}

/**
 * Rows of numbers from a run of any length, in bounded memory. When it is full, each group of `stride` rounds is
 * reduced to a few rows. Strides double, so groups nest, and reducing twice loses no more than reducing once.
 */
abstract class Trace {
  cells = EMPTY;
  length = 0;
  /** Rounds per group: 1 until something is thinned. */
  stride = 1;
  protected added = 0;

  constructor(
    public width: number,
    private readonly allowance: Allowance,
    /** The most rows that `reduce` leaves of a group. */
    private readonly perGroup: number,
  ) {
    allowance.traces.push(this);
  }

  /** Moves what is kept of the rows `from` up to `to` to row `into`, which is no later. Returns the next free row. */
  protected abstract reduce(from: number, to: number, into: number): number;

  /** Adds a row, and returns where it starts in `cells`. Its other cells hold stale numbers. */
  open(time: number): number {
    const { rows } = this.allowance;
    if (this.length >= rows) this.makeRoom();
    if ((this.length + 1) * this.width > this.cells.length) this.reshape(Math.max(8, 2 * this.length), this.width);
    const at = this.length++ * this.width;
    this.cells[at + NUMBER] = this.added++;
    this.cells[at + TIME] = time;
    return at;
  }

  shrink(): void {
    const { rows } = this.allowance;
    if (this.length > rows) this.makeRoom();
    if (this.cells.length > rows * this.width) this.reshape(rows, this.width);
  }

  /** Leaves about `most` rows, evenly spread, and after them the latest `spared` as they are. */
  thin(most: number, spared = 0): void {
    if (this.stride === 1 && this.length <= most) return;
    const groups = Math.max(1, Math.floor(most / this.perGroup));
    while (this.stride * groups < this.added) this.stride *= 2;
    const end = this.length - spared;
    let into = 0;
    for (let from = 0, to = 0; from < end; from = to) {
      const limit = (Math.floor(this.at(from, NUMBER) / this.stride) + 1) * this.stride;
      while (to < end && this.at(to, NUMBER) < limit) to++;
      into = this.reduce(from, to, into);
    }
    for (let row = end; row < this.length; row++) this.move(row, into++);
    this.length = into;
  }

  at(row: number, column: number): number {
    return this.cells[row * this.width + column];
  }

  column(column: number, from = 0): number[] {
    return Array.from({ length: this.length - from }, (_, row) => this.at(from + row, column));
  }

  protected move(row: number, into: number): void {
    copy(this.cells, row * this.width, this.cells, into * this.width, this.width);
  }

  /** New columns are 0. */
  protected reshape(rows: number, width: number): void {
    const cells = new Float64Array(Math.min(rows, this.allowance.rows) * width);
    for (let row = 0; row < this.length; row++) copy(this.cells, row * this.width, cells, row * width, this.width);
    this.allowance.held += cells.length - this.cells.length;
    this.cells = cells;
    this.width = width;
  }

  private makeRoom(): void {
    const { rows } = this.allowance;
    this.thin(rows / 2, rows / 4);
  }
}

/** A line that keeps real points only: its two ends, and in each group the highest and lowest of some columns. */
export class Extremes extends Trace {
  constructor(
    width: number,
    allowance: Allowance,
    private readonly highest: readonly number[],
    private readonly lowest: readonly number[],
  ) {
    super(width, allowance, highest.length + lowest.length);
  }

  /** Forgets the latest rows from this time on, which a newer forecast replaces. Returns how many. */
  rewind(time: number): number {
    const before = this.length;
    while (this.length > 0 && this.at(this.length - 1, TIME) >= time) this.added = this.at(--this.length, NUMBER);
    return before - this.length;
  }

  /** The first of the latest rows, at most `most`, between which nothing was dropped. */
  unbrokenFrom(most: number): number {
    let row = Math.max(0, this.length - 1);
    while (row > 0 && this.length - row < most && this.at(row - 1, NUMBER) === this.at(row, NUMBER) - 1) row--;
    return row;
  }

  protected reduce(from: number, to: number, into: number): number {
    const kept = [
      ...this.highest.map((column) => this.peak(from, to, column, 1)),
      ...this.lowest.map((column) => this.peak(from, to, column, -1)),
    ];
    let next = into;
    for (let row = from; row < to; row++) {
      if (row === 0 || row === this.length - 1 || kept.includes(row)) this.move(row, next++);
    }
    return next;
  }

  private peak(from: number, to: number, column: number, sign: number): number {
    let best = from;
    for (let row = from + 1; row < to; row++) {
      const standing = this.at(best, column);
      if (sign * this.at(row, column) > sign * standing || Number.isNaN(standing)) best = row;
    }
    return best;
  }
}

/** Totals over each group. */
export class Totals extends Trace {
  constructor(width: number, allowance: Allowance) {
    super(width, allowance, 1);
  }

  /** Makes room for at least this many columns, with some to spare, since experts often join one by one. */
  widen(width: number): void {
    if (width > this.width) this.reshape(this.cells.length / this.width, Math.max(width, Math.ceil(1.25 * this.width)));
  }

  protected reduce(from: number, to: number, into: number): number {
    const { cells, width } = this;
    this.move(from, into);
    for (let row = from + 1; row < to; row++) {
      cells[into * width + LAST_TIME] = cells[row * width + LAST_TIME];
      for (let column = LAST_TIME + 1; column < width; column++)
        cells[into * width + column] += cells[row * width + column];
    }
    return into + 1;
  }
}

import { quote } from "../base/errors.ts";
import { type DateOrder, readDate } from "./dates.ts";
import { type Block, type Grid, unreadable } from "./grid.ts";
import { type Decimal, readNumber, UNREADABLE } from "./numbers.ts";

/** Two ways in which a file may spell something. */
export interface Question<S> {
  readonly answers: readonly [S, S];
  read(text: string, style: S): number;
  /** Text that fails this reads alike in both styles. */
  readonly matters: RegExp;
  /** Text that passes this proves the first style. */
  readonly proves?: RegExp;
  /** Completes "... may be", with the flags that settle it. */
  readonly doubt: string;
}

export function decimalQuestion(dotIsDecimal: boolean): Question<Decimal> {
  return {
    answers: [".", ","],
    read: readNumber,
    matters: /[.,]/,
    proves: dotIsDecimal ? /^[^,]*\.[^,]*$/ : undefined,
    doubt:
      "a decimal or have a thousands mark, and no row settles it. Give the decimal mark: --decimal . or --decimal ,",
  };
}

export const dateQuestion: Question<DateOrder> = {
  answers: ["dmy", "mdy"],
  read: readDate,
  matters: /(?:^|\s)\d\d?[-/. ]+\d\d?[-/. ]+\d\d/,
  doubt: "day first or month first, and no row settles it. Give --dates dmy or --dates mdy",
};

export interface Preference<S> {
  readonly given: S | undefined;
  readonly remembered: S | undefined;
  /** Only the order of the values matters, so two readings that sort alike are as good as one. */
  readonly orderOnly?: boolean;
}

/** Finds each column's style from its own cells, or else from those of the other columns. */
export class StyleFinder<S> {
  /** The style of the file as a whole, once something has shown it. */
  common: S | undefined;
  private readonly shown = new Map<number, S>();
  /** Per column, the first cell with two readings. */
  private readonly doubts = new Map<number, { text: string; line: number }>();
  private harmless = false;

  constructor(
    private readonly question: Question<S>,
    private readonly preference: Preference<S>,
    private readonly name: string,
    private readonly grid: Grid,
  ) {
    this.common = preference.given;
  }

  of(column: number): S {
    return this.shown.get(column) ?? this.common ?? this.question.answers[0];
  }

  /** Makes sure that these columns of a block have one reading, reading the whole file if it must. */
  async settle(block: Block, columns: readonly number[]): Promise<void> {
    if (this.isSettled(columns) || this.look(block, columns) === undefined) return;
    const seen = this.preference.orderOnly ? new Set<string>() : undefined;
    for await (const ahead of this.grid.blocks()) {
      if (this.look(ahead, columns) === undefined) return;
      if (seen) for (const column of columns) for (const cell of ahead.column(column)) seen.add(String(cell));
    }
    this.common = this.preference.remembered;
    this.harmless = seen !== undefined && this.sortAlike([...seen]);
    if (this.isSettled(columns)) return;
    const column = this.look(block, columns) as number;
    const { text, line } = this.doubts.get(column) as { text: string; line: number };
    const place = `${this.name}, row ${line}, column ${quote(this.grid.header[column])}`;
    throw unreadable(place, `${quote(text)} may be ${this.question.doubt}`);
  }

  isSettled(columns: readonly number[]): boolean {
    return this.common !== undefined || this.harmless || columns.length === 0;
  }

  /** Takes in a block's evidence, and returns a column that is still in doubt, if any. */
  private look(block: Block, columns: readonly number[]): number | undefined {
    for (const column of columns) if (!this.shown.has(column)) this.lookDown(block, column);
    const styles = new Set(this.shown.values());
    if (styles.size === 1) [this.common] = styles;
    return this.common === undefined
      ? columns.find((column) => this.doubts.has(column) && !this.shown.has(column))
      : undefined;
  }

  private lookDown(block: Block, column: number): void {
    const { answers, read, matters, proves } = this.question;
    const cells = block.column(column);
    for (let row = 0; row < cells.length; row++) {
      const text = cells[row];
      if (typeof text !== "string" || text === cells[row - 1] || !matters.test(text)) continue;
      const [one, other] = answers.map((style) => read(text, style));
      if (Object.is(one, other)) continue;
      if (one === UNREADABLE || other === UNREADABLE || proves?.test(text)) {
        this.shown.set(column, answers[one === UNREADABLE ? 1 : 0]);
        return;
      }
      if (!this.doubts.has(column)) this.doubts.set(column, { text, line: block.line(row) });
    }
  }

  private sortAlike(texts: readonly string[]): boolean {
    const { answers, read } = this.question;
    const pairs = texts
      .map((text) => answers.map((style) => read(text, style)))
      .filter(([one]) => Number.isFinite(one));
    pairs.sort((a, b) => a[0] - b[0]);
    return pairs.every(
      (pair, i) => i === 0 || Math.sign(pair[0] - pairs[i - 1][0]) === Math.sign(pair[1] - pairs[i - 1][1]),
    );
  }
}

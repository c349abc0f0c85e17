import { quote, type Remedy } from "../base/errors.ts";
import { DAY } from "./cells.ts";
import { holdsText } from "./column-types.ts";
import { type DateOrder, readDate } from "./dates.ts";
import { type Block, type Grid, type Place, placeOfCell, unreadable } from "./grid.ts";
import { type Decimal, UNREADABLE } from "./numbers.ts";

/** Two ways in which a file may spell something. */
export interface Question<S> {
  readonly answers: readonly [S, S];
  read(text: string, style: S): number;
  /** Text that fails this reads alike in both styles. */
  matters(text: string): boolean;
  /** Text that passes this proves the first style. */
  readonly proves?: RegExp;
  /** The answer that a file's values favour as a whole, given each style's reading of them; and whether that is sure. */
  favoured?(readings: readonly (readonly number[])[]): { answer: S; sure: boolean } | undefined;
  /** Completes "... may be". */
  readonly doubt: string;
  /** What gives each answer. */
  readonly remedies: readonly Remedy[];
}

export function decimalQuestion(dotIsDecimal: boolean, read: Question<Decimal>["read"]): Question<Decimal> {
  return {
    answers: [".", ","],
    read,
    matters: (text) => text.includes(".") || text.includes(","),
    proves: dotIsDecimal ? /^[^,]*\.[^,]*$/ : undefined,
    doubt: "a decimal or have a thousands mark",
    remedies: [
      { advice: "If the decimal mark is a dot", set: { decimal: "." } },
      { advice: "If the decimal mark is a comma", set: { decimal: "," } },
    ],
  };
}

export const dateQuestion: Question<DateOrder> = {
  answers: ["dmy", "mdy"],
  read: readDate,
  // Dates that start like 2024-01-31 never settle the question, so every row is asked. Two dashes tell them at once.
  matters: (text) => !(text[4] === "-" && text[7] === "-") && /(?:^|\s)\d\d?[-/. ]+\d\d?[-/. ]+\d\d/.test(text),
  favoured: monthlyReading,
  doubt: "day first or month first",
  remedies: [
    { advice: "If the day comes first", set: { dates: "dmy" } },
    { advice: "If the month comes first", set: { dates: "mdy" } },
  ],
};

/**
 * Dates on the same day of several months are, the other way round, a few days of one month. Within a year those
 * could be daily data. Over several years they would be the same few days of each, which nobody forecasts.
 */
function monthlyReading(readings: readonly (readonly number[])[]): { answer: DateOrder; sure: boolean } | undefined {
  for (const [index, times] of readings.entries()) {
    const distinct = (part: (date: Date) => number): number => new Set(times.map((time) => part(new Date(time)))).size;
    const isMonthly = distinct((date) => date.getUTCDate()) === 1 && distinct((date) => date.getUTCMonth()) > 2;
    if (isMonthly && times.every((time) => time % DAY === 0))
      return { answer: dateQuestion.answers[index], sure: distinct((date) => date.getUTCFullYear()) > 1 };
  }
  return undefined;
}

export interface Preference<S> {
  readonly given: S | undefined;
  readonly remembered: S | undefined;
  /** Only the order of the values matters, so two readings that sort alike are as good as one. */
  readonly orderOnly?: boolean;
}

interface Doubt {
  readonly text: string;
  readonly place: Place;
}

/** Finds each column's style from its own cells, or else from those of the other columns. */
export class StyleFinder<S> {
  /** The style of the file as a whole, once something has shown it. */
  common: S | undefined;
  private readonly shown = new Map<number, S>();
  /** Per column, the first cell with two readings. */
  private readonly doubts = new Map<number, Doubt>();
  private harmless = false;
  /** The style to read with while none is sure. */
  private likely: S;

  constructor(
    private readonly question: Question<S>,
    private readonly preference: Preference<S>,
    private readonly name: string,
    private readonly grid: Grid,
  ) {
    this.common = preference.given;
    [this.likely] = question.answers;
  }

  of(column: number): S {
    if (!this.isSpelled(column)) return this.question.answers[0];
    return this.shown.get(column) ?? this.common ?? this.likely;
  }

  /** Makes sure that these columns of a block have one reading, reading the whole file if it must. */
  async settle(block: Block, columns: readonly number[]): Promise<void> {
    if (this.isSettled(columns) || this.look(block, columns) === undefined) return;
    const { answers, read, favoured, doubt, remedies } = this.question;
    const seen = new Set<string>();
    for await (const ahead of this.grid.blocks()) {
      if (this.look(ahead, columns) === undefined) return;
      if (!favoured) continue;
      for (const column of columns) for (const cell of Array.from(ahead.column(column))) seen.add(String(cell));
    }
    const texts = [...seen].filter((text) => Number.isFinite(read(text, answers[0])));
    const readings = answers.map((style) => texts.map((text) => read(text, style)));
    const { answer = this.likely, sure } = favoured?.(readings) ?? {};
    this.common = this.preference.remembered ?? (sure ? answer : undefined);
    this.likely = answer;
    this.harmless = this.preference.orderOnly === true && sortAlike(readings);
    if (this.isSettled(columns)) return;
    const { text, place } = this.doubts.get(this.look(block, columns) as number) as Doubt;
    const likeliestFirst = answer === answers[0] ? remedies : remedies.toReversed();
    throw unreadable(place, `${quote(text)} may be ${doubt}, and no row settles it`, ...likeliestFirst);
  }

  isSettled(columns: readonly number[]): boolean {
    return this.common !== undefined || this.harmless || !columns.some((column) => this.isSpelled(column));
  }

  /** A column that has a type other than text has no style. */
  private isSpelled(column: number): boolean {
    return holdsText(this.grid.types?.[column] ?? "text");
  }

  /** Takes in a block's evidence, and returns a column that is still in doubt, if any. */
  private look(block: Block, columns: readonly number[]): number | undefined {
    for (const column of columns) if (this.isSpelled(column) && !this.shown.has(column)) this.lookDown(block, column);
    const styles = new Set(this.shown.values());
    if (styles.size === 1) [this.common] = styles;
    return this.common === undefined
      ? columns.find((column) => this.doubts.has(column) && !this.shown.has(column))
      : undefined;
  }

  private lookDown(block: Block, column: number): void {
    const { answers, read, matters, proves } = this.question;
    const cells = block.column(column);
    if (ArrayBuffer.isView(cells)) return;
    for (let row = 0; row < cells.length; row++) {
      const text = cells[row];
      if (typeof text !== "string" || !matters(text)) continue;
      const [one, other] = answers.map((style) => read(text, style));
      if (Object.is(one, other)) continue;
      if (one === UNREADABLE || other === UNREADABLE || proves?.test(text)) {
        this.shown.set(column, answers[one === UNREADABLE ? 1 : 0]);
        return;
      }
      if (!this.doubts.has(column))
        this.doubts.set(column, { text, place: placeOfCell(this.name, block, row, this.grid.header[column]) });
    }
  }
}

function sortAlike([one, other]: readonly (readonly number[])[]): boolean {
  const order = [...one.keys()].sort((a, b) => one[a] - one[b]);
  const step = (values: readonly number[], i: number): number => Math.sign(values[order[i]] - values[order[i - 1]]);
  return order.every((_, i) => i === 0 || step(one, i) === step(other, i));
}

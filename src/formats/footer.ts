import { quote } from "../base/errors.ts";
import { isMissing, textOf } from "./cells.ts";
import type { Block, Grid } from "./grid.ts";
import { kindOf } from "./kinds.ts";
import { readNumber } from "./numbers.ts";
import type { LeftOut } from "./table.ts";

// Spreadsheets end in rows such as `Total` or `MAPE`. They are told by their shape and numbers, in any language.

const MOST_FOOTER_ROWS = 12;
const FEWEST_BODY_ROWS = 3;
/** A last block of fewer rows is judged together with the one before. */
const TELLING_ROWS = 200;
/** Summaries that may lie among the values above them. */
const STATISTIC = /^(?:median|max|min|std|sd|bias|r2|[a-z]{0,2}(?:mse|mae|ape|mad|mase))\b/i;

function isWord(text: string): boolean {
  return kindOf([text]) === "text" && !/^\d/.test(text);
}

/** The last rows of a table. */
class Tail {
  readonly length: number;
  private readonly texts: string[][] = [];
  private readonly numbers: number[][] = [];

  constructor(
    private readonly blocks: readonly Block[],
    private readonly width: number,
    /** Whether no rows came before. */
    private readonly isWhole: boolean,
  ) {
    this.length = blocks.reduce((rows, { length }) => rows + length, 0);
  }

  /** The first row of the footer, or the length. */
  footer(): number {
    const labels = this.column(0);
    // A label that keeps coming back is the name of a series.
    const isRare = (label: string): boolean => labels.filter((one) => one === label).length <= 2;
    const mayBeFooter = (row: number): boolean =>
      (labels[row] === "" || (isWord(labels[row]) && isRare(labels[row]))) && !this.hasDate(row);
    let first = this.length;
    while (first > Math.max(FEWEST_BODY_ROWS, this.length - MOST_FOOTER_ROWS) && mayBeFooter(first - 1)) first--;
    if (first === this.length) return this.isBareTotal(first - 1) ? first - 1 : first;
    // A word under times or numbers is out of place by itself. Under names or months, it is one more.
    const isKeyed = /date|number/.test(kindOf(labels.slice(0, first)));
    for (let row = first; row < this.length; row++) {
      const body = isKeyed ? first : row;
      if (this.isSummary(row, body, isKeyed)) return labels.slice(body, row).includes("") ? row : body;
    }
    return this.length;
  }

  label(row: number): string {
    return isWord(this.column(0)[row]) ? this.column(0)[row] : "";
  }

  private isSummary(row: number, body: number, isKeyed: boolean): boolean {
    const isTotal: Test = (value, above) =>
      this.isWhole ? above.filter(Boolean).length > 1 && isClose(value, sum(above), 0.005) : value / sum(above) > 1;
    const isMean: Test = (value, above) => new Set(above).size > 1 && isClose(value * above.length, sum(above), 0.0005);
    const isApart: Test = (value, above) =>
      value !== 0 && above.length > 0 && above.every((one) => !(one / value > 0.5 && one / value < 2));
    if (this.passing(row, body, isTotal) > 1) return true;
    if (this.label(row) === "") return false;
    if (this.passing(row, body, isMean) > (isKeyed ? 0 : 2)) return true;
    const [isNamed, liesApart] = [STATISTIC.test(this.label(row)), this.passing(row, body, isApart) >= 0];
    return isKeyed ? isNamed || liesApart : liesApart && (isNamed || this.hasNewGap(row));
  }

  /** In a table of nothing but numbers, a total has no label. */
  private isBareTotal(row: number): boolean {
    const isTotal: Test = (value, above) => new Set(above).size > 2 && isClose(value, sum(above), 1e-9);
    return this.isWhole && this.passing(row, row, isTotal) > 1 && !this.hasDate(row);
  }

  /** How many numbers a row has, if each passes a test against those in the first `body` rows. Otherwise -1. */
  private passing(row: number, body: number, test: Test): number {
    let count = 0;
    for (let index = 0; index < this.width; index++) {
      if (!Number.isFinite(numberOf(this.column(index)[row]))) continue;
      this.numbers[index] ??= numbersOf(this.column(index));
      if (!test(this.numbers[index][row], this.numbers[index].slice(0, body).filter(Number.isFinite))) return -1;
      count++;
    }
    return count;
  }

  private hasDate(row: number): boolean {
    for (let index = 0; index < this.width; index++) if (kindOf([this.column(index)[row]]) === "date") return true;
    return false;
  }

  /** Whether a row is empty where the first is not, as a row of errors is under the outcomes. */
  private hasNewGap(row: number): boolean {
    for (let index = 0; index < this.width; index++)
      if (isMissing(this.column(index)[row]) && !isMissing(this.column(index)[0])) return true;
    return false;
  }

  private column(index: number): string[] {
    this.texts[index] ??= this.blocks.flatMap((block) => Array.from(block.column(index), textOf));
    return this.texts[index];
  }
}

type Test = (value: number, above: readonly number[]) => boolean;

function numberOf(text: string): number {
  return Math.min(readNumber(text, "."), readNumber(text, ","));
}

/** A column's numbers, under the decimal mark that reads more of them. */
function numbersOf(texts: readonly string[]): number[] {
  const [dots, commas] = ([".", ","] as const).map((mark) => texts.map((text) => readNumber(text, mark)));
  return commas.filter(Number.isFinite).length > dots.filter(Number.isFinite).length ? commas : dots;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function isClose(one: number, other: number, share: number): boolean {
  return Math.abs(one - other) <= share * Math.abs(other);
}

function firstRows(block: Block, length: number): Block {
  return { ...block, length, column: (index) => Array.from(block.column(index)).slice(0, length) };
}

/** The same grid without the totals and summaries below its rows, which it lists as left out. */
export function withoutFooter(grid: Grid): Grid {
  let footer: LeftOut[] = [];
  return {
    ...grid,
    get leftOut() {
      return [...grid.leftOut, ...footer];
    },
    async *blocks() {
      const held: Block[] = [];
      let isWhole = true;
      for await (const block of grid.blocks()) {
        held.push(block);
        while (held.slice(1).reduce((rows, { length }) => rows + length, 0) >= TELLING_ROWS) {
          isWhole = false;
          yield held.shift() as Block;
        }
      }
      if (held.length === 0) return;
      const tail = new Tail(held, grid.header.length, isWhole);
      let rows = tail.footer();
      const lines = held.flatMap(({ length, line }) => Array.from({ length }, (_, row) => line(row)));
      footer = lines.slice(rows).map((line, i) => {
        const label = tail.label(rows + i);
        return { what: `row ${line}${label && ` (${quote(label)})`}`, reason: "a total or summary below the table" };
      });
      for (const block of held) {
        if (rows > 0) yield rows >= block.length ? block : firstRows(block, rows);
        rows -= block.length;
      }
    },
  };
}

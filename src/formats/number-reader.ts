import { quote, type SafehedgeError } from "../base/errors.ts";
import { isMissing, NESTED, textOf, UNCALCULATED } from "./cells.ts";
import { type Block, type Grid, type Place, placeOfCell, uncalculated, unreadable } from "./grid.ts";
import { type Decimal, otherMark, readAnswer, readEitherWay, readNumber, UNREADABLE } from "./numbers.ts";
import { decimalQuestion, StyleFinder } from "./styles.ts";
import type { Cell, FormatOptions } from "./table.ts";

/** Reads a grid's columns of numbers in the file's own style. */
export class NumberReader {
  readonly decimals: StyleFinder<Decimal>;
  /** What the option `missing` names, as text in lower case and as numbers. */
  private readonly missingTexts: ReadonlySet<string>;
  private readonly missingNumbers: readonly number[];
  private readonly answered: boolean[] = [];

  constructor(
    private readonly name: string,
    private readonly grid: Grid,
    { decimal, remembered, missing = [] }: FormatOptions,
    private readonly firstCells: (column: number) => readonly Cell[],
  ) {
    const markers = [missing].flat().map(textOf);
    this.missingTexts = new Set(markers.map((text) => text.toLowerCase()));
    // A column of single precision holds -999.9 only roughly.
    this.missingNumbers = markers
      .map((text) => readEitherWay(text, decimal ?? "."))
      .filter(Number.isFinite)
      .flatMap((value) => [value, Math.fround(value)]);
    const question = decimalQuestion(grid.dotIsDecimal, (text, mark) => this.number(text, mark));
    this.decimals = new StyleFinder(question, { given: decimal, remembered: remembered?.decimal }, name, grid);
  }

  read(block: Block, column: number, into: Float64Array, offset: number, stride: number): void {
    const cells = block.column(column);
    const decimal = this.decimals.of(column);
    const marked = this.missingTexts.size > 0;
    for (let row = 0, at = offset; row < cells.length; row++, at += stride) {
      let value = marked ? this.number(cells[row], decimal) : readNumber(cells[row], decimal);
      if (value === UNREADABLE) value = this.answer(cells[row], column);
      if (value === UNREADABLE) {
        const name = this.grid.header[column];
        throw noNumber(placeOfCell(this.name, block, row, name), cells[row], decimal);
      }
      into[at] = value;
    }
  }

  /** The first rows, which are wanted before the decimal mark is settled: by the mark that reads most of them. */
  sample(column: number): Float64Array {
    const cells = this.firstCells(column);
    const readWith = (mark: Decimal): Float64Array =>
      Float64Array.from(cells, (cell) => {
        const value = this.number(cell, mark);
        return value === UNREADABLE ? this.answer(cell, column) : value;
      });
    const failures = (values: Float64Array): number => values.filter((value) => value === UNREADABLE).length;
    const likely = readWith(this.decimals.of(column));
    if (failures(likely) === 0) return likely;
    const other = readWith(otherMark(this.decimals.of(column)));
    return failures(other) < failures(likely) ? other : likely;
  }

  isMissing(text: string): boolean {
    return isMissing(text) || this.isMarked(text);
  }

  /** The cells, with null for those that the option `missing` names. */
  blank(cells: readonly Cell[]): readonly Cell[] {
    return this.missingTexts.size > 0 ? cells.map((cell) => (this.isMarked(cell) ? null : cell)) : cells;
  }

  private isMarked(cell: Cell): boolean {
    const value = readEitherWay(cell, this.decimals.common ?? ".");
    return this.missingNumbers.includes(value) || this.missingTexts.has(textOf(cell).toLowerCase());
  }

  private number(cell: Cell, decimal: Decimal): number {
    const value = readNumber(cell, decimal);
    const marked =
      value === UNREADABLE ? this.missingTexts.has(textOf(cell).toLowerCase()) : this.missingNumbers.includes(value);
    return marked ? Number.NaN : value;
  }

  /** Yes and no count only in a column that holds nothing else: among amounts, a stray "n" is a mistake. */
  private answer(cell: Cell, column: number): number {
    this.answered[column] ??= this.firstCells(column).every((first) => {
      const value = this.number(first, ".");
      return [0, 1, Number.NaN].includes(value === UNREADABLE ? readAnswer(first) : value);
    });
    return this.answered[column] ? readAnswer(cell) : UNREADABLE;
  }
}

function noNumber(place: Exclude<Place, string>, cell: Cell, decimal: Decimal): SafehedgeError {
  const text = textOf(cell);
  if (readNumber(cell, otherMark(decimal)) !== UNREADABLE) {
    const cause = `${quote(text)} does not use the decimal mark "${decimal}" that the other rows are read with`;
    return unreadable(place, cause, "Correct it", {
      advice: "If all rows use its mark",
      choose: { option: "decimal", among: [otherMark(decimal)] },
    });
  }
  const exclude = { advice: "If the column is no forecast", choose: { option: "exclude", among: [place.column] } };
  if (cell === UNCALCULATED) return uncalculated(place, exclude);
  if (NESTED.includes(cell))
    return unreadable(
      place,
      `the cell is nested: it holds ${text.slice(1, -1)}`,
      "Put one number in each cell",
      exclude,
    );
  // Unless it is a spreadsheet's error, one with digits is a damaged number, which must not be dropped lightly.
  const missing = /^(?!#).*\d/.test(text)
    ? []
    : [{ advice: `If ${quote(text)} means that there is no value`, set: { missing: [text] } }];
  return unreadable(place, `${quote(text)} is not a finite number`, "Correct it", ...missing, exclude);
}

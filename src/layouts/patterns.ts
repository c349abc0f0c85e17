import { isMissing } from "../formats/cells.ts";
import { readNumber } from "../formats/numbers.ts";
import type { Header } from "./header.ts";

// What the first rows of a column show.

/** A column's first numbers, with NaN for anything else. */
export function numbersOf({ table }: Header, column: number): number[] {
  return table.sample[column].map(
    (text) => [readNumber(text, "."), readNumber(text, ",")].find(Number.isFinite) ?? Number.NaN,
  );
}

/** A column's first numbers, gaps aside, if there are some and all are whole. */
export function wholeNumbersOf({ table }: Header, column: number): number[] | undefined {
  const numbers: number[] = [];
  for (const text of table.sample[column]) {
    if (isMissing(text)) continue;
    const number = readNumber(text.replace(/,0+$/, ""), ".");
    if (!Number.isInteger(number)) return undefined;
    numbers.push(number);
  }
  return numbers.length > 0 ? numbers : undefined;
}

/** Whether values come in runs, or repeat in a cycle, as ids do and forecasts do not. */
export function isPatterned(values: readonly (number | string)[]): boolean {
  const distinct = new Set(values).size;
  const runs = values.filter((value, row) => value !== values[row - 1]).length;
  return (
    2 * distinct <= values.length &&
    (runs === distinct || values.every((value, row) => value === values[row % distinct]))
  );
}

/** Whether most changes from row to row are by this step. */
export function movesBy(step: number, numbers: readonly number[]): boolean {
  const changes = numbers
    .slice(1)
    .map((value, row) => value - numbers[row])
    .filter((change) => change !== 0);
  return changes.length > 0 && 3 * changes.filter((change) => change === step).length >= 2 * changes.length;
}

export function isCounting(numbers: readonly number[]): boolean {
  return new Set(numbers).size > 2 && (movesBy(1, numbers) || movesBy(-1, numbers));
}

/** Whether two of the first rows agree in all of these columns. */
export function rowsRepeat({ table: { sample } }: Header, columns: readonly number[]): boolean {
  const rows = sample[0].map((_, row) => columns.map((column) => sample[column][row]).join("\0"));
  return new Set(rows).size < rows.length;
}

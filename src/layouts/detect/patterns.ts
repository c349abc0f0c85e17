import { isMissing } from "../../formats/cells.ts";
import { readNumber } from "../../formats/numbers.ts";
import type { Header } from "../header.ts";

// What the first rows of a column show.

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

/** Whether a column's first cells come back, as names do and measurements do not. */
export function recurs({ table: { sample } }: Header, column: number): boolean {
  return new Set(sample[column]).size <= 0.9 * sample[column].length;
}

export function isConstant({ table: { sample } }: Header, column: number): boolean {
  return new Set(sample[column]).size === 1;
}

/** The first rows, in groups that agree in all of these columns. */
export function groupsOf({ table: { sample } }: Header, columns: readonly (number | undefined)[]): number[][] {
  const cells = columns.filter((column) => column !== undefined).map((column) => sample[column]);
  const groups = new Map<string, number[]>();
  for (let row = 0; row < sample[0].length; row++) {
    const key = cells.map((column) => column[row]).join("\0");
    if (!groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  return [...groups.values()];
}

/** Whether a column has one value within each group, gaps aside. */
export function isConstantWithin({ table: { sample } }: Header, column: number, groups: readonly number[][]): boolean {
  return groups.every(
    (rows) => new Set(rows.map((row) => sample[column][row]).filter((text) => !isMissing(text))).size < 2,
  );
}

import { median } from "../base/select.ts";
import type { Header } from "./header.ts";
import { type KeyColumns, keysRepeat } from "./key-columns.ts";
import { EXPERT_LIKE } from "./names.ts";
import { isCounting, isPatterned, movesBy, numbersOf, wholeNumbersOf } from "./patterns.ts";

// Columns under unknown names that may be no forecasts. The outcomes are evidence here, so they lead to a refusal, never to a choice.

/** Fewer rows say too little about a column's pattern. */
const TELLING_ROWS = 8;

function typical(values: readonly number[]): number {
  const known = Float64Array.from(values.filter((value) => !Number.isNaN(value)));
  return known.length > 0 ? median(known, known.length) : Number.NaN;
}

function typicalError(header: Header, column: number, targets: readonly number[]): number {
  return typical(numbersOf(header, column).map((value, row) => Math.abs(value - targets[row])));
}

/** Refuses a would-be expert whose whole numbers are far from the outcomes, and run as row numbers or ids do. */
export function refuseFalseExperts(header: Header, columns: readonly number[], keys: KeyColumns): void {
  if (columns.length < 2 || header.table.sample[0].length < TELLING_ROWS) return;
  const fractional = columns.filter((column) => header.is(column, "number") && !wholeNumbersOf(header, column));
  const hasOutcomes = keys.actual !== undefined && !header.is(keys.actual, "empty");
  const yardstick = hasOutcomes ? keys.actual : fractional[0];
  if (yardstick === undefined || fractional.length === columns.length) return;
  const targets = numbersOf(header, yardstick);
  const errors = columns.map((column) => typicalError(header, column, targets));
  const best = Math.min(...errors.filter((error) => !Number.isNaN(error)));
  const farBeyond = Math.max(5 * best, typical(targets.map(Math.abs)) / 2);
  const [timesRepeat, outcomesCount] = [keysRepeat(header, keys), isCounting(targets)];
  const aloneWhole = fractional.length === columns.length - 1;

  columns.forEach((column, i) => {
    if (!(errors[i] > farBeyond) || header.isLettered(column) || EXPERT_LIKE.test(header.plain[column])) return;
    const numbers = wholeNumbersOf(header, column);
    if (!numbers) return;
    const distinct = new Set(numbers).size;
    const counts = isCounting(numbers) && !outcomesCount;
    const groups = distinct > 1 && isPatterned(numbers) && (timesRepeat || (aloneWhole && movesBy(1, numbers)));
    const serial = aloneWhole && !outcomesCount && distinct === numbers.length && errors[i] > 40 * farBeyond;
    if (!counts && !groups && !serial) return;
    const name = header.show(column);
    header.refuse(
      `column ${name} looks like a row number, id or weekday rather than a forecast. Give --exclude ${name}, or --series ${name}, or list the forecasts with --experts`,
    );
  });
}

import { median } from "../base/select.ts";
import { readNumber } from "../formats/numbers.ts";
import type { Header } from "./header.ts";
import { BOUND, CALENDAR, HORIZON, OUTCOME, ROW_NUMBER, SERIES_LIKE, UNNAMED } from "./names.ts";

// Columns that stand beside the forecasts without being forecasts, and must not be averaged in.

const CALENDAR_WORD =
  /^(?:(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|\d\d?:\d\d.*)$/i;
/** Fewer rows say too little about a column's pattern. */
const TELLING_ROWS = 8;

/** A column's first numbers, with NaN for anything else. */
function numbersOf(header: Header, column: number): number[] {
  return header.table.sample[column].map((text) => {
    const value = [readNumber(text, "."), readNumber(text, ",")].find(Number.isFinite);
    return value ?? Number.NaN;
  });
}

function isCalendar(header: Header, column: number): boolean {
  if (header.is(column, "text")) return header.table.sample[column].every((text) => CALENDAR_WORD.test(text));
  const largest = CALENDAR.find(([name]) => name.test(header.plain[column]))?.[1];
  return (
    largest !== undefined &&
    numbersOf(header, column).every((value) => Number.isInteger(value) && value >= 0 && value <= largest)
  );
}

/** Why a column is no forecast, where its name and content agree on that. */
export function whyNoForecast(header: Header, column: number): string | undefined {
  const plain = header.plain[column];
  if (isCalendar(header, column)) return "part of the calendar";
  if (header.is(column, "text")) return "it holds text";
  if (header.is(column, "date")) return "it holds dates";
  if (OUTCOME.includes(plain)) return "another outcome";
  if (BOUND.test(plain)) return "a bound, not a forecast";
  const unnamed = UNNAMED.test(header.names[column]);
  if (!unnamed && !ROW_NUMBER.test(plain) && !HORIZON.test(plain) && !SERIES_LIKE.test(plain)) return undefined;
  if (header.is(column, "mixed")) return "an id";
  const numbers = numbersOf(header, column);
  if (!numbers.every(Number.isInteger)) return undefined;
  // One letter, or a word such as `region`, may name an expert of counts too. Those are judged by their values.
  if (unnamed || (ROW_NUMBER.test(plain) && plain.length > 1)) return "a row number";
  if (HORIZON.test(plain) && plain.length > 1)
    return "a horizon; give --cutoff or --block if rows were forecast together";
  return /(?:^|_)id$/.test(plain) || isPatterned(numbers) ? "an id" : undefined;
}

/** Whether values come in runs, or repeat in a cycle, as ids do and forecasts do not. */
function isPatterned(values: readonly (number | string)[]): boolean {
  const distinct = new Set(values).size;
  const runs = values.filter((value, row) => value !== values[row - 1]).length;
  return (
    2 * distinct <= values.length &&
    (runs === distinct || values.every((value, row) => value === values[row % distinct]))
  );
}

/** Refuses a column of whole numbers that counts, cycles or is on another scale, unless it also tracks the outcome. */
export function refuseDoubtful(header: Header, columns: readonly number[], actual: number | undefined): void {
  if (columns.length < 2 || header.table.sample[0].length < TELLING_ROWS) return;
  const whole = columns.filter((column) => header.table.sample[column].every((text) => /^\d+(?:\.0)?$/.test(text)));
  if (whole.length === 0) return;
  const outcomes = actual === undefined ? [] : numbersOf(header, actual);
  const errors = new Map(
    columns.map((column) => [
      column,
      typical(numbersOf(header, column).map((value, row) => Math.abs(value - outcomes[row]))),
    ]),
  );
  const best = Math.min(...[...errors.values()].filter((error) => !Number.isNaN(error)));
  const level = typical(outcomes.map(Math.abs));
  for (const column of whole) {
    const numbers = numbersOf(header, column);
    const error = errors.get(column) as number;
    const far = error > 5 * best && error > level / 2;
    const counts = isCounting(numbers) && (far || (Number.isNaN(error) && whole.length < columns.length));
    if (!counts && !(far && error > 20 * best && whole.length === 1 && new Set(numbers).size > 2)) continue;
    const name = header.show(column);
    header.refuse(
      `column ${name} looks like a row number, id or weekday rather than a forecast. Give --exclude ${name}, or --series ${name}, or list the forecasts with --experts`,
    );
  }
}

function typical(values: readonly number[]): number {
  const known = Float64Array.from(values.filter((value) => !Number.isNaN(value)));
  return known.length > 0 ? median(known, known.length) : Number.NaN;
}

function isCounting(numbers: readonly number[]): boolean {
  const steps = numbers
    .slice(1)
    .map((value, row) => value - numbers[row])
    .filter((step) => step !== 0);
  const most = Math.max(...[1, -1].map((unit) => steps.filter((step) => step === unit).length));
  return new Set(numbers).size > 2 && 3 * most >= 2 * steps.length;
}

/** An unused column that may tell series apart. */
export interface Label {
  readonly column: number;
  /** It does so whenever it changes, and not only where a time repeats. */
  readonly sure: boolean;
}

export function asLabel(header: Header, column: number, time: number | undefined): Label | undefined {
  const { sample } = header.table;
  const values = sample[column];
  const plain = header.plain[column];
  if (values.includes("") || isCalendar(header, column) || BOUND.test(plain) || OUTCOME.includes(plain))
    return undefined;
  if (UNNAMED.test(header.names[column]) || ROW_NUMBER.test(plain)) return undefined;
  const recurs = new Set(values).size <= 0.9 * values.length;
  if (time !== undefined && !recurs && new Set(sample[time]).size > 2) return undefined;
  const named = SERIES_LIKE.test(plain) && recurs;
  const sure = !HORIZON.test(plain) && (named || (time === undefined && isPatterned(values)));
  return sure || time !== undefined ? { column, sure } : undefined;
}

import { quote, type Remedy } from "../../base/errors.ts";
import { readDate } from "../../formats/dates.ts";
import { type Header, listed } from "../header.ts";
import { MAYBE_TIME, TIME, TIME_PART, UNNAMED } from "../names.ts";
import { isCalendar } from "./ancillary-columns.ts";
import { isCounting, movesBy, wholeNumbersOf } from "./patterns.ts";

/** The column of times: dates under a usual name, else the only dates, else numbers under a usual name. */
export function findTime(header: Header, isExpert: (column: number) => boolean): number | undefined {
  const free = header.free().filter((column) => !isExpert(column));
  const dated = free.filter((column) => header.is(column, "date"));
  const usual = header.first([...TIME, ...MAYBE_TIME], (column) => dated.includes(column));
  if (usual !== undefined) return usual;
  const numbered = header.first(TIME, (column) => !isExpert(column) && !mayBeExpert(header, column));
  // Dates under another name are the time, unless they never change, like the day of an export.
  const moves = (column: number): boolean => new Set(header.table.sample[column]).size > 1;
  const outranksDates = (column: number): boolean =>
    header.plain[column] === "ds" ||
    (header.plain[column] === "time" && header.is(column, "number") && moves(column) && !dated.some(moves));
  if (numbered !== undefined && (dated.length === 0 || outranksDates(numbered))) return numbered;
  if (dated.length < 2) return dated[0] ?? findCount(header, free);
  const unnamed = dated.find((column) => UNNAMED.test(header.names[column]));
  if (unnamed !== undefined) return unnamed;
  // Forecasts are made before the time that they are for.
  const last = (column: number): number => readDate(header.table.sample[column].at(-1) as string, "dmy") || 0;
  const likeliest = dated.toSorted((a, b) => Number(moves(b)) - Number(moves(a)) || last(b) - last(a));
  const remedies = header
    .namesOf(likeliest)
    .map((time) => ({ advice: `If ${quote(time)} is the time that each row forecasts`, set: { time } }));
  return header.refuse(`${listed(header.namesOf(dated))} all hold dates`, remedies, likeliest[0]);
}

export function findTimeParts(header: Header, isExpert: (column: number) => boolean): number[] {
  const fits = (column: number): boolean => !isExpert(column) && isCalendar(header, column);
  return TIME_PART.flatMap((part) => header.first([part], fits) ?? []);
}

/** `t` and `period` also name experts. */
function mayBeExpert(header: Header, column: number): boolean {
  const isFractional = header.is(column, "number", "empty") && !wholeNumbersOf(header, column);
  return header.isLettered(column) || (["t", "period"].includes(header.plain[column]) && isFractional);
}

/** A column such as `year` or `round` that is the whole time. Months and weeks that may start over are not. */
function findCount(header: Header, free: readonly number[]): number | undefined {
  // In JSON, pandas writes an index of dates as milliseconds since 1970.
  const index = free.find(
    (column) => UNNAMED.test(header.names[column]) && wholeNumbersOf(header, column)?.every((value) => value > 1e10),
  );
  if (index !== undefined) return index;
  const parts = free.filter((column) => isCalendar(header, column) || header.plain[column] === "step");
  const whole = header.first(MAYBE_TIME, (column) => free.includes(column) && neverStartsOver(header, column));
  if (whole !== undefined && (header.plain[whole] !== "year" || parts.length === 1)) return whole;
  for (const column of parts) refuseNewestFirst(header, column, parts.length);
  return undefined;
}

function neverStartsOver(header: Header, column: number): boolean {
  const numbers = wholeNumbersOf(header, column);
  const plain = header.plain[column];
  if (!numbers || plain === "index") return false;
  if (plain === "year") return numbers.every((year) => year >= 1000 && year <= 2200) || isCounting(numbers);
  if (plain === "round") return true;
  // Such as 202401 for a month or week, or days counted on through the years.
  const isStamp = (value: number): boolean => /^(?:19|20)\d\d(?:[0-5]\d|[01]\d[0-3]\d)$/.test(String(value));
  return numbers.every(isStamp) || (isCounting(numbers) && numbers.some((value) => value > 366));
}

/** Without a time the rows are taken in order, so they must not run backward. */
function refuseNewestFirst(header: Header, column: number, parts: number): void {
  const numbers = wholeNumbersOf(header, column) ?? [];
  const isYear = header.plain[column] === "year";
  if (!movesBy(-1, numbers) || !(isYear || isCounting(numbers))) return;
  const remedies: Remedy[] = [
    parts === 1
      ? { advice: "If it is the whole time", set: { time: header.names[column] } }
      : { advice: "Join the parts of the time into one date" },
    { advice: "Or sort the rows oldest first" },
  ];
  header.refuse(`${header.show(column)} counts down, so the newest rows seem to come first`, remedies, column);
}

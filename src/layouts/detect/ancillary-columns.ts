import type { Header } from "../header.ts";
import {
  BOUND,
  CALENDAR,
  CALENDAR_WORD,
  COMPANION,
  HORIZON,
  NOTE,
  OUTCOME,
  RESIDUAL,
  ROW_NUMBER,
  SERIES_LIKE,
  UNNAMED,
} from "../names.ts";
import { isCounting, isPatterned, wholeNumbersOf } from "./patterns.ts";

// Columns that stand beside the forecasts without being forecasts, and must not be averaged in. These are the ones
// that numbers alone cannot give away, or whose names spare the user a question. The rest are found in ../checks.

export function isCalendar(header: Header, column: number): boolean {
  if (header.is(column, "text")) return header.table.sample[column].every((text) => CALENDAR_WORD.test(text));
  // Beside dates, a `period` that counts is the half-hour of the day.
  if (header.plain[column] === "period") return isCounting(wholeNumbersOf(header, column) ?? []);
  const largest = CALENDAR.find(([name]) => name.test(header.plain[column]))?.[1];
  if (largest === undefined) return false;
  return wholeNumbersOf(header, column)?.every((value) => value >= 0 && value <= largest) ?? false;
}

/** Why a column is no forecast, where its name and content agree on that. The outcomes have no say in it. */
export function whyNoForecast(header: Header, column: number): string | undefined {
  const plain = header.plain[column];
  if (isCalendar(header, column)) return "part of the calendar";
  if (header.is(column, "text") || (header.is(column, "empty") && NOTE.test(plain))) return "it holds text";
  if (header.is(column, "date")) return "it holds dates";
  if (OUTCOME.includes(plain)) return "another outcome";
  if (RESIDUAL.test(plain)) return "an error, not a forecast";
  if (BOUND.test(plain)) return "a bound, not a forecast";
  const model = COMPANION.exec(header.names[column])?.[1];
  if (model !== undefined && header.has(model)) return "a quantile or parameter, not a point forecast";
  return header.isLettered(column) ? undefined : whyCounter(header, column);
}

/** Row numbers, ids, and horizons that say nothing new. */
function whyCounter(header: Header, column: number): string | undefined {
  const plain = header.plain[column];
  const isRowNumber = UNNAMED.test(header.names[column]) || ROW_NUMBER.test(plain);
  if (!isRowNumber && !HORIZON.test(plain) && !SERIES_LIKE.test(plain)) return undefined;
  if (header.is(column, "mixed")) return plain.length === 1 ? undefined : "an id";
  const numbers = wholeNumbersOf(header, column);
  if (!numbers) return undefined;
  // One letter, or a word such as `region`, may name an expert of counts too. Those are judged by their values.
  const isVague = plain.length === 1 || (SERIES_LIKE.test(plain) && !/(?:^|_)id$/.test(plain));
  if (isVague && !isPatterned(numbers) && !isCounting(numbers)) return undefined;
  if (isRowNumber || plain === "step") return "a row number";
  return HORIZON.test(plain) ? "a horizon" : "an id";
}

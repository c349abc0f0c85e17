import { isCalendar } from "./bystanders.ts";
import type { Header } from "./header.ts";
import { HORIZON, OUTCOME, ROW_NUMBER, SERIES_LIKE, UNNAMED } from "./names.ts";
import { isPatterned, wholeNumbersOf } from "./patterns.ts";

/** An unused column that may tell series apart. */
export interface Label {
  readonly column: number;
  /** It does so whenever it changes, and not only where a time repeats. */
  readonly sure: boolean;
}

/** The label that a column which was left out may be. */
export function asLabel(header: Header, column: number, time: number | undefined): Label | undefined {
  const { sample } = header.table;
  const [values, plain] = [sample[column], header.plain[column]];
  const isRowNumber = UNNAMED.test(header.names[column]) || ROW_NUMBER.test(plain);
  if (values.includes("") || isRowNumber || isCalendar(header, column) || OUTCOME.includes(plain)) return undefined;
  // Bounds and errors are numbers that name nothing.
  const isId = SERIES_LIKE.test(plain);
  const isHorizon = HORIZON.test(plain);
  if (header.is(column, "number") && !((isId || isHorizon) && wholeNumbersOf(header, column))) return undefined;

  const recurs = new Set(values).size <= 0.9 * values.length;
  if (time === undefined)
    return !isHorizon && ((isId && recurs) || isPatterned(values)) ? { column, sure: true } : undefined;
  // The first rows may all be one time's, and then each series comes once.
  return recurs || new Set(sample[time]).size <= 2 ? { column, sure: isId && recurs } : undefined;
}

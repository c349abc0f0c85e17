import type { Header } from "../header.ts";
import { HORIZON, OUTCOME, ROW_NUMBER, SERIES_LIKE, UNNAMED } from "../names.ts";
import { isCalendar } from "./ancillary-columns.ts";
import { loneMeasure } from "./long-columns.ts";
import { groupsOf, isConstant, isPatterned, recurs, wholeNumbersOf } from "./patterns.ts";
import type { Roles } from "./roles.ts";

/** A lone forecast has at most this many columns of codes beside it. */
export const FEW_COLUMNS = 5;
const LONG_SAMPLE = 200;

/** An unused column that may tell series, models or windows apart. */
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

  const comesBack = recurs(header, column);
  if (time === undefined)
    return !isHorizon && ((isId && comesBack) || isPatterned(values)) ? { column, sure: true } : undefined;
  // The first rows may all be one time's, and then each series comes once.
  return comesBack || new Set(sample[time]).size <= 2 ? { column, sure: isId && comesBack } : undefined;
}

/** Would-be experts that hold one whole number for hundreds of rows. Each may be the id of a long first series. */
export function possibleIds({ header, forecasts, time }: Roles, isExpert: (column: number) => boolean): Label[] {
  const { sample } = header.table;
  if (time === undefined || sample[time].length < LONG_SAMPLE) return [];
  const isId = (column: number): boolean =>
    !isExpert(column) && /^[1-9]\d*$/.test(sample[column][0]) && isConstant(header, column);
  return forecasts.filter(({ column }) => isId(column)).map(({ column }) => ({ column, sure: false }));
}

/** The columns that say what a row is a forecast of. */
export function targetColumns({ series, time, timeParts = [], rowKeys = [] }: Roles): (number | undefined)[] {
  return [...series, time, ...timeParts, ...rowKeys];
}

/** How many more of the first rows a column tells apart than the keys do. */
export function separates(roles: Roles, column: number): number {
  const keys = [
    ...targetColumns(roles),
    roles.timing?.column,
    roles.model,
    roles.modelNumber,
    roles.quantile,
    roles.category,
  ];
  return groupsOf(roles.header, [...keys, column]).length - groupsOf(roles.header, keys).length;
}

/** The one column of forecasts in a table without a column of models. Then something else must name its experts. */
export function loneForecast({ header, forecasts, model }: Roles, without?: number): number | undefined {
  const points = forecasts.filter(({ level, column }) => level === undefined && column !== without);
  return model !== undefined || header.oneOfMany || points.length > FEW_COLUMNS
    ? undefined
    : loneMeasure(
        header,
        points.map(({ column }) => column),
      );
}

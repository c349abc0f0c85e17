import { quote, SafehedgeError } from "../base/errors.ts";
import { MOST_EXPERTS } from "../engine/options.ts";
import type { Table } from "../formats/table.ts";
import { whyNoForecast } from "./bystanders.ts";
import type { LayoutOptions } from "./dataset.ts";
import { refuseFalseExperts, refuseHiddenCutoff, refuseLoneHorizon } from "./doubts.ts";
import { Header } from "./header.ts";
import { type ForecastColumn, readSuffixes } from "./intervals.ts";
import { type KeyColumns, keysRepeat, takeKeyColumns } from "./key-columns.ts";
import { asLabel, type Label } from "./labels.ts";
import { type InnerKeys, type LongColumns, takeInnerKeys, takeLongColumns } from "./long-columns.ts";
import { nameTest } from "./named-columns.ts";
import { EXPERT_LIKE, namesOutcomes, UNNAMED, VALUE } from "./names.ts";
import { findTimeParts } from "./time-column.ts";

/** What each column of one table is for. A long table has one column of forecasts. */
export interface Roles extends KeyColumns, InnerKeys, Partial<Omit<LongColumns, "value">> {
  readonly header: Header;
  readonly forecasts: readonly ForecastColumn[];
  readonly labels: readonly Label[];
  /** Columns such as `hour`, finest last, that tell rows apart where the time does not. */
  readonly timeParts?: readonly number[];
}

/** Whether each row is a whole round, rather than one model, level or category of it. */
export function rowIsRound({ model, quantile, category }: Roles): boolean {
  return model === undefined && quantile === undefined && category === undefined;
}

export function assignRoles(table: Table, options: LayoutOptions, oneOfMany: boolean): Roles {
  const header = new Header(table, oneOfMany);
  leaveExcluded(header, options);
  const isListed = nameTest(options.experts);
  const isExpert = (column: number): boolean => isListed(header.names[column]);
  const keys = takeKeyColumns(header, options, isExpert);
  refuseHiddenCutoff(header, keys);
  refuseLoneHorizon(header, keys, isExpert);
  const long = takeLongColumns(header, keys, options);
  const inner = takeInnerKeys(header, keys, long?.value, options);
  const timeParts = keys.time === undefined || keysRepeat(header, keys) ? findTimeParts(header, isExpert) : [];
  const labels = leaveBystanders(header, keys, options, (column) => !long && isExpert(column));
  const roles = { header, ...keys, ...inner, labels, timeParts };

  if (long) return { ...roles, ...long, forecasts: onlyForecast(header, long.value) };
  if (!oneOfMany) return { ...roles, forecasts: chooseForecasts(header, keys, options, false) };

  const numbers = header.free();
  const lone = numbers.length === 1 ? numbers[0] : undefined;
  const actual = keys.actual ?? (lone === undefined || EXPERT_LIKE.test(header.plain[lone]) ? undefined : lone);
  if (actual !== undefined && namesOutcomes(table.name)) {
    for (const column of numbers) if (column !== actual) header.leave(column, "this is the file of outcomes");
    return { ...roles, actual, forecasts: [] };
  }
  // A column such as `forecast` leaves the naming to its file. Prophet puts its components beside `yhat`.
  const generic = header.first(VALUE, (column) => column === lone || header.plain[column] === "yhat");
  if (generic !== undefined) return { ...roles, forecasts: onlyForecast(header, generic) };
  return { ...roles, forecasts: chooseForecasts(header, keys, options, lone !== undefined) };
}

/** Sets aside the columns of --exclude, and in silence those with neither a name nor content. */
export function leaveExcluded(header: Header, { exclude }: Pick<LayoutOptions, "exclude">): void {
  const isExcluded = nameTest(exclude);
  for (const column of header.free()) {
    if (isExcluded(header.names[column])) header.leave(column, "--exclude");
    else if (UNNAMED.test(header.names[column]) && header.is(column, "empty")) header.take(column);
  }
}

/** Leaves out the columns that are no forecasts, and returns those of them that may tell series apart. */
function leaveBystanders(
  header: Header,
  { time }: KeyColumns,
  { series }: LayoutOptions,
  isExpert: (column: number) => boolean,
): Label[] {
  const labels: Label[] = [];
  for (const column of header.free()) {
    const reason = isExpert(column) ? undefined : whyNoForecast(header, column);
    if (reason === undefined) continue;
    header.leave(column, reason);
    const label = asLabel(header, column, time);
    if (label) labels.push(series ? { column, sure: false } : label);
  }
  return labels;
}

/** The one column of forecasts, whose expert is named by each row or by the file. */
function onlyForecast(header: Header, column: number): ForecastColumn[] {
  for (const other of header.free())
    if (other !== column) header.leave(other, `the forecasts are in ${header.show(column)}`);
  return [{ expert: "", column }];
}

/** Refuses experts' columns that have no name, or share one. */
export function checkExpertNames(header: Header, columns: readonly number[]): void {
  const unnamed = columns.find((column) => header.names[column] === "");
  if (unnamed !== undefined)
    header.refuse(`column ${header.show(unnamed)} holds numbers. Name it in the header, or delete it`);
  const names = columns.map((column) => header.names[column]).sort();
  const twin = names.find((name, i) => name === names[i + 1]);
  if (twin !== undefined) header.refuse(`two columns are named ${quote(twin)}. Give each its own name`);
}

/** The columns that remain, as far as the flags want them. `mayBeRenamed` ones may yet take their file's name. */
function chooseForecasts(
  header: Header,
  keys: KeyColumns,
  { experts, exclude }: LayoutOptions,
  mayBeRenamed: boolean,
): ForecastColumn[] {
  const [isListed, isExcluded] = [nameTest(experts), nameTest(exclude)];
  const forecasts: ForecastColumn[] = [];
  for (const forecast of readSuffixes(header.names, header.free())) {
    const { expert, column } = forecast;
    if (isExcluded(expert)) header.leave(column, "--exclude");
    else if (experts && !mayBeRenamed && !isListed(expert)) header.leave(column, "not among --experts");
    else forecasts.push(forecast);
  }
  const points = forecasts.filter(({ level }) => level === undefined).map(({ column }) => column);
  if (points.length > MOST_EXPERTS) {
    throw new SafehedgeError(
      "limit",
      `${header.table.name}: there are more than ${MOST_EXPERTS} experts. Choose some with --experts.`,
    );
  }
  checkExpertNames(header, header.free());
  if (!experts) refuseFalseExperts(header, points, keys);
  return forecasts;
}

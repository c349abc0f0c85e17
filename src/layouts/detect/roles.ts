import type { Table } from "../../formats/table.ts";
import type { LayoutOptions } from "../dataset.ts";
import { Header } from "../header.ts";
import { nameTest } from "../named-columns.ts";
import { UNNAMED } from "../names.ts";
import { askAboutCutoff, askAboutLabels, askAboutModel, askAboutSteps } from "./ambiguous-columns.ts";
import { whyNoForecast } from "./ancillary-columns.ts";
import { EXCLUDED, type ForecastColumns, manyModels, oneModel, oneOfSeveral } from "./forecast-columns.ts";
import { type KeyColumns, keysRepeat, takeKeyColumns } from "./key-columns.ts";
import { asLabel, type Label, possibleIds } from "./labels.ts";
import { takeLevelColumns } from "./level-columns.ts";
import {
  findRowKeys,
  type InnerKeys,
  type LongColumns,
  takeInnerKeys,
  takeLongColumns,
  takeNamedColumns,
} from "./long-columns.ts";
import { findTimeParts } from "./time-column.ts";
import { checkTiming } from "./timing-columns.ts";

/** What each column of one table is for. */
export interface Roles extends KeyColumns, InnerKeys, ForecastColumns, Partial<Omit<LongColumns, "value">> {
  readonly header: Header;
  readonly labels: readonly Label[];
  /** Columns such as `hour`, finest last, that tell rows apart where the time does not. */
  readonly timeParts?: readonly number[];
  /** In a long table without times, the columns that say which lines forecast the same thing. */
  readonly rowKeys?: readonly number[];
}

/** Whether each row is a whole round, rather than one model, level or category of it. */
export function rowIsRound({ model, quantile, category }: Roles): boolean {
  return model === undefined && quantile === undefined && category === undefined;
}

/** `others` are the other tables of the same input. */
export function assignRoles(table: Table, options: LayoutOptions, others: readonly Table[] = []): Roles {
  const header = new Header(table, others.length > 0);
  leaveExcluded(header, options);
  const isListed = nameTest(options.experts, (name) => header.has(name));
  const isExpert = (column: number): boolean => isListed(header.names[column]);
  const named = takeNamedColumns(header, options);
  const keys = takeKeyColumns(header, options, isExpert);
  askAboutCutoff(header, keys);
  const levels = takeLevelColumns(header, isExpert);
  const long = takeLongColumns(header, keys, named, options, levels.length > 0);
  const value = long?.value ?? named.value;
  const inner = takeInnerKeys(header, keys, { ...named, value }, options);
  const timeParts = keys.time === undefined || keysRepeat(header, keys) ? findTimeParts(header, isExpert) : [];
  const unused = header.free().filter((column) => (long || !isExpert(column)) && whyNoForecast(header, column));
  const found = { header, ...keys, ...inner, ...long, timeParts, labels: [], forecasts: [] };
  const rowKeys = keys.time === undefined && !rowIsRound(found) ? findRowKeys(found, unused) : undefined;
  for (const column of rowKeys ?? []) header.take(column);
  const labels = leaveUnused(
    header,
    keys,
    options,
    unused.filter((column) => !rowKeys?.includes(column)),
  );

  const contents =
    long || value !== undefined
      ? oneModel(header, value, levels)
      : ((others.length > 0 ? oneOfSeveral(header, keys, levels, others) : undefined) ??
        manyModels(header, levels, options));
  const roles = { ...found, rowKeys, labels, ...contents };
  if (!options.experts) askAboutSteps(roles);
  askAboutModel(roles, unused);
  askAboutLabels(roles);
  labels.push(...possibleIds(roles, isExpert));
  checkTiming(header, keys, options);
  return roles;
}

/** Sets aside the columns that the user excludes, and in silence those with neither a name nor content. */
export function leaveExcluded(header: Header, { exclude }: Pick<LayoutOptions, "exclude">): void {
  const isExcluded = nameTest(exclude, (name) => header.has(name));
  for (const column of header.free()) {
    if (isExcluded(header.names[column])) header.leave(column, EXCLUDED);
    else if (UNNAMED.test(header.names[column]) && header.is(column, "empty")) header.take(column);
  }
}

/** Leaves out the columns that are no forecasts, and returns those of them that may be keys after all. */
function leaveUnused(
  header: Header,
  { time }: KeyColumns,
  { series }: LayoutOptions,
  columns: readonly number[],
): Label[] {
  return columns.flatMap((column) => {
    header.leave(column, whyNoForecast(header, column) as string);
    header.unused.push(column);
    const label = asLabel(header, column, time);
    return label ? [series ? { column, sure: false } : label] : [];
  });
}

import { quote, SafehedgeError } from "../../base/errors.ts";
import { figure } from "../../base/text.ts";
import { MOST_EXPERTS } from "../../engine/options.ts";
import type { Table } from "../../formats/table.ts";
import type { LayoutOptions } from "../dataset.ts";
import type { Header } from "../header.ts";
import type { ForecastColumn } from "../intervals.ts";
import { nameTest } from "../named-columns.ts";
import { EXPERT_LIKE, namesOutcomes, stemOf, VALUE } from "../names.ts";
import type { KeyColumns } from "./key-columns.ts";
import { isPointOf, type LevelColumn, withMedians } from "./level-columns.ts";

// Which of a table's remaining columns are whose forecasts.

export const EXCLUDED = "excluded";
export const NOT_CHOSEN = "not among the chosen experts";

/** A table's columns of forecasts. The expert of a long table, or of one that its file names, is the empty name. */
export interface ForecastColumns {
  readonly forecasts: readonly ForecastColumn[];
  /** The quantiles are the forecasts, and any points are only their means. */
  readonly byLevel?: boolean;
}

/** The forecasts of a table whose expert is named by each row or by the file. */
export function oneModel(header: Header, point: number | undefined, levels: readonly LevelColumn[]): ForecastColumns {
  const own = levels.filter(({ expert }) => expert === levels[0].expert);
  const where = point === undefined ? "the columns of quantiles" : header.show(point);
  const others = header.free().filter((column) => column !== point);
  header.unused.push(...others);
  for (const other of others) header.leave(other, `the forecasts are in ${where}`);
  for (const { column } of levels.filter((one) => !own.includes(one)))
    header.note(column, `the forecasts are in ${where}`);
  const forecasts = [...(point === undefined ? [] : [{ column: point }]), ...own].map((one) => ({
    ...one,
    expert: "",
  }));
  return { forecasts: withMedians(forecasts), byLevel: own.length > 0 && !own[0].isBound };
}

/** Beside other files, one may hold only the outcomes, or only one model's forecasts. */
export function oneOfSeveral(
  header: Header,
  keys: KeyColumns,
  levels: readonly LevelColumn[],
  others: readonly Table[],
): (ForecastColumns & Pick<KeyColumns, "actual">) | undefined {
  const numbers = header.free();
  const lone = numbers.length === 1 ? numbers[0] : undefined;
  const actual = keys.actual ?? (lone === undefined || EXPERT_LIKE.test(header.plain[lone]) ? undefined : lone);
  // Whatever its name, a file holds forecasts if it has no outcomes, or if others have the same experts.
  const isShared = (column: number): boolean => others.some((other) => other.header.includes(header.names[column]));
  const holdsForecasts = levels.length > 0 || (numbers.length > 1 && numbers.every(isShared));
  if (
    actual !== undefined &&
    namesOutcomes(header.table.name) &&
    !holdsForecasts &&
    !(header.is(actual, "empty") && numbers.some((column) => column !== actual))
  ) {
    for (const column of numbers) if (column !== actual) header.leave(column, "this is the file of outcomes");
    return { actual, forecasts: [] };
  }
  // A column such as `forecast` leaves the naming to its file. Prophet puts its components beside `yhat`.
  const hasOwnLevels = levels.length > 0 && levels.every(({ expert }) => expert === "");
  const generic = header.first(VALUE, (column) => column === lone || header.plain[column] === "yhat" || hasOwnLevels);
  return generic !== undefined || (hasOwnLevels && numbers.length === 0)
    ? oneModel(header, generic, levels)
    : undefined;
}

/** Refuses experts' columns that have no name, or share one. */
export function checkExpertNames(header: Header, columns: readonly number[]): void {
  const unnamed = columns.find((column) => header.names[column] === "");
  if (unnamed !== undefined)
    header.refuse(`column ${header.show(unnamed)} holds numbers`, [{ advice: "Name it in the header, or delete it" }]);
  const sorted = columns.toSorted((a, b) => (header.names[a] < header.names[b] ? -1 : 1));
  const twin = sorted.find((column, i) => header.names[column] === header.names[sorted[i + 1]]);
  if (twin !== undefined)
    header.refuse(`two columns are named ${quote(header.names[twin])}`, [{ advice: "Give each its own name" }], twin);
}

/** The columns that remain, each with its levels, as far as the options want them. */
export function manyModels(
  header: Header,
  levels: readonly LevelColumn[],
  { experts, exclude }: LayoutOptions,
): ForecastColumns {
  const free = header.free();
  const modelled = [...new Set(levels.map(({ expert }) => expert))];
  const unpointed = modelled.filter(
    (expert) => expert === "" || !header.has(expert) || !free.includes(header.called(expert)[0]),
  );
  const points = free.map((column): ForecastColumn => {
    const name = header.names[column];
    return { expert: unpointed.find((expert) => isPointOf(name, expert)) ?? name, column };
  });
  const areMeans = points.every(({ expert }) => unpointed.includes(expert));
  // Levels without a model's name belong to the table's only model. Among several, they are no one's.
  const owner = areMeans ? stemOf(header.table.name) : points.length === 1 ? points[0].expert : undefined;
  const named = [...points, ...levels].flatMap((one): ForecastColumn[] => {
    if (one.expert !== "" || header.names[one.column] === "") return [one];
    if (one.level === undefined) return [{ ...one, expert: owner ?? header.names[one.column] }];
    if (owner === undefined) header.note(one.column, "it is not clear whose quantile or bound it is");
    return owner === undefined ? [] : [{ ...one, expert: owner }];
  });

  const isExact = (name: string): boolean => header.has(name);
  const [isListed, isExcluded] = [nameTest(experts, isExact), nameTest(exclude, isExact)];
  // A file's only expert may yet take the file's name.
  const mayBeRenamed = header.oneOfMany && new Set(named.map(({ expert }) => expert)).size === 1;
  const forecasts = named.filter(({ expert, column }) => {
    const isWanted = !experts || mayBeRenamed || isListed(expert);
    if (isExcluded(expert) || !isWanted) header.note(column, isExcluded(expert) ? EXCLUDED : NOT_CHOSEN);
    return isWanted && !isExcluded(expert);
  });
  if (new Set(forecasts.map(({ expert }) => expert)).size > MOST_EXPERTS) {
    throw new SafehedgeError("limit", {
      place: header.table.name,
      cause: `there are more than ${figure(MOST_EXPERTS)} experts`,
      remedies: [{ advice: "Choose some", choose: { option: "experts" } }],
    });
  }
  checkExpertNames(
    header,
    forecasts.map(({ column }) => column),
  );
  const byLevel = areMeans && levels.length > 0 && levels.every(({ isBound }) => !isBound);
  return { forecasts: withMedians(forecasts.sort((a, b) => a.column - b.column)), byLevel };
}

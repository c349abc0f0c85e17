import { type DateOrder, readDate } from "../../formats/dates.ts";
import type { Header } from "../header.ts";
import type { KeyColumns } from "./key-columns.ts";
import { keyRemedies } from "./key-remedies.ts";
import { FEW_COLUMNS, loneForecast, separates, targetColumns } from "./labels.ts";
import { groupsOf, isConstant, isConstantWithin, recurs, wholeNumbersOf } from "./patterns.ts";
import type { Roles } from "./roles.ts";

// Unused columns whose first rows suggest a role. Ignoring it could give a wrong result, so the user is asked.

/** Asks about unused dates that may be cutoffs, where ignoring them would let forecasts see later outcomes. */
export function askAboutCutoff(header: Header, { series, timing, time }: KeyColumns): void {
  if (timing || time === undefined || !header.is(time, "date")) return;
  const { sample } = header.table;
  const actsAsCutoff = (column: number, order: DateOrder): boolean => {
    const [made, times] = [column, time].map((one) => sample[one].map((text) => readDate(text, order)));
    const somePair = (test: (row: number, other: number) => boolean): boolean =>
      groupsOf(header, series).some((rows) => rows.some((row) => rows.some((other) => test(row, other))));
    return (
      times.every((moment, row) => made[row] < moment) &&
      somePair((row, other) => made[row] !== made[other]) &&
      somePair((row, other) => made[row] < times[other] && times[other] < times[row])
    );
  };
  const hidden = header
    .free()
    .find((column) => header.is(column, "date") && (actsAsCutoff(column, "dmy") || actsAsCutoff(column, "mdy")));
  if (hidden === undefined) return;
  const name = header.names[hidden];
  header.refuse(
    `column ${header.show(hidden)} may say when each forecast was made`,
    [
      { advice: "If so", set: { cutoff: name } },
      { advice: "If not", set: { exclude: [name] } },
    ],
    hidden,
  );
}

/** Asks about a table with one column of forecasts, in which rows that differ in an unused column share their outcome. */
export function askAboutModel(roles: Roles, unused: readonly number[]): void {
  const { header, actual, timeParts = [] } = roles;
  if (actual === undefined || isConstant(header, actual) || roles.forecasts.length > FEW_COLUMNS) return;
  const names = [...unused, ...roles.forecasts.map(({ column }) => column)].filter(
    (column) =>
      (header.is(column, "text", "mixed") || wholeNumbersOf(header, column)) &&
      !timeParts.includes(column) &&
      recurs(header, column),
  );
  const model = names.find((column) => {
    const lone = loneForecast(roles, column);
    if (lone === undefined) return false;
    const byModel = groupsOf(header, [column]);
    const others = names.filter((other) => other !== lone && !isConstantWithin(header, other, byModel));
    const keys = [...targetColumns(roles), ...others];
    const [targets, rows] = [groupsOf(header, keys), header.table.sample[column].length];
    const onceEach = groupsOf(header, [...keys, roles.timing?.column, roles.quantile, column]).length === rows;
    const rounds = groupsOf(header, [...keys, roles.timing?.column, roles.quantile]).length;
    return onceEach && 3 * rounds <= 2 * rows && isConstantWithin(header, actual, targets);
  });
  if (model === undefined) return;
  const name = header.names[model];
  header.refuse(
    `there is one column of forecasts, and rows that differ in ${header.show(model)} share their outcome`,
    [
      { advice: "If that column names the models", set: { model: name } },
      { advice: "Otherwise give each model a column of its own" },
    ],
    model,
  );
}

/** Asks about experts with names such as `h1` and `h2`, which are probably one model's steps ahead. */
export function askAboutSteps({ header, forecasts, timing }: Roles): void {
  const steps = forecasts.flatMap(({ expert, column }) => {
    const [, model, step] = /^(.*[-_ .]|)(?:h|step|horizon|lead|t(?=\+))[-_ .+=]?(\d+)$/is.exec(expert) ?? [];
    return step ? [{ model, step: Number(step), column }] : [];
  });
  const has = (model: string, step: number): boolean => steps.some((one) => one.model === model && one.step === step);
  const first = steps.find(({ model, step }) => step === 1 && has(model, 2));
  if (!first) return;
  const delay = Math.max(...steps.map(({ step }) => step)) - 1;
  const experts = [...new Set(forecasts.map(({ expert }) => expert))];
  header.refuse(
    `${header.show(first.column)} and the columns like it seem to be steps ahead`,
    [
      { advice: "If they forecast different times, give each step a row with its own time" },
      { advice: "If all forecast the outcome in their row", set: { experts, ...(timing ? {} : { delay }) } },
    ],
    first.column,
  );
}

/** Asks about the label that tells apart the most rows with one series and time. */
export function askAboutLabels(roles: Roles): void {
  const { header, labels, time } = roles;
  if (time === undefined) return;
  const ranked = labels
    .map(({ column }) => ({ column, rows: separates(roles, column) }))
    .sort((a, b) => b.rows - a.rows);
  // A few may be the hour that repeats when the clocks go back.
  if (!(20 * ranked[0]?.rows >= header.table.sample[time].length)) return;
  const { column } = ranked[0];
  const areAdjacent = groupsOf(header, [...roles.series, time]).every(
    (rows) => rows[rows.length - 1] - rows[0] < rows.length,
  );
  header.refuse(
    `column ${header.show(column)} tells apart rows that have the same time`,
    keyRemedies(roles, column, areAdjacent && (roles.model ?? roles.quantile ?? roles.category) === undefined),
    column,
  );
}

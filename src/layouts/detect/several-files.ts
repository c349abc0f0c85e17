import type { Table } from "../../formats/table.ts";
import type { LayoutOptions } from "../dataset.ts";
import { listed } from "../header.ts";
import { namesOutcomes, OUTCOME, stemOf } from "../names.ts";
import { fableKeys, fableResponse } from "./fable.ts";
import { assignRoles, type Roles } from "./roles.ts";

/** The roles in several tables, some of which show only beside the others. */
export function assignRolesTogether(tables: readonly Table[], given: LayoutOptions): Roles[] {
  const options = {
    ...given,
    actual: given.actual ?? tables.map(fableResponse).find(Boolean),
    series: given.series ?? tables.map((table) => fableKeys(table, given)).find(Boolean),
  };
  const apart = tables.map((table) =>
    assignRoles(
      table,
      options,
      tables.filter((other) => other !== table),
    ),
  );
  const together = nameByFile(options.partial ? apart : forecastsUnderOutcomesName(apart));
  if (!options.experts && !options.exclude) askAboutMeasurements(together);
  return together;
}

/** Where every file seems to hold only outcomes, as `y` or `sales`, the files' names tell which hold forecasts. */
function forecastsUnderOutcomesName(tables: readonly Roles[]): readonly Roles[] {
  const holdsOutcomes = ({ header, actual }: Roles): boolean =>
    namesOutcomes(header.table.name) || OUTCOME.includes(header.plain[actual ?? -1]);
  if (tables.some(({ forecasts }) => forecasts.length > 0) || !tables.some(holdsOutcomes)) return tables;
  return tables.map((roles) =>
    roles.actual === undefined || holdsOutcomes(roles)
      ? roles
      : { ...roles, actual: undefined, forecasts: [{ expert: "", column: roles.actual }] },
  );
}

/** Words by which the files of one model differ. */
const PERIOD_WORD = /^(?:cv|backtests?|hist|history|past|train|test|val|validation|future|next|forecasts?|fcst)$/i;

/** The words of a file's name and folder, without those for history and future. */
function modelIn(path: string): string {
  const folder = path.split(/[/\\]/).at(-2) ?? "";
  const words = (text: string): string[] => text.split(/[-_ .]+/).filter((word) => word && !PERIOD_WORD.test(word));
  return (words(stemOf(path)).length > 0 ? words(stemOf(path)) : words(folder)).join("_");
}

/** Whether the first rows of these tables are about different times, as a model's history and future are. */
function followEachOther(tables: readonly Roles[]): boolean {
  if (tables.length < 2 || tables.some(({ time }) => time === undefined)) return false;
  const starts = tables.map(({ header, time }) => new Set(header.table.sample[time as number]));
  const hasOutcomes = tables.map(({ header, actual }) => actual !== undefined && !header.is(actual, "empty"));
  const areApart = new Set(starts.flatMap((times) => [...times])).size === starts.reduce((n, { size }) => n + size, 0);
  return areApart && hasOutcomes.includes(false);
}

/** A file's only forecast takes the file's name, if its column's name says nothing or is the same as in another file. */
function nameByFile(tables: readonly Roles[]): Roles[] {
  const nameOf = ({ forecasts, model }: Roles): string | undefined =>
    model === undefined && new Set(forecasts.map(({ expert }) => expert)).size === 1 ? forecasts[0].expert : undefined;
  const names = tables.map(nameOf);
  const paths = tables.map(({ header }) => header.table.name);
  const [stems, models] = [paths.map(stemOf), paths.map(modelIn)];
  return tables.map((roles, i) => {
    const name = names[i];
    if (name === undefined) return roles;
    const namesakes = tables.filter((_, other) => names[other] === name);
    if (name !== "" && (namesakes.length === 1 || followEachOther(namesakes))) return roles;
    const isOneModel = followEachOther(
      tables.filter((_, other) => names[other] === name && models[other] === models[i]),
    );
    const own =
      stems.indexOf(stems[i]) === stems.lastIndexOf(stems[i]) ? stems[i] : paths[i].split(/[/\\]/).slice(-2).join("/");
    const expert = (isOneModel && models[i]) || own;
    return { ...roles, forecasts: roles.forecasts.map((forecast) => ({ ...forecast, expert })) };
  });
}

/** The only file with outcomes may be a history, with other measurements beside them. */
function askAboutMeasurements(tables: readonly Roles[]): void {
  const [history, another] = tables.filter(({ actual }) => actual !== undefined);
  if (!history || another || history.model !== undefined) return;
  const expertsIn = ({ forecasts }: Roles): string[] => forecasts.map(({ expert }) => expert);
  const elsewhere = new Set(tables.filter((roles) => roles !== history).flatMap(expertsIn));
  const beside = [...new Set(expertsIn(history))];
  if (beside.length === 0 || beside.some((expert) => elsewhere.has(expert))) return;
  const hasLongTable = tables.some(({ model }) => model !== undefined);
  const advice = "If they are";
  history.header.refuse(
    `${listed(beside)} beside the outcomes may or may not be forecasts`,
    [
      { advice: "If they are not", set: { exclude: beside } },
      hasLongTable
        ? { advice, choose: { option: "experts" } }
        : { advice, set: { experts: [...elsewhere, ...beside] } },
    ],
    history.forecasts[0].column,
  );
}

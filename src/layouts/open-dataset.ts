import { quote, SafehedgeError } from "../base/errors.ts";
import { openTable } from "../formats/open-table.ts";
import type { Source, Table } from "../formats/table.ts";
import type { Dataset, LayoutOptions } from "./dataset.ts";
import { gatheredDataset, noOutcomes } from "./gather/gathered.ts";
import { listed } from "./header.ts";
import { assignRoles, checkNamedColumns, nameTest, type Roles, stemOf } from "./roles.ts";
import { wideDataset } from "./wide.ts";

/** Reads forecasts and outcomes from one or more tables, in whichever layout they have. */
export async function openDataset(sources: readonly Source[], options: LayoutOptions = {}): Promise<Dataset> {
  const several = sources.length > 1;
  const opened: Table[] = [];
  for (const source of sources)
    opened.push(await openTable(source, { ...options, datesMustBeExact: several || options.partial }));
  checkNamedColumns(opened, options);
  const tables = nameByFile(opened.map((table) => assignRoles(table, options, several)));
  checkContents(tables, options);

  const [only] = tables;
  const isWide =
    !several &&
    only.forecasts.length > 0 &&
    [only.model, only.quantile, only.category].every((column) => column === undefined);
  if (isWide && only.actual === undefined && !options.partial) throw noOutcomes(tables, options);
  const dataset = isWide ? wideDataset(only, options) : await gatheredDataset(tables, options);
  if (!options.partial) checkListed(dataset, opened, options);
  return dataset;
}

/** A file's only forecast takes the file's name, if its column's name says nothing or is the same as in another file. */
function nameByFile(tables: readonly Roles[]): Roles[] {
  const nameOf = ({ forecasts, model }: Roles): string | undefined =>
    model === undefined && new Set(forecasts.map(({ expert }) => expert)).size === 1 ? forecasts[0].expert : undefined;
  const names = tables.map(nameOf);
  const stems = tables.map(({ header }) => stemOf(header.table.name));
  return tables.map((roles, i) => {
    const name = names[i];
    if (name === undefined || (name !== "" && names.indexOf(name) === names.lastIndexOf(name))) return roles;
    const path = roles.header.table.name;
    const expert =
      stems.indexOf(stems[i]) === stems.lastIndexOf(stems[i]) ? stems[i] : path.split(/[/\\]/).slice(-2).join("/");
    return { ...roles, forecasts: roles.forecasts.map((forecast) => ({ ...forecast, expert })) };
  });
}

function checkContents(tables: readonly Roles[], { partial, experts, exclude }: LayoutOptions): void {
  const expertsIn = ({ forecasts }: Roles): string[] => forecasts.map(({ expert }) => expert);
  const someForecasts = tables.some(({ forecasts }) => forecasts.length > 0);
  for (const roles of tables) {
    const { header, forecasts, actual, model } = roles;
    if (
      forecasts.length > 0
        ? forecasts.every(({ level }) => level !== undefined)
        : actual === undefined || !(someForecasts || partial)
    ) {
      const wanted = experts ? `none of ${listed(experts)} is a column` : "no column holds point forecasts";
      header.refuse(`${wanted}. Give one column of numbers for each model. The columns are: ${listed(header.names)}`);
    }
    // The only file with outcomes may be a history with other measurements beside them.
    const others = tables.filter((other) => other !== roles);
    const shared = new Set(others.flatMap(expertsIn));
    const doubtful =
      actual !== undefined && model === undefined && forecasts.length > 0 && others.length > 0 && !experts && !exclude;
    if (
      doubtful &&
      others.every((other) => other.actual === undefined) &&
      !expertsIn(roles).some((expert) => shared.has(expert))
    ) {
      header.refuse(
        `${listed(expertsIn(roles))} beside the outcomes may or may not be forecasts. List the forecasts with --experts, or leave the rest out with --exclude`,
      );
    }
  }
}

/** A misspelled name in --experts or --exclude must not pass in silence. */
function checkListed(dataset: Dataset, tables: readonly Table[], options: LayoutOptions): void {
  const { experts, leftOut } = dataset.describe();
  const isExpert = nameTest(experts);
  const isColumn = nameTest(tables.flatMap(({ header }) => header));
  const wasLeftOut = (name: string): boolean =>
    leftOut.some(({ what }) => what.toLowerCase().includes(name.toLowerCase()));
  const strangers = {
    experts: options.experts?.find((name) => !isExpert(name) && !nameTest(options.exclude)(name)),
    exclude: options.exclude?.find((name) => !isColumn(name) && !wasLeftOut(name)),
  };
  for (const [flag, name] of Object.entries(strangers)) {
    if (name === undefined) continue;
    throw new SafehedgeError(
      "option",
      `${tables[0].name}: there is no column or model ${quote(name)} for --${flag}. Check its spelling. The columns are: ${listed(tables[0].header)}.`,
    );
  }
}

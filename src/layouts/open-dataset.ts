import { openTable } from "../formats/open-table.ts";
import type { Table, TableSource } from "../formats/table.ts";
import type { Dataset, LayoutOptions } from "./dataset.ts";
import { gatheredDataset, noOutcomes } from "./gather/gathered.ts";
import { listed } from "./header.ts";
import { checkListed, checkNamedColumns } from "./named-columns.ts";
import { assignRoles, type Roles, rowIsRound } from "./roles.ts";
import { assignRolesTogether } from "./several-files.ts";
import { wideDataset } from "./wide.ts";

/** Reads forecasts and outcomes from one or more tables, in whichever layout they have. */
export async function openDataset(sources: readonly TableSource[], options: LayoutOptions = {}): Promise<Dataset> {
  const several = sources.length > 1;
  const opened: Table[] = [];
  for (const source of sources)
    opened.push(await openTable(source, { ...options, datesMustBeExact: several || options.partial }));
  checkNamedColumns(opened, options);
  const tables = several ? assignRolesTogether(opened, options) : [assignRoles(opened[0], options, false)];
  checkContents(tables, options);

  const [only] = tables;
  const isWide = !several && only.forecasts.length > 0 && rowIsRound(only);
  if (isWide && only.actual === undefined && !options.partial) throw noOutcomes(tables, options);
  const dataset = isWide ? wideDataset(only, options) : await gatheredDataset(tables, options);
  if (!options.partial) checkListed(dataset, opened, options);
  return dataset;
}

/** Each table must hold point forecasts, or else outcomes for the forecasts of another table or an earlier run. */
function checkContents(tables: readonly Roles[], { partial, experts }: LayoutOptions): void {
  const outcomesServe = partial || tables.some(({ forecasts }) => forecasts.length > 0);
  for (const { header, forecasts, actual } of tables) {
    if (forecasts.some(({ level }) => level === undefined)) continue;
    if (forecasts.length === 0 && actual !== undefined && outcomesServe) continue;
    const cause = experts ? `none of ${listed(experts)} is a column` : "no column holds point forecasts";
    const [passed] = header.leftOut;
    const remedy =
      passed && !experts
        ? `Give one column of numbers for each model, or name any that were passed over with --experts, such as ${passed.what} (${passed.reason})`
        : "Give one column of numbers for each model";
    header.refuse(`${cause}. ${remedy}. The columns are: ${listed(header.names)}`);
  }
}

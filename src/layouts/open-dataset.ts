import type { Remedy } from "../base/errors.ts";
import { openTable } from "../formats/open-table.ts";
import type { Table, TableSource } from "../formats/table.ts";
import { withChecks } from "./checks/checked.ts";
import type { Dataset, LayoutOptions } from "./dataset.ts";
import { assignRoles, type Roles, rowIsRound } from "./detect/roles.ts";
import { assignRolesTogether } from "./detect/several-files.ts";
import { gatheredDataset, noOutcomes } from "./gather/gathered.ts";
import { listed } from "./header.ts";
import { checkListed, checkNamedColumns } from "./named-columns.ts";
import { stepTables } from "./step-columns.ts";
import { withStatedTiming } from "./timing/stated-timing.ts";
import { wideDataset } from "./wide.ts";

/** Reads forecasts and outcomes from one or more tables, in whichever layout they have. */
export async function openDataset(sources: readonly TableSource[], options: LayoutOptions = {}): Promise<Dataset> {
  const several = sources.length > 1;
  const opened: Table[] = [];
  for (const source of sources)
    opened.push(await openTable(source, { ...options, datesMustBeExact: several || options.partial }));
  const tables = (await stepTables(opened, options)) ?? rolesOf(opened, options);
  checkContents(tables, options);

  const [only] = tables;
  const isWide = !several && only.forecasts.length > 0 && rowIsRound(only);
  if (isWide && only.actual === undefined && !options.partial) throw noOutcomes(tables, options);
  const dataset = await (isWide ? wideDataset(only, options) : gatheredDataset(tables, options));
  if (!options.partial) checkListed(dataset.describe(), opened, options);
  return withStatedTiming(withChecks(dataset, tables, options));
}

function rolesOf(tables: readonly Table[], options: LayoutOptions): Roles[] {
  checkNamedColumns(tables, options);
  return tables.length > 1 ? assignRolesTogether(tables, options) : [assignRoles(tables[0], options)];
}

/** Each table must hold forecasts, or else outcomes for the forecasts of another table or an earlier run. */
function checkContents(tables: readonly Roles[], { partial, experts }: LayoutOptions): void {
  const outcomesServe = partial || tables.some(({ forecasts }) => forecasts.length > 0);
  for (const { header, forecasts, actual, byLevel } of tables) {
    if (forecasts.some(({ level }) => level === undefined || byLevel)) continue;
    if (forecasts.length === 0 && actual !== undefined && outcomesServe) continue;
    const cause = experts ? `none of ${listed(experts)} is a column` : "no column holds point forecasts";
    const [passed] = header.leftOut;
    const remedies: Remedy[] = [{ advice: "Give one column of numbers for each model" }];
    if (passed && !experts) {
      const advice = `Or name any that were passed over, such as ${passed.what} (${passed.reason})`;
      remedies.push({ advice, choose: { option: "experts" } });
    }
    header.refuse(`${cause}. The columns are: ${listed(header.names)}`, remedies);
  }
}

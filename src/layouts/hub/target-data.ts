import { quote } from "../../base/errors.ts";
import { openTable } from "../../formats/open-table.ts";
import type { FormatOptions, LeftOut, Source, TableDescription } from "../../formats/table.ts";
import type { Entry } from "./entries.ts";
import { type HubFiles, under } from "./files.ts";
import { type TargetColumns, type TargetFile, TargetTable } from "./target-table.ts";
import { DATE_COLUMNS, type TaskColumns } from "./task-columns.ts";

const TABLE = /\.(?:csv(?:\.gz)?|parquet)$/;
const STANDARD = /^(?:time.series|oracle.output)$/;
const VALUE_COLUMNS = ["observation", "oracle_value", "value"];

/** A set of target data, and the one target that it is about if it has no column to say so. */
export interface TargetSet {
  readonly table: TargetTable;
  readonly target: string | undefined;
}

export interface TargetData {
  /** In order of preference. */
  readonly sets: TargetSet[];
  readonly files: TableDescription[];
  readonly leftOut: LeftOut[];
  readonly notes: string[];
}

/** What the forecasts are about, which the target data must match. */
export interface Wanted {
  readonly columns: TaskColumns;
  readonly dateColumn: string | undefined;
  readonly entries: readonly Entry[];
  /** The targets whose outcomes are numbers with a date. */
  readonly targets: readonly string[];
}

/** The tables in `target-data`, by the file or folder at its top. */
function listSets(files: HubFiles): Map<string, [string, Source][]> {
  const sets = new Map<string, [string, Source][]>();
  for (const [path, source] of under(files, "target-data").filter(([path]) => TABLE.test(path))) {
    const name = path.split("/")[0].replace(TABLE, "");
    sets.set(name, [...(sets.get(name) ?? []), [path, source]]);
  }
  return sets;
}

function partitionsOf(path: string): Map<string, string> {
  const decoded = (text: string): string =>
    text.replace(/%([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return new Map([...path.matchAll(/([^/=]+)=([^/]*)\//g)].map(([, name, value]) => [name, decoded(value)]));
}

/** The roles of a file's columns, or why it cannot be joined to the forecasts. */
function columnsOf(
  { table, partitions }: TargetFile,
  { columns, dateColumn, entries }: Wanted,
): TargetColumns | string {
  const has = (name: string | undefined): boolean =>
    name !== undefined && (table.header.includes(name) || partitions.has(name));
  const value = VALUE_COLUMNS.find((name) => table.header.includes(name));
  const date = [dateColumn, columns.date, ...DATE_COLUMNS, "time"].find(has);
  if (value === undefined) return `it has none of the columns ${VALUE_COLUMNS.join(", ")}`;
  if (date === undefined) return `it has none of the columns ${DATE_COLUMNS.join(", ")}`;
  const matters = (name: string): boolean =>
    name !== columns.target &&
    !name.startsWith("scenario") &&
    new Set(entries.map(({ ids }) => ids.get(name))).size > 1;
  const lacking = columns.series.find((name) => !has(name) && matters(name));
  return lacking === undefined
    ? { value, date, keys: columns.series.filter(has) }
    : `it has no column ${quote(lacking)}`;
}

/** The target that shares the most words with a file's name, as `wk inc flu hosp` does with `hospital-admissions`. */
function targetNamedBy(name: string, targets: readonly string[]): string | undefined {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]{2,}/g) ?? [];
  const spelled = wordsOf(name);
  const scores = targets.map(
    (target) => wordsOf(target).filter((word) => spelled.some((one) => one.startsWith(word))).length,
  );
  const best = Math.max(...scores);
  return best > 0 && scores.indexOf(best) === scores.lastIndexOf(best) ? targets[scores.indexOf(best)] : undefined;
}

/** Reads `time-series` and `oracle-output`, or, in a hub that has neither, whatever other tables it has. */
export async function readTargetData(files: HubFiles, wanted: Wanted, options: FormatOptions): Promise<TargetData> {
  const data: TargetData = { sets: [], files: [], leftOut: [], notes: [] };
  const listed = listSets(files);
  const standard = [...listed.keys()].filter((name) => STANDARD.test(name));
  for (const [name, members] of listed) {
    const leave = (reason: string): number => data.leftOut.push({ what: `target-data/${name}`, reason });
    if (standard.length > 0 && !standard.includes(name)) {
      leave(`${standard.join(" and ")} hold the outcomes`);
      continue;
    }
    const opened: TargetFile[] = [];
    for (const [path, source] of members)
      opened.push({ table: await openTable(source, options), partitions: partitionsOf(path) });
    const columns = columnsOf(opened[0], wanted);
    if (typeof columns === "string") {
      leave(columns);
      continue;
    }
    const unnamed = wanted.columns.target !== undefined && !columns.keys.includes(wanted.columns.target);
    const obvious = wanted.targets.length === 1 && (listed.size === 1 || standard.length > 0);
    const target = !unnamed ? undefined : obvious ? wanted.targets[0] : targetNamedBy(name, wanted.targets);
    if (unnamed && target === undefined) {
      leave(`it does not say which target it is about. Add a column ${quote(wanted.columns.target)}`);
      continue;
    }
    const table = new TargetTable(name, columns);
    for (const file of opened) await table.read(file);
    // Oracle output has one version, whose date only says where it came from.
    table.unversioned = table.versions === 0 || (table.versions === 1 && name.startsWith("oracle"));
    data.sets.push({ table, target });
    data.files.push(...opened.map((file) => file.table.describe()));
    data.notes.push(noteOn(table, target));
  }
  data.sets.sort((a, b) => Number(a.table.unversioned) - Number(b.table.unversioned));
  return data;
}

function noteOn({ name, unversioned }: TargetTable, target: string | undefined): string {
  const about = target === undefined ? "" : `, taken as the outcomes of ${quote(target)},`;
  return unversioned
    ? `target-data/${name}${about} has no earlier versions, so past rounds learn from outcomes as since revised.`
    : `target-data/${name}${about} has versions: each outcome counts as it stood when a round could first use it.`;
}

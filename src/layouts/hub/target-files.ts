import { partitionOf } from "../../formats/folder.ts";
import type { Source } from "../../formats/table.ts";
import { type HubFiles, under } from "./files.ts";
import { dateOf, idOf } from "./ids.ts";

const TABLE = /\.(?:csv(?:\.gz)?|parquet|arrow)$/;
const STANDARD = /^(?:time.series|oracle.output)$/;
const DATE = /\d{4}-\d\d-\d\d/;

/** The hubverse's column for the date on which an outcome's version came out. */
export const VERSION = "as_of";

export interface TargetFile {
  readonly source: Source;
  /** Further columns, from folders on its path such as `as_of=2025-01-11`. A snapshot's date is its `as_of`. */
  readonly partitions: ReadonlyMap<string, string>;
}

/** Files of target data that are one table. */
export interface TargetFiles {
  /** Its path in `target-data`, without partitions and with `DATE` for the dates of snapshots. */
  readonly name: string;
  /** Whether it is `time-series` or `oracle-output`, which the hubverse specifies. */
  readonly standard: boolean;
  readonly files: TargetFile[];
}

/** The tables in `target-data`, nearest the top first. */
export function listTargetFiles(files: HubFiles): TargetFiles[] {
  const tables = new Map<string, TargetFiles>();
  for (const [path, source] of under(files, "target-data").filter(([path]) => TABLE.test(path))) {
    const folders = path.split("/").slice(0, -1);
    const keyed = partitionOf([...folders.filter((folder) => folder.includes("=")), ""].join("/"));
    const partitions = new Map([...keyed].map(([name, id]) => [name, idOf(id ?? "")]));
    const top = path.split("/")[0].replace(TABLE, "");
    const standard = STANDARD.test(top);
    const own =
      partitions.size > 0 ? folders.filter((folder) => !folder.includes("=")).join("/") : path.replace(TABLE, "");
    const [snapshot] = standard ? [] : (DATE.exec(own) ?? []);
    if (snapshot && !Number.isNaN(dateOf(snapshot))) partitions.set(VERSION, snapshot);
    const name = standard ? top : own.replace(DATE, "DATE");
    const table = tables.get(name) ?? { name, standard, files: [] };
    tables.set(name, table);
    table.files.push({ source, partitions });
  }
  return [...tables.values()].sort((a, b) => a.name.split("/").length - b.name.split("/").length);
}

/**
 * A table that is partitioned by round repeats itself in every version, and may have fifty million rows. Each round's
 * newest version is enough, since it is held back until its date.
 */
export function neededFiles(
  files: readonly TargetFile[],
  roundColumn: string | undefined,
  rounds: ReadonlySet<string>,
): TargetFile[] {
  const roundOf = ({ partitions }: TargetFile): string | undefined => partitions.get(roundColumn ?? "");
  const versionOf = ({ partitions }: TargetFile): string => partitions.get(VERSION) ?? "";
  const newest = new Map<string | undefined, string>();
  for (const file of files)
    if (versionOf(file) >= (newest.get(roundOf(file)) ?? "")) newest.set(roundOf(file), versionOf(file));
  return files.filter((file) => {
    const round = roundOf(file);
    return round === undefined || (rounds.has(round) && versionOf(file) === newest.get(round));
  });
}

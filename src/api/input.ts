import { SafehedgeError } from "../base/errors.ts";
import { isList } from "../engine/arguments.ts";
import { type Columns, columnsSource } from "../formats/memory.ts";
import type { TableSource } from "../formats/table.ts";
import type { Dataset } from "../layouts/dataset.ts";
import type { HubOptions } from "../layouts/hub/open-hub.ts";
import type { Submission } from "../layouts/hub/submission.ts";
import { openDataset } from "../layouts/open-dataset.ts";
import type { FolderSource } from "../node/folder-source.ts";
import type { Outputs } from "../node/outputs.ts";
import { isFolder, looksLikeHub } from "../node/paths.ts";
import { FileSource, openSources } from "../node/sources.ts";
import { type CombineOptions, refuseIdle } from "./options.ts";

/** The path of a file or folder (`-` is standard input), a source, or columns in memory. */
export type TableInput = string | TableSource | Columns;

/** One table, several that belong together, or the folder of a hub. */
export type Input = TableInput | readonly TableInput[];

export interface OpenInput {
  readonly dataset: Dataset;
  readonly sources: readonly TableSource[];
  /** For a hub. */
  readonly submission?: Submission;
}

/** No column is a number, so this tells a source from a table with the columns `name` and `position`. */
function isSource(table: object): table is TableSource {
  return typeof (table as TableSource).position === "number" && typeof (table as TableSource).name === "string";
}

/** A job's input. Nothing is read before `open`. */
export class Tables {
  private readonly tables: readonly (string | TableSource)[];
  /** By position. A pipe can be read only once, however often the job is tried. */
  private readonly opened = new Map<number, TableSource>();

  constructor(input: Input) {
    const given: readonly unknown[] = Array.isArray(input) ? input : [input];
    if (given.length === 0) throw notATable();
    this.tables = given.map((table, index) => {
      if (typeof table === "string" && table !== "") return table;
      if (typeof table !== "object" || table === null) throw notATable();
      if (isSource(table)) return table;
      const columns = Object.values(table);
      if (Array.isArray(table) || !columns.some(isList)) throw notATable();
      return columnsSource(table as Columns, given.length > 1 ? `table ${index + 1}` : "the table");
    });
  }

  get names(): string[] {
    return this.tables.map((table) => (typeof table === "string" ? table : table.name));
  }

  /** The files and folders that no output may replace. */
  get paths(): string[] {
    return this.tables.flatMap((table) => (typeof table === "string" ? table : pathsOf(table)));
  }

  /** The bytes of the tables that have been opened. */
  get size(): number {
    const given = this.tables.filter((table) => typeof table !== "string");
    return [...given, ...this.opened.values()].reduce((bytes, { size }) => bytes + size, 0);
  }

  /** `recall` gives further options once the tables are known. A hub has none. */
  async open(
    options: HubOptions & Pick<CombineOptions, "submission">,
    outputs: Outputs,
    recall?: (sources?: readonly TableSource[]) => Promise<HubOptions>,
  ): Promise<OpenInput> {
    const [first] = this.tables;
    if (this.tables.length === 1 && typeof first === "string" && looksLikeHub(first))
      return openHubFolder(first, { ...options, ...(await recall?.()) }, outputs);
    refuseIdle(
      options,
      ["modelId", "minTeams", "round", "submission"],
      "is for hubs, and the input is no hub's folder",
    );
    const sources: TableSource[] = [];
    for (const [index, table] of this.tables.entries()) {
      if (typeof table === "string" && !this.opened.has(index)) this.opened.set(index, await openPath(table));
      const source = this.opened.get(index) ?? (table as TableSource);
      for (const path of pathsOf(source)) outputs.protect(path);
      sources.push(source);
    }
    return { sources, dataset: await openDataset(sources, { ...options, ...(await recall?.(sources)) }) };
  }

  /** Frees the copies of pipes. A caller's own sources stay open. */
  close(): void {
    for (const source of this.opened.values()) if (source instanceof FileSource) source.close();
  }
}

async function openPath(path: string): Promise<TableSource> {
  if (path === "-" || !isFolder(path)) return (await openSources([path]))[0];
  const top = path.replace(/model-output[\\/]*$/, "") || ".";
  if (looksLikeHub(top)) {
    throw new SafehedgeError("input", {
      place: path,
      cause: "a hub is read from its top folder, and by itself",
      remedies: [{ advice: `Give ${top} alone` }],
    });
  }
  return (await import("../node/folder-source.ts")).folderSource(path);
}

function pathsOf(source: TableSource): string[] {
  const files = "files" in source ? (source as FolderSource).files : [source];
  return files.flatMap((file) => (file instanceof FileSource ? file.path : []));
}

function notATable(): SafehedgeError {
  return new SafehedgeError("input", {
    cause: "The input is no table",
    remedies: [{ advice: "Give a path, a source, columns such as { actual: [1, 2], a: [1, 3] }, or a list of those" }],
  });
}

async function openHubFolder(folder: string, options: HubOptions, outputs: Outputs): Promise<OpenInput> {
  const [{ hubFiles }, { openHub }] = await Promise.all([
    import("../node/hub-files.ts"),
    import("../layouts/hub/open-hub.ts"),
  ]);
  const files = await hubFiles(folder);
  const hub = await openHub(files, options);
  // Our own earlier submission is not read, so that it may be written again.
  for (const { path } of files.values()) if (!path.endsWith(hub.submission.name)) outputs.protect(path);
  return { sources: [...files.values()], dataset: hub, submission: hub.submission };
}

import { quote } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import { tidyName } from "./cells.ts";
import { type Block, type Grid, unreadable } from "./grid.ts";
import { openGrid } from "./open-grid.ts";
import type { ColumnType, FormatOptions, GridSource, Source } from "./table.ts";

/** Hive's name for the partition of rows that have no value. */
const NO_VALUE = "__HIVE_DEFAULT_PARTITION__";
/** Folders whose presence means that the files beside them are not simply the table's rows. */
const BOOKKEEPING = new Map([
  ["_delta_log", "it is a Delta table, whose files may include deleted rows"],
  [".hoodie", "it is a Hudi table, whose files may include deleted rows"],
  ["_temporary", "a job is still writing it, or failed to finish"],
]);

/** One file of a table, and the values that its folders give to all of its rows. */
interface Part {
  readonly path: string;
  readonly source: Source;
  readonly partition: ReadonlyMap<string, string | null>;
}

/** Whether a file or folder holds no rows, as `_SUCCESS`, `_metadata` and checksums do. */
function isMarker(name: string): boolean {
  return (/^[._]/.test(name) && !name.includes("=")) || name.endsWith("$folder$");
}

function unescaped(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) =>
    new TextDecoder().decode(Uint8Array.from(escapes.slice(1).split("%"), (hex) => Number.parseInt(hex, 16))),
  );
}

/** Values stay text, so that store `007` is not store 7. Folders without a `key=` make the column `folder`. */
export function partitionOf(path: string): Part["partition"] {
  const folders = path.split("/").slice(0, -1);
  const plain = folders.filter((folder) => !folder.includes("="));
  const partition = new Map<string, string | null>(plain.length > 0 ? [["folder", plain.join("/")]] : []);
  for (const folder of folders) {
    const [, key, value] = /^(.*?)=(.*)$/s.exec(folder) ?? [];
    if (key !== undefined) partition.set(unescaped(key), value === NO_VALUE ? null : unescaped(value));
  }
  return partition;
}

/** A file's name without its counters, dates and random ids. The parts of one table have the same. */
function patternOf(path: string): string {
  const words = (path.split("/").at(-1) as string).toLowerCase().split(/[-_. ]+/);
  const kept = words.filter((word) => !/\d|^[a-f]{4,}$|^(?:snappy|gz|zstd|lz4|brotli)$/.test(word));
  return kept.join();
}

function partsOf(name: string, files: ReadonlyMap<string, Source>): Part[] {
  const paths = [...files.keys()].sort(new Intl.Collator("en", { numeric: true }).compare);
  for (const path of paths) {
    const cause = BOOKKEEPING.get(path.split("/")[0]);
    if (cause) throw unreadable(name, cause, "Save its rows as a plain Parquet folder");
  }
  const parts = paths
    .filter((path) => !path.split("/").some(isMarker))
    .map((path) => ({ path, source: files.get(path) as Source, partition: partitionOf(path) }))
    // Spark leaves an empty file for an empty part of text, but no writer leaves one of Parquet.
    .filter(({ path, source }) => source.size > 0 || path.endsWith(".parquet"));
  if (parts.length === 0) throw unreadable(name, "the folder holds no table", "Name a file, or a folder of parts");
  // Files such as arima.csv and ets.csv are tables to be joined. Stacked, they would pass for one model.
  const isTable = files.has("_SUCCESS") || parts.every(({ path }) => /=.*\//.test(path));
  const odd = parts.find(({ path }) => patternOf(path) !== patternOf(parts[0].path));
  if (isTable || !odd) return parts;
  const cause = `it is a folder, and ${quote(parts[0].path)} and ${quote(odd.path)} do not look like parts of one table`;
  throw unreadable(name, cause, "Name the files themselves");
}

/** Each column's place in a header. A repeated name is told by how often it came before. */
function placesOf(header: readonly string[]): Map<string, number> {
  const places = new Map<string, number>();
  for (const [index, name] of header.entries()) {
    let key = tidyName(name);
    while (places.has(key)) key += "\0";
    places.set(key, index);
  }
  return places;
}

async function openParts(name: string, parts: readonly Part[], options: FormatOptions): Promise<Grid> {
  // A later part may bring a new expert, so only all of them tell the columns.
  const columns = new Map<string, ColumnType | undefined>();
  const formats = new Set<string>();
  const leftOut = new Map<string, Grid["leftOut"][number]>();
  let dotIsDecimal = true;
  for (const { source } of parts) {
    const grid = await openGrid(source, options);
    for (const [key, index] of placesOf(grid.header)) {
      const type = grid.types?.[index];
      // Where parts disagree, the cells decide how the column is written.
      const agrees = !columns.has(key) || JSON.stringify(columns.get(key)) === JSON.stringify(type);
      columns.set(key, agrees ? type : undefined);
    }
    formats.add(grid.format);
    for (const item of grid.leftOut) leftOut.set(item.what, item);
    dotIsDecimal &&= grid.dotIsDecimal;
  }
  for (const { partition } of parts)
    for (const key of partition.keys()) if (!columns.has(key)) columns.set(key, "text");
  const keys = [...columns.keys()];

  async function* blocks(): AsyncIterable<Block> {
    for (const { source, partition } of parts) {
      const grid = await openGrid(source, options);
      const places = placesOf(grid.header);
      for await (const block of grid.blocks()) {
        const column: Block["column"] = (index) => {
          const place = places.get(keys[index]);
          if (place !== undefined) return block.column(place);
          return new Array(block.length).fill(partition.get(keys[index]) ?? null);
        };
        yield { ...block, file: source.name, column };
      }
    }
  }

  if (keys.length === 0) throw unreadable(name, "its parts have no columns", "Save it again");
  return {
    format: `${[...formats].join(" and ")}, a folder of ${counted(parts.length, "part")}`,
    header: keys.map((key) => key.replace(/\0+$/, "")),
    types: [...columns.values()],
    leftOut: [...leftOut.values()],
    dotIsDecimal,
    blocks,
  };
}

/** A folder of parts as one table, as Spark, Arrow and DuckDB write it. `files` are by their path within it. */
export function partsSource(name: string, files: ReadonlyMap<string, Source>): GridSource {
  const parts = partsOf(name, files);
  const total = (measure: "size" | "position"): number => parts.reduce((sum, { source }) => sum + source[measure], 0);
  return {
    name,
    size: total("size"),
    get position() {
      return total("position");
    },
    grid: (options) => openParts(name, parts, options),
  };
}

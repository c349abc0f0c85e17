import { openCsv } from "./csv.ts";
import { type Grid, unreadable } from "./grid.ts";
import { openJson, openJsonLines, startsWithRecord } from "./json.ts";
import { LIMITS } from "./limits.ts";
import type { FormatOptions, Source, TableSource } from "./table.ts";

type Format = NonNullable<FormatOptions["format"]>;

const OPENERS: Record<Format, (source: Source, options: FormatOptions) => Promise<Grid>> = {
  csv: openCsv,
  json: openJson,
  jsonl: openJsonLines,
  parquet: async (source) => (await import("./parquet/reader.ts")).openParquet(source),
  arrow: async (source) => (await import("./arrow/reader.ts")).openArrow(source),
  xlsx: async (source, options) => (await import("./excel/reader.ts")).openExcel(source, options),
};

/** How files start that safehedge does not read, and what to do with them. */
const UNREAD_FORMATS = [
  ["\xd0\xcf\x11\xe0", "an old or password-protected Excel file", "Save it as .xlsx or CSV"],
  ["FEA1", "a Feather file of version 1", "Save it as version 2"],
  ["BZh9", "packed with bzip2", "Unpack it, or pack it with gzip"],
  ["\xfd7zXZ", "packed with xz", "Unpack it, or pack it with gzip"],
  ["\x28\xb5\x2f\xfd", "packed with Zstandard", "Unpack it, or pack it with gzip"],
];

/** A file's first bytes outrank its name. */
async function formatOf(source: Source, encoding: string | undefined): Promise<Format> {
  const signature = String.fromCharCode(...source.head);
  const ending = /\.(\w+)(?:\.gz)?$/.exec(source.name.toLowerCase())?.[1] ?? "";
  if (signature.startsWith("PK\x03\x04")) return "xlsx";
  const [, unread, remedy] = UNREAD_FORMATS.find(([start]) => signature.startsWith(start)) ?? [];
  if (unread) throw unreadable(source.name, `it is ${unread}`, remedy);
  if (signature.startsWith("PAR1\x15") || ending === "parquet") return "parquet";
  // A stream starts with four bytes of ones.
  if (/^ARROW1|^\xff{4}/.test(signature) || /^(?:arrows?|feather)$/.test(ending)) return "arrow";
  if (ending === "xlsx") return "xlsx";
  if (ending === "csv" || ending === "tsv") return "csv";
  let start = "";
  for await (const text of source.text(encoding)) {
    start += text;
    if (text.includes("\n") || start.length > LIMITS.lineCharacters) break;
  }
  if ((ending === "jsonl" || ending === "ndjson") && !/^\s*\[/.test(start)) return "jsonl";
  if (!ending.includes("json") && !/^\s*(?:\{|\[\s*[{\]])/.test(start)) return "csv";
  return startsWithRecord(start) ? "jsonl" : "json";
}

export async function openGrid(source: TableSource, options: FormatOptions): Promise<Grid> {
  if ("grid" in source) return source.grid(options);
  return OPENERS[options.format ?? (await formatOf(source, options.encoding))](source, options);
}

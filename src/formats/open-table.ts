import { detached } from "../base/text.ts";
import { CellReader } from "./cell-reader.ts";
import { textOf, tidyName } from "./cells.ts";
import { openCsv } from "./csv.ts";
import { type Grid, unreadable } from "./grid.ts";
import { openJson, openJsonLines, startsWithRecord } from "./json.ts";
import { kindOf } from "./kinds.ts";
import { LIMITS, pastLimit } from "./limits.ts";
import type { Batch, ColumnKind, FormatOptions, Source, Table, TableDescription } from "./table.ts";

type Format = NonNullable<FormatOptions["format"]>;

const OPENERS: Record<Format, (source: Source, options: FormatOptions) => Promise<Grid>> = {
  csv: openCsv,
  json: openJson,
  jsonl: openJsonLines,
  parquet: async (source) => (await import("./parquet.ts")).openParquet(source),
  xlsx: async (source, options) => (await import("./excel.ts")).openExcel(source, options),
};

/** How files start that safehedge does not read, and what to do with them. */
const UNREAD_FORMATS = [
  ["\xd0\xcf\x11\xe0", "an old or password-protected Excel file. Save it as .xlsx or CSV"],
  ["ARROW", "an Arrow or Feather file. Save it as Parquet"],
  ["BZh9", "packed with bzip2. Unpack it, or pack it with gzip"],
  ["\xfd7zXZ", "packed with xz. Unpack it, or pack it with gzip"],
  ["\x28\xb5\x2f\xfd", "packed with Zstandard. Unpack it, or pack it with gzip"],
];

/** A file's first bytes outrank its name. */
async function formatOf(source: Source, encoding: string | undefined): Promise<Format> {
  const signature = String.fromCharCode(...source.head);
  const ending = /\.(\w+)(?:\.gz)?$/.exec(source.name.toLowerCase())?.[1] ?? "";
  if (signature.startsWith("PK\x03\x04")) return "xlsx";
  const [, unread] = UNREAD_FORMATS.find(([start]) => signature.startsWith(start)) ?? [];
  if (unread) throw unreadable(source.name, `it is ${unread}`);
  if (signature.startsWith("PAR1\x15") || ending === "parquet") return "parquet";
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

/** Opens a table in any format that safehedge reads. */
export async function openTable(source: Source, options: FormatOptions = {}): Promise<Table> {
  const format = options.format ?? (await formatOf(source, options.encoding));
  return new GridTable(source.name, await OPENERS[format](source, options), options);
}

class GridTable implements Table {
  readonly header: readonly string[];
  private readonly reader: CellReader;
  private firstCells: string[][] | undefined;
  private firstKinds: ColumnKind[] | undefined;
  private rows = 0;

  constructor(
    readonly name: string,
    private readonly grid: Grid,
    options: FormatOptions,
  ) {
    if (grid.header.some(({ length }) => length > LIMITS.cellCharacters)) {
      throw pastLimit(name, "a column's name", LIMITS.cellCharacters, "characters", "Shorten it");
    }
    this.header = grid.header.map((column) => detached(tidyName(column)));
    this.reader = new CellReader(name, grid, options);
  }

  get sample(): readonly (readonly string[])[] {
    this.firstCells ??= this.header.map((_, column) => this.grid.first.column(column).map(textOf));
    return this.firstCells;
  }

  get kinds(): readonly ColumnKind[] {
    this.firstKinds ??= this.sample.map(kindOf);
    return this.firstKinds;
  }

  async *batches({ numbers, times }: Parameters<Table["batches"]>[0]): AsyncIterable<Batch> {
    const { decimals, orders } = this.reader;
    let rows = 0;
    for await (const block of this.grid.blocks()) {
      if (!decimals.isSettled(numbers)) await decimals.settle(block, numbers);
      if (!orders.isSettled(times)) await orders.settle(block, times);
      rows += block.length;
      this.rows = Math.max(this.rows, rows);
      yield this.reader.batch(block);
    }
  }

  describe(): TableDescription {
    const { decimals, orders, dated } = this.reader;
    const styles = { decimal: decimals.common, dates: orders.common };
    const words = [
      this.grid.format,
      styles.decimal === "," ? "decimal commas" : "",
      styles.dates ? `${{ dmy: "day", mdy: "month", ymd: "year" }[styles.dates]}-first dates` : "",
    ];
    return {
      name: this.name,
      format: words.filter(Boolean).join(", "),
      rows: this.rows,
      styles,
      dated: [...dated.values()].includes(true),
      leftOut: this.grid.leftOut,
    };
  }
}

import { SafehedgeError } from "../base/errors.ts";
import { spell } from "./cells.ts";
import { CsvWriter } from "./csv-writer.ts";
import type { Cell, OutputFormat, Sink, TableWriter } from "./table.ts";
import { TextRows } from "./text-rows.ts";

/** The format that a file's ending asks for. Any ending that promises no other format gets CSV. */
export function outputFormatOf(path: string): OutputFormat {
  const ending = /\.(\w+)$/.exec(path.toLowerCase())?.[1] ?? "";
  if (ending === "parquet" || ending === "pq") return "parquet";
  if (ending === "arrow" || ending === "feather" || ending === "ipc") return "arrow";
  if (ending === "jsonl" || ending === "ndjson") return "jsonl";
  if (!["json", "xlsx", "xls", "tsv", "gz", "zip", "arrows", "html"].includes(ending)) return "csv";
  throw new SafehedgeError("option", {
    cause: `Cannot write ${path} as .${ending}`,
    remedies: [{ advice: "End its name in .csv, .parquet, .arrow or .jsonl" }],
  });
}

function jsonOf(cell: Cell): string {
  if (typeof cell === "bigint") return String(cell);
  return JSON.stringify(cell instanceof Date ? spell(cell) : cell);
}

function jsonLinesWriter(sink: Sink): TableWriter {
  const rows = new TextRows(jsonOf, "null");
  return {
    write(columns) {
      const keys = columns.map(({ name }, column) => `${column === 0 ? "{" : ","}${JSON.stringify(name)}:`);
      sink(rows.text(columns, [...keys, "}\n"]));
    },
    end: () => [],
  };
}

export async function createWriter(format: OutputFormat, sink: Sink): Promise<TableWriter> {
  if (format === "parquet") return (await import("./parquet/writer.ts")).parquetWriter(sink);
  if (format === "arrow") return (await import("./arrow/writer.ts")).arrowWriter(sink);
  return format === "jsonl" ? jsonLinesWriter(sink) : new CsvWriter(sink);
}

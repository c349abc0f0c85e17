import { SafehedgeError } from "../base/errors.ts";
import { spell } from "./cells.ts";
import { CsvWriter } from "./csv-writer.ts";
import type { Cell, OutputFormat, Sink, TableWriter } from "./table.ts";

/** The format that a file's ending asks for. Any ending that promises no other format gets CSV. */
export function outputFormatOf(path: string): OutputFormat {
  const ending = /\.(\w+)$/.exec(path.toLowerCase())?.[1] ?? "";
  if (ending === "parquet" || ending === "pq") return "parquet";
  if (ending === "jsonl" || ending === "ndjson") return "jsonl";
  if (!["json", "xlsx", "xls", "tsv", "gz", "zip", "feather", "arrow", "html"].includes(ending)) return "csv";
  throw new SafehedgeError("option", `Cannot write ${path} as .${ending}. End its name in .csv, .parquet or .jsonl.`);
}

function jsonOf(cell: Cell): string {
  if (typeof cell === "bigint") return String(cell);
  return JSON.stringify(cell instanceof Date ? spell(cell) : cell);
}

function jsonLinesWriter(sink: Sink): TableWriter {
  return {
    write(columns) {
      const keys = columns.map(({ name }, column) => `${column === 0 ? "{" : ","}${JSON.stringify(name)}:`);
      let text = "";
      for (let row = 0; row < columns[0].values.length; row++) {
        for (let column = 0; column < columns.length; column++)
          text += keys[column] + jsonOf(columns[column].values[row]);
        text += "}\n";
      }
      sink(text);
    },
    end: () => [],
  };
}

export async function createWriter(format: OutputFormat, sink: Sink): Promise<TableWriter> {
  if (format === "parquet") return new (await import("./parquet-writer.ts")).ParquetTableWriter(sink);
  return format === "jsonl" ? jsonLinesWriter(sink) : new CsvWriter(sink);
}

import { ColumnCollector } from "../formats/memory.ts";
import type { Cell, OutputFormat, TableWriter } from "../formats/table.ts";
import { createWriter, outputFormatOf } from "../formats/writers.ts";
import type { Outputs } from "../node/outputs.ts";
import type { Destination } from "./options.ts";
import type { Reporter } from "./report.ts";

/** A table by its columns. Measured numbers come as a `Float64Array`, with NaN for missing. */
export type ResultColumns = Record<string, Float64Array | Cell[]>;

export interface TableDestination {
  /** Starts the table, afresh at each call. */
  open(): Promise<TableWriter>;
  /** What was written, if it was kept in memory. */
  columns(): ResultColumns | undefined;
}

/** Claims the place that an option such as `out` gives a table, if any. */
export function tableDestination(
  outputs: Outputs,
  option: string,
  where: Destination | undefined,
  format?: OutputFormat,
): TableDestination | undefined {
  if (!where) return undefined;
  if (where === true) {
    let collector = new ColumnCollector();
    return {
      async open() {
        collector = new ColumnCollector();
        return collector;
      },
      columns: () => collector.columns(),
    };
  }
  const chosen = format ?? (where === "-" ? "csv" : outputFormatOf(where));
  const draft = outputs.open(where, option);
  return { open: () => createWriter(chosen, draft.begin()), columns: () => undefined };
}

/** Claims the place of a report, if any. The charts' code is slow to load, so only then is it loaded. */
export async function reportDestination(
  outputs: Outputs,
  where: Destination | undefined,
): Promise<Reporter | undefined> {
  if (!where) return undefined;
  const draft = where === true ? undefined : outputs.open(where, "report");
  return new (await import("./report.ts")).Reporter(draft);
}

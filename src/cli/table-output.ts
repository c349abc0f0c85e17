import type { OutputFormat, TableWriter } from "../formats/table.ts";
import { createWriter, outputFormatOf } from "../formats/writers.ts";
import type { Outputs } from "../node/outputs.ts";

/** Claims the file that a flag such as `--out` names, if any. Returns what starts writing it, afresh at each call. */
export function tableOutput(
  outputs: Outputs,
  path: string | undefined,
  flag: string,
  format?: OutputFormat,
): (() => Promise<TableWriter>) | undefined {
  if (path === undefined) return undefined;
  const chosen = format ?? (path === "-" ? "csv" : outputFormatOf(path));
  const output = outputs.open(path, flag);
  return () => createWriter(chosen, output.begin());
}

import type { Outputs } from "../node/outputs.ts";
import type { ReportFile } from "./report-file.ts";

export const REPORT_FLAG = ["--report <file>", "write a report with charts, as one HTML file"] as const;

/** Claims the file that `--report` names, if any. The charts' code is slow to load, so only then is it loaded. */
export async function reportOutput(outputs: Outputs, path: string | undefined): Promise<ReportFile | undefined> {
  if (path === undefined) return undefined;
  const output = outputs.open(path, "--report");
  return new (await import("./report-file.ts")).ReportFile(output);
}

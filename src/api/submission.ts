import { SafehedgeError } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import type { Destinations } from "../jobs/results.ts";
import type { Submission } from "../layouts/hub/submission.ts";
import type { Outputs } from "../node/outputs.ts";
import { type ResultColumns, type TableDestination, tableDestination } from "./destinations.ts";
import type { Destination } from "./options.ts";

export interface SubmissionDestination extends Required<Pick<Destinations, "issued">> {
  /** Call it after the job. Returns what the summary should mention. */
  write(): Promise<string[]>;
  /** What was written, if it was kept in memory. */
  kept(): { name: string; columns: ResultColumns } | undefined;
}

/** Claims the place of a hub's submission, if there is to be one. */
export function submissionDestination(
  outputs: Outputs,
  submission: Submission | undefined,
  where: Destination,
): SubmissionDestination | undefined {
  if (!submission || !where) return undefined;
  const { name, format } = submission;
  if (where !== true && (/\.(?:csv|parquet|arrow)$/i.test(where) || where === "-")) {
    throw new SafehedgeError("option", {
      option: "submission",
      cause: `takes a folder, since the hub sets the file's name: ${name}`,
      remedies: [{ advice: "To write it in this folder", set: { submission: where.replace(/[^\\/]*$/, "") || "." } }],
    });
  }
  const place = where === true || outputs.inFolder(where, name);
  const table = tableDestination(outputs, "submission", place, format) as TableDestination;
  return {
    issued: (rows, issued) => submission.take(rows, issued),
    async write() {
      const writer = await table.open();
      const columns = submission.columns();
      writer.write(columns);
      const size = counted(columns[0].values.length, "row");
      return [...writer.end(), `Submission: ${place === true ? name : place} (${size}).`];
    },
    kept() {
      const columns = table.columns();
      return columns && { name, columns };
    },
  };
}

import * as fs from "node:fs";
import { join } from "node:path";
import { SafehedgeError } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import { createWriter } from "../formats/writers.ts";
import type { Destinations } from "../jobs/results.ts";
import { cannotWrite, type Outputs } from "../node/outputs.ts";
import type { Input } from "./open-input.ts";

export interface SubmissionOutput extends Required<Pick<Destinations, "issued">> {
  /** Call it after the job. Returns what the summary should mention. */
  write(): Promise<string[]>;
}

/** Claims the file of a hub's submission, if there is to be one. */
export function submissionOutput(
  outputs: Outputs,
  { submission }: Input,
  folder: string | false = ".",
): SubmissionOutput | undefined {
  if (!submission || folder === false) return undefined;
  if (/\.(?:csv|parquet)$/i.test(folder) || folder === "-") {
    throw new SafehedgeError(
      "option",
      `--submission takes a folder, since the hub sets the file's name: ${submission.name}.`,
    );
  }
  const path = join(folder, submission.name);
  try {
    fs.mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw cannotWrite(path, error);
  }
  const output = outputs.open(path, "--submission");
  return {
    issued: (rows, issued) => submission.take(rows, issued),
    async write() {
      const writer = await createWriter(submission.format, output.begin());
      const columns = submission.columns();
      writer.write(columns);
      return [...writer.end(), `Submission: ${path} (${counted(columns[0].values.length, "row")}).`];
    },
  };
}

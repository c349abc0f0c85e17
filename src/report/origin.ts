import { counted } from "../base/text.ts";
import { readingLines } from "../jobs/words.ts";
import type { Reading } from "../layouts/dataset.ts";
import { takeWithin } from "./packing.ts";
import type { Report, Terms } from "./report.ts";

const READING_BYTES = 30_000;

/** Where a report came from: its input, how that was read, and the method. */
export function originOf(
  reading: Reading,
  method: string,
  notes: readonly string[],
): Pick<Report, "title" | "reading"> {
  const { files } = reading;
  const first = files[0]?.name.split(/[\\/]/).at(-1) ?? "";
  const lines = readingLines(reading);
  const listed = takeWithin(lines, READING_BYTES);
  if (listed.length < lines.length)
    listed.push(["", `and ${counted(lines.length - listed.length, "more line")} (see --json)`]);
  return {
    title: files.length > 1 ? `${first} and ${counted(files.length - 1, "more file")}` : first,
    reading: [...listed, ["Method", method], ...notes.map((note) => ["Note", note] as const)],
  };
}

/** What the input calls its outcome and its time. */
export function axesOf({ columns, files }: Reading): Pick<Terms, "outcome" | "time" | "dated"> {
  return {
    outcome: columns.actual || "outcome",
    time: columns.time === undefined ? null : columns.time || "time",
    dated: files.some(({ dated }) => dated),
  };
}

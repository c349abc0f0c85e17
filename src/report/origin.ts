import { counted } from "../base/text.ts";
import { readingLines } from "../jobs/words.ts";
import type { Reading } from "../layouts/dataset.ts";
import { takeWithin } from "./packing.ts";
import type { Report, Terms } from "./report.ts";

const READING_BYTES = 30_000;

/** The last part of the path that all files share: one file's name, or a hub's folder. */
function titleOf({ files }: Reading): string {
  const [first = [], ...others] = files.map(({ name }) => name.split(/[\\/]/));
  const parting = first.findIndex((part, depth) => others.some((path) => path[depth] !== part));
  if (parting < 0) return first.at(-1) ?? "";
  const folder = first[parting - 1];
  const count = counted(files.length, "file");
  return folder && !/^\.+$/.test(folder) ? `${count} in ${folder}` : count;
}

/** Where a report came from: its input, how that was read, and the method. */
export function originOf(
  reading: Reading,
  method: string,
  notes: readonly string[],
): Pick<Report, "title" | "reading"> {
  const lines = readingLines(reading);
  const listed = takeWithin(lines, READING_BYTES);
  if (listed.length < lines.length)
    listed.push(["", `and ${counted(lines.length - listed.length, "more line")} in the summary's JSON`]);
  return {
    title: titleOf(reading),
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

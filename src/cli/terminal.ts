import { printable } from "../base/unprintable.ts";
import { isStandardOutput, writeStandard } from "../node/streams.ts";
import { cannotWrite, codeOf } from "../node/write-errors.ts";

/** Users' text within one line. */
export const plain = printable;

/** The one way to a terminal. JSON stays valid and means the same, since the escapes are its own. */
export async function say(stream: "stdout" | "stderr", text: string): Promise<void> {
  try {
    await writeStandard(process[stream], `${text.split("\n").map(printable).join("\n")}\n`);
  } catch (error) {
    // A reader such as `head` may leave early. By now, every file has been written.
    if (codeOf(error) !== "EPIPE") throw cannotWrite(stream === "stdout" ? "standard output" : "standard error", error);
  }
}

/** Prints a result: as JSON if asked, else in words. With data on standard output, it goes to standard error. */
export function print(
  result: unknown,
  words: () => string,
  flags: { json?: boolean; out?: unknown; weights?: unknown; report?: unknown },
): Promise<void> {
  const taken = [flags.out, flags.weights, flags.report].some(isStandardOutput);
  return say(taken ? "stderr" : "stdout", flags.json ? JSON.stringify(result, null, 2) : words());
}

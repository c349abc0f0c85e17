import { availableParallelism } from "node:os";
import { type Command, InvalidArgumentError } from "commander";
import type { Source } from "../formats/table.ts";
import type { Threads } from "../node/threads.ts";

/** One thread reads and writes for all, so more than this many seldom help. */
const USUAL_THREADS = 4;
const MOST_THREADS = 64;

function parseThreads(text: string): number {
  const count = Number(text);
  if (Number.isInteger(count) && count >= 1 && count <= MOST_THREADS) return count;
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MOST_THREADS}.`);
}

export function addThreadsFlag(command: Command): void {
  command
    .optionsGroup("Speed:")
    .option(
      "--threads <number>",
      `threads to use (default: for large inputs, the cores up to ${USUAL_THREADS})`,
      parseThreads,
    );
}

/** Runs a job with threads if they were asked for, or if the input has at least `worthBytes`. */
export async function withThreads<T>(
  asked: number | undefined,
  sources: readonly Source[],
  worthBytes: number,
  job: (threads: Threads | undefined) => Promise<T>,
): Promise<T> {
  const large = sources.reduce((bytes, { size }) => bytes + size, 0) >= worthBytes;
  const count = asked ?? (large ? Math.min(USUAL_THREADS, availableParallelism()) : 1);
  if (count === 1) return job(undefined);
  const threads = new (await import("../node/threads.ts")).Threads(count);
  return job(threads).finally(() => threads.stop());
}

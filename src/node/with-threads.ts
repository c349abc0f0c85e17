import { availableParallelism } from "node:os";
import type { Threads } from "./threads.ts";

/** One thread reads and writes for all, so more than this many seldom help. */
export const USUAL_THREADS = 4;

/** Runs a job with threads if they were asked for, or if the input has at least `worthBytes`. */
export async function withThreads<T>(
  {
    threads: asked,
    method,
    methods,
    inner,
  }: { threads?: number; method?: unknown; methods?: unknown; inner?: unknown },
  sources: readonly { readonly size: number }[],
  worthBytes: number,
  job: (threads: Threads | undefined) => Promise<T>,
): Promise<T> {
  const large = sources.reduce((bytes, { size }) => bytes + size, 0) >= worthBytes;
  const count = asked ?? (large ? Math.min(USUAL_THREADS, availableParallelism()) : 1);
  // A caller's own method cannot be sent to a thread.
  if (count === 1 || [method, methods, inner].flat().some((one) => typeof one === "object")) return job(undefined);
  const threads = new (await import("./threads.ts")).Threads(count);
  return job(threads).finally(() => threads.stop());
}

/** Below this, collecting garbage more often would cost more time than the memory is worth. */
const ROOMY_BYTES = 500 * 2 ** 20;

/** Left alone, the heap grows to several times what is in use, which for very many series is gigabytes. */
export function tightenHeapOnceLarge(): void {
  const timer = setInterval(async () => {
    if (process.memoryUsage.rss() < ROOMY_BYTES) return;
    clearInterval(timer);
    (await import("node:v8")).setFlagsFromString("--heap-growing-percent=15");
  }, 200).unref();
}

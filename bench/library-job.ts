// Times one job of the built library in a process of its own, and prints the best time in seconds.
import type * as Library from "../src/index.ts";
import { bareMlpol, simulate } from "./simulate.ts";

export interface LibraryJob {
  readonly kind: keyof typeof JOBS;
  readonly rounds: number;
  readonly experts: number;
  readonly options: Library.Options;
}

const [address, given] = process.argv.slice(2);
const { backtest, compare, createAllocator, createCombiner } = (await import(address)) as typeof Library;
const { kind, rounds, experts: count, options }: LibraryJob = JSON.parse(given);
const data = simulate(rounds, count);
const { experts, forecasts, actual } = data;
const rowOf = (values: Float64Array, t: number): Float64Array => values.subarray(t * count, (t + 1) * count);
const chance = (value: number): number => 1 / (1 + Math.exp(20 - value));

function widened(width: number, value: (point: number, k: number) => number): Float64Array {
  return new Float64Array(forecasts.length * width).map((_, at) =>
    value(forecasts[Math.floor(at / width)], at % width),
  );
}

function batch(changes: Partial<Library.BacktestData> = {}): () => unknown {
  return () => backtest({ ...data, ...changes }, options);
}

/** Each prepares its input, and returns what is timed. */
const JOBS = {
  bare: () => () => bareMlpol(data),
  points: () => batch(),
  series: () =>
    batch({ series: Array.from(actual, (_, t) => `s${t % 100}`), time: actual.map((_, t) => Math.floor(t / 100)) }),
  events: () => batch({ forecasts: forecasts.map(chance), actual: actual.map((value) => Number(value > 20)) }),
  quantiles: () =>
    batch({ levels: [0.05, 0.25, 0.5, 0.75, 0.95], forecasts: widened(5, (point, k) => point + (k - 2) / 2) }),
  categories: () =>
    batch({
      categories: ["a", "b", "c"],
      forecasts: widened(3, (point, k) => (k === 0 ? chance(point) : (1 - chance(point)) / 2)),
      actual: actual.map((value, t) => (value > 20 ? 0 : 1 + (t % 2))),
    }),
  live: () => () => {
    const combiner = createCombiner({ experts, ...options });
    for (let t = 0; t < rounds; t++) combiner.observe(combiner.predict(rowOf(forecasts, t)).id, actual[t]);
  },
  allocate: () => {
    const gains = forecasts.map(chance);
    return () => {
      const allocator = createAllocator({ experts, ...options, rounds });
      for (let t = 0; t < rounds; t++) allocator.observe(rowOf(gains, t));
    };
  },
  compare: () => () => compare(data),
} satisfies Record<string, () => () => unknown>;

const job = JOBS[kind]();
let quickest = Infinity;
for (const started = performance.now(); performance.now() - started < 400; ) {
  const before = performance.now();
  job();
  quickest = Math.min(quickest, performance.now() - before);
}
console.log(quickest / 1000);

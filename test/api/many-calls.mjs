// Calls the built jobs many times in a process of its own, and prints what that process holds before and after.
import { existsSync, readdirSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import v8 from "node:v8";

const { combine, compare, status } = await import(process.argv[2]);
const QUICK = { delay: 0, method: "mlpol" };
const day = (series) => ({ series: [series], time: [1], actual: [1], a: [1], b: [3] });
const stop = { progress: () => Promise.reject(new RangeError("stop")) };

/** Each kind of call, with the code or name of the error that it must end in. */
const CALLS = [
  [() => combine("in.csv", { ...QUICK, weights: true })],
  [(i) => combine("in.csv.gz", { ...QUICK, out: `out-${i % 3}.parquet` })],
  [(i) => combine(day(`s${i}`), { ...QUICK, state: "state", out: "daily.csv" })],
  [() => compare("in.csv", { delay: 0, methods: ["mlpol"], oracles: false })],
  [() => status("none"), "state"],
  [() => combine(["in.csv", "none.csv"], { out: "never.csv" }), "input"],
  [() => combine("bad.csv", { ...QUICK, out: "never.csv", state: "never" }), "input"],
  [() => combine("bad.csv", { actual: "none", out: "/dev/null" }), "option"],
  [() => combine("/dev/null"), "input"],
  [() => combine("long.csv", { ...QUICK, out: "never.csv" }, stop), "RangeError"],
];
const SLOW_CALLS = [
  [() => combine("in.csv", { ...QUICK, report: true })],
  [() => compare("in.csv", { delay: 0, methods: ["mlpol", "ew"], oracles: false, threads: 2 })],
];

let count = 0;
async function call([job, expected]) {
  const error = await job(count++).then(
    () => undefined,
    (error) => error,
  );
  if ((error?.code ?? error?.name) !== expected) throw error ?? new Error(`${job} was not refused`);
}

async function held() {
  // Streams close their files a moment after they end.
  await pause(200);
  const emitters = [process, process.stdout, process.stderr];
  const listed = (folder) => (existsSync(folder) ? readdirSync(folder).length : 0);
  return {
    listeners: emitters.map((one) => one.eventNames().map((name) => `${String(name)} ${one.listenerCount(name)}`)),
    resources: process.getActiveResourcesInfo().sort(),
    descriptors: listed("/proc/self/fd"),
    threads: listed("/proc/self/task"),
    flags: v8.cachedDataVersionTag(),
  };
}

// Node itself opens a few things at their first use.
await (await import("node:fs/promises")).readFile("in.csv");
await new (await import("node:worker_threads")).Worker("", { eval: true }).terminate();
await held();
const before = await held();
for (const one of [...CALLS, ...SLOW_CALLS]) await call(one);
await Promise.all([...SLOW_CALLS, ...Array(25).fill(CALLS).flat()].map(call));
const series = (await status("state")).summary.series.length;
console.log(JSON.stringify({ before, after: await held(), series }));

import { spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { methods, type Options } from "../src/index.ts";
import { suits } from "../src/methods/build.ts";
import type { LibraryJob } from "./library-job.ts";
import { type Case, compiled, type Suite, timeNode } from "./measure.ts";

const SCRIPT = compiled("library-job.ts");
const ROUNDS = [1000, 100_000, 1_000_000];

function job(
  name: string,
  kind: LibraryJob["kind"],
  options: Options = {},
  shape = (size: number) => ({ rounds: size, experts: 10 }),
): Case {
  return {
    name,
    run(size) {
      const given: LibraryJob = { kind, options, ...shape(size) };
      const { stdout, megabytes } = timeNode([SCRIPT, pathToFileURL("dist/lib/index.js").href, JSON.stringify(given)]);
      return { seconds: Number(stdout), megabytes };
    },
  };
}

/** river's EWARegressor, if `python3` has river. */
function river(): Case[] {
  if (spawnSync("python3", ["-c", "import river"]).status !== 0) return [];
  const run: Case["run"] = (size) => ({
    seconds: Number(spawnSync("python3", ["bench/river_peer.py", String(size)]).stdout),
  });
  return [{ name: "river's EWARegressor (Python)", run }];
}

const names = (shape: "point" | "gains"): string[] =>
  methods.filter((method) => suits(method, shape) && method.name !== "frontier").map(({ name }) => name);
const bare = job("bare MLpol loop", "bare");
const wide = (experts: number): { rounds: number; experts: number } => ({ rounds: 2_000_000 / experts, experts });

export const librarySuites: Suite[] = [
  {
    name: "methods",
    title: "backtest, 10 experts, by rounds",
    sizes: ROUNDS,
    cases: [
      bare,
      job("mlpol, no net", "points", { method: "mlpol", net: false }),
      ...names("point").map((method) => job(method, "points", { method })),
    ],
  },
  {
    name: "experts",
    title: "backtest of 2 million forecasts, by experts",
    sizes: [10, 100, 1000, 10_000],
    cases: [
      job(bare.name, "bare", {}, wide),
      job("mlpol, no net", "points", { method: "mlpol", net: false }, wide),
      job("mlpol", "points", { method: "mlpol" }, wide),
      job("auto", "points", {}, wide),
    ],
  },
  {
    name: "losses",
    title: "auto, 10 experts, by rounds",
    sizes: ROUNDS,
    cases: [
      bare,
      ...(["square", "absolute", "percentage", "pinball"] as const).map((loss) => job(loss, "points", { loss })),
      ...(["log", "brier"] as const).map((loss) => job(`${loss}, events`, "events", { loss })),
      job("log, 3 categories", "categories"),
      job("pinball, 5 quantiles", "quantiles"),
      job("blocks of 24", "points", { block: 24 }),
      job("100 series", "series", { pool: true }),
      job("100 series, not pooled", "series", { pool: false }),
    ],
  },
  {
    name: "live",
    title: "one round at a time, 10 experts, by rounds",
    sizes: ROUNDS,
    cases: [
      bare,
      job("combiner, auto", "live"),
      job("combiner, ew", "live", { method: "ew" }),
      ...river(),
      ...names("gains").map((method) => job(`allocator, ${method}`, "allocate", { method })),
    ],
  },
  {
    name: "compare",
    title: "compare in the library, 10 experts, by rounds",
    sizes: [1000, 10_000, 100_000],
    cases: [job("auto alone", "points"), job("compare", "compare")],
  },
];

import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { inputFile, type Panel } from "./inputs.ts";
import { best, type Case, CLI, compiled, FOLDER, type Suite, timeNode } from "./measure.ts";

const EXAMPLE = resolve("examples/seattle.csv");
const PARSE_ONLY = compiled("parse-only.ts");
const ROWS = [1000, 100_000, 1_000_000];

function node(name: string, argsOf: (size: number) => Promise<string[]> | string[]): Case {
  return {
    name,
    async run(size) {
      const args = await argsOf(size);
      return best(() => timeNode(args));
    },
  };
}

function command(name: string, line: string, panel: Partial<Panel> = {}, ending = "csv"): Case {
  return node(name, async (rounds) => [CLI, ...line.split(" "), await inputFile({ rounds, ...panel }, ending)]);
}

const parseOnly = node("papaparse alone, wide CSV", async (rounds) => [PARSE_ONLY, await inputFile({ rounds })]);
const COMBINE = "combine --out out.csv";

const standardInput: Case = {
  name: "CSV on standard input",
  async run(rounds) {
    const input = readFileSync(await inputFile({ rounds }));
    return best(() => timeNode([CLI, ...COMBINE.split(" "), "-"], input));
  },
};

/** One day's rows for series that have a full window of history, perhaps with a revision of the outcomes of ten days ago. */
function dailyStep(isRevised: boolean): Case {
  return {
    name: `combine --state, one day${isRevised ? ", with a revision in each series" : ""}`,
    async run(series) {
      const [before, state, today] = [`before-${series}`, "state", "today.csv"].map((name) => join(FOLDER, name));
      const history = await inputFile({ rounds: 70 * series, series });
      if (!existsSync(before)) timeNode([CLI, "combine", history, "--state", before]);
      const earlier = readFileSync(history, "utf8")
        .split("\n")
        .slice(1 + 60 * series, 1 + 61 * series);
      const revised = earlier.map((line) => line.split(",").map((cell, i) => (i === 2 ? Number(cell) + 0.5 : cell)));
      const rows = readFileSync(await inputFile({ rounds: series, series, from: 70 }), "utf8");
      writeFileSync(today, rows + (isRevised ? revised.join("\n") : ""));
      return best(() => {
        copyFileSync(before, state);
        return timeNode([CLI, ...COMBINE.split(" "), today, "--state", state]);
      });
    },
  };
}

function season(): string {
  const folder = join(FOLDER, "hub");
  if (!existsSync(folder)) timeNode([resolve("examples/make-hub.mjs"), folder, "season"]);
  return folder;
}

/** Removes each input once it is timed, since together they would take several gigabytes. */
function atScale(series: number, ending: string): Case {
  return {
    name: `${series > 1 ? "100 rows per series" : "one series"}, ${ending}`,
    async run(rounds) {
      const file = await inputFile({ rounds, series: series > 1 ? rounds / 100 : 1 }, ending);
      const measure = timeNode([CLI, ...COMBINE.split(" "), file]);
      rmSync(file);
      return measure;
    },
  };
}

export const commandSuites: Suite[] = [
  {
    name: "start",
    title: "start-up",
    sizes: [1],
    cases: [
      node("empty Node process", () => ["-e", ""]),
      node("--help", () => [CLI, "--help"]),
      node("combine, the example", () => [CLI, "combine", EXAMPLE]),
      node("paper", () => [CLI, "paper"]),
    ],
  },
  {
    name: "formats",
    title: "combine from a file to CSV, 10 experts, by rows",
    sizes: ROWS,
    cases: [
      parseOnly,
      command("CSV", COMBINE),
      standardInput,
      ...Object.entries({ gzip: "csv.gz", "decimal commas": "de.csv", Parquet: "parquet", "JSON Lines": "jsonl" }).map(
        ([name, ending]) => command(name, COMBINE, {}, ending),
      ),
      ...["parquet", "jsonl"].map((ending) => command(`CSV to ${ending}`, `combine --out out.${ending}`)),
      command("CSV, with --weights", `${COMBINE} --weights weights.csv`),
      command("CSV, with --report", `${COMBINE} --report report.html`),
    ],
  },
  {
    name: "whole",
    title: "jobs that hold their input whole, 10 experts, by rows",
    sizes: [1000, 10_000, 100_000],
    cases: [
      parseOnly,
      command("JSON", COMBINE, {}, "json"),
      command("Excel", COMBINE, {}, "xlsx"),
      command("compare", "compare"),
      command("compare, one thread", "compare --threads 1"),
    ],
  },
  {
    name: "layouts",
    title: "combine from CSV, 100 series, 10 experts, by rounds",
    sizes: ROWS,
    cases: [
      parseOnly,
      ...(["wide", "reversed", "long", "intervals", "quantiles"] as const).map((layout) =>
        command(layout, COMBINE, { series: 100, layout }),
      ),
      node("outcomes in their own file", async (rounds) => [
        CLI,
        ...COMBINE.split(" "),
        ...(await Promise.all(
          (["forecasts", "outcomes"] as const).map((layout) => inputFile({ rounds, series: 100, layout })),
        )),
      ]),
      command("not pooled", `${COMBINE} --no-pool`, { series: 100 }),
    ],
  },
  {
    name: "gains",
    title: "allocate and attack, by rounds",
    sizes: ROWS,
    cases: [
      parseOnly,
      command("allocate, 10 experts", "allocate --weights out.csv", { layout: "gains" }),
      node("attack, 2 experts", (rounds) => [CLI, "attack", "--rounds", String(rounds)]),
    ],
  },
  {
    name: "daily",
    title: "a daily step, 10 experts, by series",
    sizes: [100, 1000, 10_000],
    cases: [
      node("a backtest of the 70 days before", async (series) => [
        CLI,
        ...COMBINE.split(" "),
        await inputFile({ rounds: 70 * series, series }),
      ]),
      dailyStep(false),
      dailyStep(true),
      node("status", (series) => [CLI, "status", `before-${series}`]),
    ],
  },
  {
    name: "hub",
    title: "a hub of 50 teams, 53 places, 4 horizons and 23 levels, by rounds",
    sizes: [30],
    cases: [
      node("papaparse alone, streaming", () => [PARSE_ONLY, season()]),
      node("papaparse alone, each file whole", () => [PARSE_ONLY, season(), "whole"]),
      node("combine", () => [CLI, "combine", season()]),
    ],
  },
  {
    name: "scale",
    title: "combine to CSV, 10 experts, by rows",
    sizes: [1_000_000, 10_000_000],
    cases: [atScale(2, "csv"), atScale(2, "parquet"), atScale(1, "csv"), atScale(1, "parquet")],
  },
];

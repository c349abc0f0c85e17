import { readFileSync, symlinkSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { backtest } from "../../src/index.ts";
import { workspace } from "../support/command.ts";
import { simulate } from "../support/simulate.ts";
import { csv } from "../support/tables.ts";

const example = readFileSync("examples/seattle.csv", "utf8");
const SMALL = "time,actual,a,b\n1,1,1,3\n2,1,1,3\n3,,1,3\n";

test("with no flags it says what it read, how it did, and what comes next", () => {
  const text = workspace({ "in.csv": example }).ok("combine in.csv");
  for (const words of [
    /Outcome +actual/,
    /less square loss than the average/,
    /last_week/,
    /Worst trail: 0\.\d+ bad rounds, of 1 allowed/,
    /Next forecast for 2016-01-01/,
  ]) {
    expect(text).toMatch(words);
  }
});

test("its outputs are the library's, and the weights reproduce each forecast", () => {
  const data = simulate({ asleep: 0.1, unknown: 0.05 });
  const job = workspace({
    "in.csv": csv([["actual", ...data.experts], ...data.forecasts.map((said, t) => [data.actual[t], ...said])]),
  });
  job.ok(
    "combine in.csv --block 3 --delay 1 --baseline e0=0.7,e1=0.3 --budget 2 --out out.jsonl --weights weights.jsonl",
  );
  const [out, weights] = ["out.jsonl", "weights.jsonl"].map((name) =>
    job
      .read(name)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
  const { combined } = backtest(
    { ...data, series: data.actual.map(() => "") },
    { block: 3, delay: 1, baseline: { e0: 0.7, e1: 0.3 }, budget: 2 },
  );
  expect(out.map((row) => row.combined)).toEqual([...combined]);
  weights.forEach((row, t) => {
    const rebuilt = data.experts.reduce(
      (sum, name, i) => sum + (row[name] === null ? 0 : row[name] * data.forecasts[t][i]),
      row.offset ?? 0,
    );
    expect(rebuilt).toBeCloseTo(combined[t], 8);
  });
});

test("it reads gzip, standard input and its own Parquet, and can write data to standard output", () => {
  const job = workspace({
    "in.csv": SMALL,
    "in.csv.gz": gzipSync(SMALL),
    "utf16.txt": Buffer.from(`\ufeff${SMALL}`, "utf16le"),
  });
  const out = job.ok("combine in.csv --out -");
  expect(out).toMatch(/^time,actual,combined,baseline\n1,1,2,2\n/);
  expect([
    job.ok("combine in.csv.gz --out -"),
    job.ok("combine utf16.txt --out -"),
    job.ok("combine - --out -", { input: gzipSync(SMALL) }),
  ]).toEqual([out, out, out]);
  job.ok("combine in.csv --out out.parquet");
  expect(JSON.parse(job.ok("combine out.parquet --json")).reading.experts).toEqual(["combined", "baseline"]);
});

test.each([
  ["no such file", {}, "combine none.csv", /none.csv: there is no such file/],
  [
    "no such column",
    {},
    "combine in.csv --actual sales",
    /--actual names "sales", but there is no such column.*"time"/,
  ],
  ["no such expert", {}, "combine in.csv --baseline c", /--baseline names "c"/],
  ["no outcome", { "in.csv": "a,b\n1,2\n" }, "combine in.csv", /--actual/],
  ["text in a number", { "in.csv": `${SMALL}4,1,x1,3\n` }, "combine in.csv", /in.csv, row 5, column "a": "x1"/],
  ["a ragged row", { "in.csv": `${SMALL}4,1\n` }, "combine in.csv", /row 5: it has 2 cells/],
  ["an empty file", { "in.csv": "" }, "combine in.csv", /it is empty/],
  ["cut gzip", { "in.gz": gzipSync(example).subarray(0, 5000) }, "combine in.gz", /cut short/],
  ["a wrong flag", {}, "combine in.csv --budgte 2", /unknown option.*--budget/],
  ["a wrong value", {}, "combine in.csv --block 0", /--block must be a whole number/],
  ["a wrong encoding", {}, "combine in.csv --encoding klingon", /no encoding/],
  ["a dry run without a state", {}, "combine in.csv --dry-run", /--dry-run is for runs with a state/],
  ["an output in no folder", {}, "combine in.csv --weights no/w.csv", /folder does not exist/],
  ["an output over the input", {}, "combine in.csv --weights ./in.csv", /would overwrite an input/],
  ["a state over the input", {}, "combine in.csv --state in.csv", /would overwrite an input/],
  ["two outputs in one file", {}, "combine in.csv --weights out.csv", /--weights would overwrite another output/],
])("%s exits 2 with one message, and leaves every file as it was", (_, files, line, message) => {
  const job = workspace({ "in.csv": SMALL, "out.csv": "earlier", ...files });
  const before = job.list().map((name) => [name, job.read(name)]);
  expect(job.refused(`${line} --out out.csv`)).toMatch(message);
  expect(job.list().map((name) => [name, job.read(name)])).toEqual(before);
});

test("an input is not overwritten through a link", () => {
  const job = workspace({ "in.csv": SMALL });
  symlinkSync(job.path("in.csv"), job.path("link.csv"));
  expect(job.refused("combine in.csv --out link.csv")).toContain("would overwrite an input");
});

test("names stay text on a terminal, in JSON and in a state", () => {
  const job = workspace({ "in.csv": SMALL.replace("a,b", "__proto__,\x1b[2Jb") });
  expect(job.ok("combine in.csv --state state")).not.toContain("\x1b");
  expect(Object.keys(JSON.parse(job.ok("status state --json")).series[0].weights).sort()).toEqual([
    "\x1b[2Jb",
    "__proto__",
  ]);
});

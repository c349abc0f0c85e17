import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { simulatedHub, writeHub } from "../../examples/make-hub.mjs";
import { combine, compare, SafehedgeError, status } from "../../src/api/index.ts";
import { fileSource } from "../../src/node/sources.ts";
import { blobSource } from "../../src/readers.ts";
import { workspace } from "../support/command.ts";
import { simulate } from "../support/simulate.ts";
import { csv } from "../support/tables.ts";

const { forecasts, actual } = simulate({ rounds: 60, experts: 2 });
const rows = forecasts.map((said, time) => [time, actual[time], ...said]);
const HEADER = ["time", "actual", "a", "b"];
const TEXT = csv([HEADER, ...rows]);
const columnsOf = (some: number[][]) => Object.fromEntries(HEADER.map((name, i) => [name, some.map((row) => row[i])]));
const TIMED = { delay: 0 };

const refusalOf = (job: Promise<unknown>): Promise<SafehedgeError> =>
  job.then(
    () => expect.unreachable(),
    (error) => {
      expect(error).toBeInstanceOf(SafehedgeError);
      return error;
    },
  );

test("a path, a source, columns and the command line give the same numbers", async () => {
  const job = workspace({ "in.csv": TEXT, "in.csv.gz": gzipSync(TEXT) });
  const printed = JSON.parse(job.ok("combine in.csv --delay 0 --budget 2 --json --out out.jsonl"));
  const written = job.read("out.jsonl").trim().split("\n");
  const inputs = [job.path("in.csv"), [job.path("in.csv.gz")], await blobSource(new Blob([TEXT])), columnsOf(rows)];
  for (const input of inputs) {
    const { summary, forecasts } = await combine(input, { ...TIMED, budget: 2 });
    expect([...forecasts.combined]).toEqual(written.map((line) => JSON.parse(line).combined));
    expect([summary.loss, summary.settings]).toEqual([printed.loss, printed.settings]);
  }
  expect(job.list()).toEqual(["in.csv", "in.csv.gz", "out.jsonl"]);
});

test("each result goes to a file, to memory or nowhere", async () => {
  const job = workspace();
  const kept = await combine(columnsOf(rows), { ...TIMED, out: false, weights: true, report: true });
  expect(kept.forecasts).toBeUndefined();
  expect(kept.weights.a).toHaveLength(rows.length);
  expect(kept.report).toMatch(/^<!doctype html>.*safehedge combine 'the table' --delay 0</s);
  const [out, weights, report] = ["o.csv", "w.csv", "r.html"].map(job.path);
  const { summary: _, ...rest } = await combine(columnsOf(rows), { ...TIMED, out, weights, report });
  expect(Object.values(rest).filter(Boolean)).toEqual([]);
  expect(job.read("w.csv").split("\n")[9].split(",")[1]).toBe(String(kept.weights.a[8]));
  expect(job.list()).toEqual(["o.csv", "r.html", "w.csv"]);
});

test("a daily job on columns equals one backtest, and a rerun leaves its file", async () => {
  const job = workspace();
  const [state, out] = [job.path("state"), job.path("out.csv")];
  const first = await combine(columnsOf(rows.slice(0, 40)), { ...TIMED, state });
  const rehearsed = await combine(columnsOf(rows.slice(40)), { ...TIMED, state, dryRun: true });
  const whole = await combine(columnsOf(rows), TIMED);
  expect([...first.forecasts.combined, ...rehearsed.forecasts.combined]).toEqual([...whole.forecasts.combined]);
  expect((await status(state)).summary.series[0].scored).toBe(40);
  await combine(columnsOf(rows.slice(40)), { ...TIMED, state, out });
  const again = await combine(columnsOf(rows.slice(40)), { ...TIMED, state, out });
  expect(again.summary.notes.join()).toContain("stays as the last run wrote it");
  expect((await status(state)).summary.series[0].scored).toBe(60);
});

test("a hub's submission stays in memory unless it is given a folder", async () => {
  const job = workspace();
  writeHub(job.path("hub"), simulatedHub({ rounds: 3 }));
  const before = readdirSync(".");
  const { submission } = await combine(job.path("hub"));
  expect(readdirSync(".")).toEqual(before);
  await combine(job.path("hub"), { submission: job.path("ours/new") });
  const lines = job.read(`ours/new/${submission.name}`).trim().split("\n");
  expect(lines.slice(1).map((line) => Number(line.split(",").at(-1)))).toEqual([...submission.columns.value]);
  await refusalOf(combine(job.path("hub"), { submission: job.path("never/made"), baseline: "nobody" }));
  expect(job.list()).toEqual(["hub", "ours"]);
});

test("a folder that is no hub is one table, whose parts no output may replace", async () => {
  const job = workspace({
    "part-0.csv": csv([HEADER, ...rows.slice(0, 9)]),
    "part-1.csv": csv([HEADER, ...rows.slice(9)]),
  });
  const [parts, whole] = [await combine(job.folder, TIMED), await combine(columnsOf(rows), TIMED)];
  expect(parts.forecasts.combined).toEqual(whole.forecasts.combined);
  expect((await refusalOf(combine(job.folder, { out: job.path("part-1.csv") }))).message).toContain(
    "overwrite an input",
  );
});

test("compare ranks the methods that it is given, and draws them", async () => {
  const options = { ...TIMED, methods: ["average", "mlpol"], oracles: false, report: true };
  const { summary, report } = await compare(columnsOf(rows), options);
  expect(summary.entries.map(({ name }) => name).sort()).toEqual(["average", "mlpol"]);
  expect(report).toContain("Every method on the same data");
});

describe("a refusal", () => {
  test.each([
    [{ dry_run: true }, /no option "dry_run". Spell it "dryRun"/],
    [{ json: true, partial: true }, /"json".*"partial"/],
    [{ exclude: "a" }, /exclude must be a list of names/],
    [{ out: 1 }, /out must be a path, true or false/],
    [{ state: "-" }, /state must be the path of a file/],
    [{ threads: 0 }, /threads must be a whole number/],
    [{ dryRun: true }, /dryRun is for runs with a state/],
    [{ outFormat: "csv" }, /outFormat is for forecasts that go to a file/],
    [{ minTeams: 2 }, /minTeams is for hubs/],
    [null, /must be an object/],
  ])("of the options %j names no flag", async (options, message) => {
    const error = await refusalOf(combine(columnsOf(rows), options));
    expect([error.code, error.message]).toEqual(["option", expect.stringMatching(message)]);
    expect(error.message).not.toContain("--");
  });

  test("of compare covers the options of combine", async () =>
    expect((await refusalOf(compare(columnsOf(rows), { state: "s" }))).message).toContain('no option "state"'));

  test.each([[undefined], [""], [[]], [7], [{}], [[{ actual: 1, a: 2 }]], [[[1, 2]]], [new File([], "in.csv")]])(
    "of the input %j says what a table is",
    async (input) => expect((await refusalOf(combine(input))).message).toContain("The input is no table"),
  );

  test("protects the file behind a source", async () => {
    const job = workspace({ "in.csv": TEXT });
    const source = await fileSource(job.path("in.csv"));
    expect((await refusalOf(combine(source, { out: job.path("in.csv") }))).message).toContain("overwrite an input");
    expect(readFileSync(job.path("in.csv"), "utf8")).toBe(TEXT);
  });
});

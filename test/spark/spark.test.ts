import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { CLI, workspace } from "../support/command.ts";
import { simulate } from "../support/simulate.ts";
import { day, FORMATS } from "../support/tables.ts";

const PYTHON = process.env.PYSPARK_PYTHON ?? "python3";

const rounds = [1, 2, 3].flatMap((store) =>
  ["01", "=1+1", 'Zürich "Nord"', "a b"].flatMap((item, i) => {
    const { forecasts, actual } = simulate({
      rounds: 30,
      experts: 3,
      seed: 10 * store + i,
      asleep: 0.1,
      unknown: 0.05,
    });
    return forecasts.map((said, t) => ({ keys: [store, item, day(t)], actual: actual[t], said }));
  }),
);
const KEYS = ["store", "item", "day"];
const EXPERTS = ["ets", "arima(1.1)", "gbm"];
const points = [[...KEYS, "actual", ...EXPERTS], ...rounds.map(({ keys, actual, said }) => [...keys, actual, ...said])];
const quantiles = [
  [...KEYS, "quantile", "actual", ...EXPERTS],
  ...rounds.flatMap(({ keys, actual, said }) =>
    [0.1, 0.5, 0.9].map((level) => [...keys, level, actual, ...said.map((value) => value + level)]),
  ),
];

const sorted = (rows) => rows.map((row) => JSON.stringify(row, Object.keys(row).sort())).sort();

test("on two executors, Spark gives the unpooled command line's result to the bit", () => {
  const job = workspace({ "points.jsonl": FORMATS.jsonl(points), "quantiles.jsonl": FORMATS.jsonl(quantiles) });
  const env = { ...process.env, PYTHONPATH: resolve("spark"), PYSPARK_PYTHON: PYTHON, SPARK_LOCAL_IP: "127.0.0.1" };
  const { status, stderr } = spawnSync(
    PYTHON,
    [resolve("test/spark/scenarios.py"), process.execPath, CLI, job.folder],
    { cwd: job.folder, env, encoding: "utf8", maxBuffer: 1e8 },
  );
  expect(
    status,
    stderr?.replace(/^\tat .*\n/gm, "").slice(-12_000) ??
      "These tests need a Python with pyspark and pyarrow, named by PYSPARK_PYTHON.",
  ).toBe(0);
  const seen = JSON.parse(job.read("seen.json"));
  const direct = (line) =>
    job
      .ok(`combine ${line} --series store,item --no-pool --out - --out-format jsonl`)
      .trim()
      .split("\n")
      .map((row) => JSON.parse(row));

  expect(seen.executors).toBe(2);
  expect(sorted(seen.points)).toEqual(sorted(direct("points.jsonl --delay 1")));
  expect(sorted(seen.quantiles)).toEqual(sorted(direct("quantiles.jsonl --delay 0")));
  expect(seen.failures).toBeGreaterThan(1);
  expect(sorted(seen.daily)).toEqual(sorted(seen.points));
  expect(seen.pool).toContain("partitions cannot");
  expect(seen.refusal).toContain("percentage loss cannot divide by the outcome 0");
});

import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { workspace } from "../support/command.ts";
import { simulate } from "../support/simulate.ts";
import { csv } from "../support/tables.ts";

function table(rounds: number): string {
  const { forecasts, actual } = simulate({ rounds, experts: 2 });
  return csv([["time", "actual", "a", "b"], ...forecasts.map((said, time) => [time, actual[time], ...said])]);
}

test.skipIf(process.platform === "win32")("hundreds of calls, in turn and at once, leave nothing behind", () => {
  // These are longer than one read, so that a refusal comes while the file is open.
  const long = table(6000);
  const inputs = {
    "in.csv": table(30),
    "in.csv.gz": gzipSync(table(30)),
    "long.csv": long,
    "bad.csv": long.replace("\n7,", "\n7,x"),
  };
  const job = workspace(inputs);
  const args = [resolve("test/api/many-calls.mjs"), pathToFileURL("dist/lib/api/index.js").href];
  const env = { ...process.env, TMPDIR: job.folder };
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: job.folder, env, encoding: "utf8" });
  expect(stderr).toBe("");
  const { before, after, series } = JSON.parse(stdout);
  expect(after).toEqual(before);
  expect(series).toBe(26);
  const written = ["daily.csv", "out-0.parquet", "out-1.parquet", "out-2.parquet", "state"];
  expect(job.list()).toEqual([...Object.keys(inputs), ...written].sort());
});

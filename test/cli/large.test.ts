import { expect, test } from "vitest";
import { workspace } from "../support/command.ts";
import { simulate } from "../support/simulate.ts";
import { csv } from "../support/tables.ts";

// These inputs are just large enough to stream rather than be read whole.
const { forecasts, actual } = simulate({ rounds: 22_000, experts: 2, unknown: 0.01 });
const HEADER = ["series", "time", "actual", "a", "b", "a-lo-80", "a-hi-80", "b-lo-80", "b-hi-80"];
const rows = forecasts.map(([a, b], i) => [
  `s${i % 11}`,
  Math.floor(i / 11),
  actual[i],
  a,
  b,
  a - 1,
  a + 1,
  b - 2,
  b + 2,
]);

function results(job, flags) {
  return [
    job.ok(`combine in.csv --out out.csv --weights weights.csv --json ${flags}`),
    job.read("out.csv"),
    job.read("weights.csv"),
  ];
}

test.each(["--delay 1", "--method phased-aggression"])("threads change nothing with %s", (flags) => {
  const job = workspace({ "in.csv": csv([HEADER, ...rows]) });
  expect(results(job, `${flags} --threads 3`)).toEqual(results(job, `${flags} --threads 1`));
});

test("a row out of order near the end gives the result of the sorted file, on threads too", () => {
  const job = workspace({ "in.csv": csv([HEADER, ...rows]) });
  const sorted = results(job, "--threads 1")[1].split("\n").sort();
  job.write("in.csv", csv([HEADER, ...rows.slice(1), rows[0]]));
  for (const threads of [1, 2]) expect(results(job, `--threads ${threads}`)[1].split("\n").sort()).toEqual(sorted);
});

test("a value that a thread refuses is named by its row, and nothing is written", () => {
  const job = workspace({ "in.csv": csv([HEADER, ...rows, ["s1", 9999, 0, 1, 1, 0, 2, 0, 2]]) });
  expect(job.refused("combine in.csv --loss percentage --threads 2 --out out.csv")).toContain("in.csv, row 22002");
  expect(job.list()).toEqual(["in.csv"]);
});

test("threads change nothing in a comparison", () => {
  const job = workspace({ "in.csv": csv([HEADER, ...rows.slice(0, 500)]) });
  expect(job.ok("compare in.csv --json --threads 2")).toBe(job.ok("compare in.csv --json --threads 1"));
});

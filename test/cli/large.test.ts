import { expect, test } from "vitest";
import { workspace } from "../support/command.ts";
import { simulate } from "../support/simulate.ts";
import { csv } from "../support/tables.ts";

const { forecasts, actual } = simulate({ rounds: 500, experts: 2, unknown: 0.01 });
const rows = forecasts.map((said, i) => [`s${i % 11}`, Math.floor(i / 11), actual[i], ...said]);

test("threads change nothing in a comparison", () => {
  const job = workspace({ "in.csv": csv([["series", "time", "actual", "a", "b"], ...rows]) });
  expect(job.ok("compare in.csv --json --threads 2")).toBe(job.ok("compare in.csv --json --threads 1"));
});

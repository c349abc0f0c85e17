import { describe, expect, it } from "vitest";
import { openDataset } from "../../src/layouts/open-dataset.ts";
import { OutcomeJoin } from "../../src/layouts/pivot/outcome-join.ts";
import { readForecasts } from "../../src/layouts/read-forecasts.ts";
import { sourceOf } from "../support/combine-files.ts";

/** A long table of 3 times, time by time, with two models in each series. */
function longTable(series, nameOf) {
  const lines = ["series,time,model,actual,value"];
  for (let time = 1; time <= 3; time++) {
    for (let s = 0; s < series; s++)
      for (const m of [0, 1]) lines.push(`s${s},${time},${nameOf(s, m)},5,${s + m + time}`);
  }
  return sourceOf(lines.join("\n"), "long.csv");
}

async function runsOf(source) {
  const runs = [];
  for await (const { parts } of (await openDataset([await source])).rows()) runs.push(parts[0]);
  return runs;
}

describe("the pivot", () => {
  it("takes cells in proportion to the values where each series has its own models, however many in all", async () => {
    const runs = await runsOf(longTable(10_001, (s, m) => `m${m}-${s}`));
    const values = runs.reduce((sum, { forecasts }) => sum + forecasts.filter(Number.isFinite).length, 0);
    expect(values).toBe(60_006);
    expect(runs.reduce((sum, { forecasts }) => sum + forecasts.length, 0)).toBeLessThan(20 * values);
  });

  it("keeps one list of experts while they stay the same", async () => {
    const runs = await runsOf(longTable(1000, (_, m) => `m${m}`));
    expect(runs.length).toBeGreaterThan(1);
    expect(new Set(runs.map(({ experts }) => experts)).size).toBe(1);
  });

  it("refuses one series with too many experts", async () => {
    const lines = Array.from({ length: 20_001 }, (_, m) => `a,${m >> 1},m${m},5,${m / 7}`);
    const source = sourceOf(["series,time,model,actual,value", ...lines].join("\n"), "long.csv");
    await expect(runsOf(source)).rejects.toThrow("this series has more than 20,000 experts");
  });

  it("gives a backtest a column for every expert", async () => {
    const { experts, forecasts } = await readForecasts(await longTable(100, (s, m) => `m${m}-${s}`));
    expect(experts).toHaveLength(200);
    const lastRow = [...forecasts.slice(-200)];
    expect(lastRow).toEqual([...new Array(198).fill(Number.NaN), 102, 103]);
  });
});

describe("the outcome join", () => {
  it("gives the newest version that counts, in whatever order versions came", () => {
    const join = new OutcomeJoin();
    const entry = join.index.add(0, 0, 7);
    for (const version of [20, 10, 30, 20]) join.add(entry, version + 0.5, version, () => Number.NaN);
    const asOf = (day) => join.outcome(entry, (version) => version <= day);
    expect([5, 10, 29, 99].map(asOf)).toEqual([Number.NaN, 10.5, 20.5, 30.5]);
    expect(join.firstVersion(entry)).toBe(10);
    join.add(entry, 1, 30, Math.min);
    expect(join.outcome(entry)).toBe(1);
    expect(join.outcome(join.index.find(0, 0, 8))).toBeNaN();
  });
});

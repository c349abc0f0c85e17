import { describe, expect, test } from "vitest";
import { dieboldMariano, studentTail } from "../../src/analysis/compare/diebold-mariano.ts";
import { backtest, compare, methods } from "../../src/index.ts";
import { findingLines } from "../../src/jobs/compare-words.ts";
import { draws, simulate } from "../support/simulate.ts";

const entryOf = ({ entries }, name) => entries.find((entry) => entry.name === name);

function withBadExpert(options) {
  const data = simulate(options);
  return { ...data, forecasts: data.forecasts.map(([first, ...others]) => [first + 8, ...others]) };
}

describe("compare", () => {
  const data = withBadExpert({ rounds: 300, asleep: 0.1, unknown: 0.05 });
  const comparison = compare(data, { delay: 2 });

  test("ranks or skips every method and oracle, as plain JSON", () => {
    const { entries, skipped } = comparison;
    expect(entries.length + skipped.length).toBe(methods.length + 4);
    expect(entries.map(({ loss }) => loss)).toEqual(entries.map(({ loss }) => loss).sort((a, b) => a - b));
    expect(entries.filter(({ hindsight }) => hindsight).map(({ test }) => test)).toEqual([null, null, null, null]);
    expect(JSON.parse(JSON.stringify(comparison))).toEqual(comparison);
  });

  test("gives each method the loss and trail of its own backtest, and all the same rounds", () => {
    const { scored, baselineLoss } = backtest(data, { delay: 2 }).standings.get("");
    for (const entry of comparison.entries) {
      expect([entry.scored, entry.curve.rounds.at(-1)]).toEqual([scored, scored]);
      expect(entry.curve.lead.at(-1)).toBeCloseTo(baselineLoss - entry.loss * scored, 6);
      expect(entry.curve.lead.length).toBeLessThanOrEqual(200);
      if (entry.hindsight) continue;
      const { loss, worstTrail } = backtest(data, {
        delay: 2,
        method: entry.name,
        net: entry.name === "auto",
      }).standings.get("");
      expect([entry.loss, entry.worstTrail]).toEqual([loss / scored, worstTrail]);
    }
  });

  test("finds a real gain, with a test that knows the delay", () => {
    expect(comparison.verdict.finding).toBe("better");
    expect(comparison.verdict.significant).toContain("auto");
    expect(entryOf(comparison, "auto").test).toMatchObject({ over: "time", overlap: 2 });
    expect(entryOf(comparison, "average").test).toBeNull();
  });

  test("says plainly when nothing beats the average", () => {
    const { normal } = draws(2);
    const actual = Array.from({ length: 300 }, normal);
    const forecasts = actual.map((value) => [1, -1].map((side) => value + side * 3 * Math.cos(9 * value)));
    const result = compare({ experts: ["a", "b"], forecasts, actual: actual.map((value) => value + 0.01 * normal()) });
    expect(result.verdict.finding).toBe("none");
    expect(findingLines(result)[0]).toMatch(/^Nothing beats the average/);
  });

  test.each([false, true])("reads the overlap from cutoffs (pooled: %s)", (pool) => {
    const rows = Array.from({ length: 300 }, (_, row) => row);
    const cutoff = rows.map((row) => Math.floor(row / 3));
    const time = rows.map((row) => cutoff[row] + 1 + (row % 3));
    const { test } = compare({ ...data, cutoff, time }, { methods: ["mlpol"], oracles: false, pool }).entries[0];
    expect(test).toMatchObject({ observations: 100, overlap: 2 });
  });

  test("tests across series when there are too few moments", () => {
    const series = data.actual.map((_, row) => `s${Math.floor(row / 5)}`);
    const { test } = compare({ ...data, series }, { methods: ["mlpol"], oracles: false }).entries[0];
    expect(test).toMatchObject({ over: "series", observations: 60 });
  });

  test("skips what does not suit quantiles, with the reason", () => {
    const forecasts = data.forecasts.map((row) => row.map((value) => [value - 1, value + 1]));
    const { entries, skipped } = compare({ ...data, forecasts, levels: [0.25, 0.75] }, { pool: false });
    expect(entries.map(({ name }) => name)).toEqual(expect.arrayContaining(["auto", "boa", "best convex mix"]));
    expect(skipped.find(({ name }) => name === "ridge").reason).toMatch(/does not work on quantile forecasts/);
    expect(skipped.find(({ name }) => name === "best linear mix").reason).toMatch(/only for points/);
  });

  test("hands a parameter to the methods that take it", () => {
    const result = compare(data, { methods: ["ew", "mlpol"], eta: 0.01, oracles: false });
    const { loss, scored } = backtest(data, { method: "ew", eta: 0.01, net: false }).standings.get("");
    expect(entryOf(result, "ew").loss).toBe(loss / scored);
    expect(result.skipped).toEqual([]);
  });

  test.each([
    [{ methods: ["mlpol"], eta: 1 }, /eta is for none of the compared methods/],
    [{ eta: -1 }, /option eta must be a number above 0/],
    [{ methods: ["nope"] }, /no method "nope"/],
    [{ methods: [] }, /at least one method/],
    [{ methods: ["ridge"], loss: "absolute" }, /needs square loss/],
    [{ baseline: "nobody" }, /not an expert/],
    [{ prior: { nobody: 1 } }, /not an expert/],
  ])("refuses %j", (options, message) => {
    expect(() => compare(data, options)).toThrow(message);
  });

  test("refuses a history without outcomes", () => {
    expect(() => compare({ ...data, actual: data.actual.map(() => null) })).toThrow(/nothing can be scored/);
  });
});

describe("the Diebold–Mariano test", () => {
  test.each([
    [12.7062, 1],
    [4.30265, 2],
    [2.57058, 5],
    [2.22814, 10],
    [1.96234, 1000],
  ])("finds the tabulated 5%% point %d of Student's t with %d degrees of freedom", (t, freedom) => {
    expect(studentTail(t, freedom)).toBeCloseTo(0.05, 5);
  });

  test("keeps its size under overlapping errors, which mislead it if ignored", () => {
    const { normal } = draws(7);
    const runs = Array.from({ length: 1000 }, () => {
      const shocks = Array.from({ length: 205 }, normal);
      return shocks.slice(5).map((_, t) => shocks.slice(t, t + 6).reduce((sum, shock) => sum + shock));
    });
    const rejected = (overlap, taper) => runs.filter((run) => dieboldMariano(run, overlap, taper).pValue < 0.05).length;
    expect(rejected(5, 5)).toBeGreaterThan(25);
    expect(rejected(5, 5)).toBeLessThan(75);
    expect(rejected(0, 0)).toBeGreaterThan(300);
  });
});

import { describe, expect, test } from "vitest";
import { backtest } from "../../src/index.ts";
import { gap, mean, panel, relativeIn, rowsWhere, unexplained } from "./support.ts";

const bare = (data, options) => backtest(data, { net: false, weights: true, ...options });
const unequal = ({ usual, level, i }) => level + (0.5 + i) * (usual - level);
const weightOf = (data, { weights }, i, keep) =>
  mean(rowsWhere(data, keep).map((row) => weights[row * data.experts.length + i]));

describe("in a pool", () => {
  test("short series do better together than apart", () => {
    const data = panel({ cutoffs: 5, steps: 2, say: unequal });
    const later = (row) => data.cutoff[row] > 0;
    expect(relativeIn(data, bare(data), later)).toBeLessThan(
      0.9 * relativeIn(data, bare(data, { pool: false }), later),
    );
    expect(unexplained(data)).toBeLessThan(1e-9);
  });

  test("a series whose best expert is the others' worst comes to follow it", () => {
    const data = panel({ cutoffs: 25, say: (row) => unequal({ ...row, i: row.s === 0 ? 4 - row.i : row.i }) });
    const result = bare(data);
    const last = (name) => (row) => data.series[row] === name && data.cutoff[row] >= 80;
    expect(weightOf(data, result, 4, last("s0"))).toBeGreaterThan(2 * weightOf(data, result, 0, last("s0")));
    expect(weightOf(data, result, 0, last("s1"))).toBeGreaterThan(2 * weightOf(data, result, 4, last("s1")));
  });

  test("a new series of any size is served well in its first two rounds", () => {
    const joins = ({ s, round }) => s < 30 || round >= 8;
    const size = (s) => (s < 30 ? 1 : 1e6 ** ((s % 3) - 1));
    const data = panel({
      series: 60,
      say: (row) => (joins(row) ? size(row.s) * unequal(row) : null),
      happen: ({ usual, s }) => size(s) * usual,
    });
    const result = bare(data);
    for (const cutoff of [32, 36]) {
      const isNew = (row) => Number(data.series[row].slice(1)) >= 30 && data.cutoff[row] === cutoff;
      expect(relativeIn(data, result, isNew)).toBeLessThan(0.65);
    }
  });

  test("series with experts of their own still learn", () => {
    const data = panel({ experts: 3, say: (row) => unequal({ ...row, i: 2 * row.i }) });
    const own = {
      ...data,
      experts: Array.from({ length: 90 }, (_, i) => `m${i}`),
      forecasts: data.forecasts.map((row, t) =>
        Array(90)
          .fill(null)
          .toSpliced(3 * Number(data.series[t].slice(1)), 3, ...row),
      ),
    };
    expect(relativeIn(own, bare(own), (row) => data.cutoff[row] >= 12)).toBeLessThan(0.45);
  });
});

describe.each([{}, { convex: true }, { loss: "absolute" }, { method: "greedy" }])("with %j, forecasts", (options) => {
  const data = panel({ series: 9, stride: 1, say: (row) => (row.normal() > 1 ? null : 1.05 * unequal(row)) });
  const issued = (changes) => bare({ ...data, ...changes }, options).combined;
  const plain = issued();

  test("do not depend on the names of series, which set their order", () => {
    expect(gap(issued({ series: data.series.map((name) => `${9 - Number(name[1])}`) }), plain)).toBeLessThan(1e-10);
  });

  test("do not depend on the names or order of experts", () => {
    expect(gap(issued({ forecasts: data.forecasts.map((row) => row.toReversed()) }), plain)).toBeLessThan(1e-10);
  });

  test("follow the unit of each series", () => {
    const unit = (row) => 1e7 ** (Number(data.series[row][1]) - 4);
    const scaled = issued({
      forecasts: data.forecasts.map((values, row) => values.map((value) => value && value * unit(row))),
      actual: data.actual.map((value, row) => value * unit(row)),
    });
    expect(
      gap(
        scaled.map((value, row) => value / unit(row)),
        plain,
      ),
    ).toBeLessThan(1e-10);
  });

  test("do not depend on who else is forecast at that moment", () => {
    const kept = (row) => data.cutoff[row] < 9 || data.series[row] === "s5";
    const alone = issued({
      forecasts: data.forecasts.map((values, row) => (kept(row) ? values : values.map(() => null))),
    });
    expect(alone.filter((_, row) => kept(row))).toEqual(plain.filter((_, row) => kept(row)));
  });
});

describe("a model that breaks", () => {
  test.each([
    [30, 4, 12],
    [30, 1, 40],
    [1, 24, 100],
    [1, 1, 300],
  ])("by 30%% loses its weight in two batches: %i series, %i steps, %i cutoffs before", (series, steps, before) => {
    // It was the best one.
    const say = ({ usual, level, round, i }) => (i > 0 ? usual : ((round >= before ? 1.3 : 1) * (usual + level)) / 2);
    const data = panel({ series, steps, cutoffs: before + 22, noise: 0.03, say });
    const result = bare(data);
    const weightAt = (round) => weightOf(data, result, 0, (row) => data.cutoff[row] === round * steps);
    expect(weightAt(before - 1)).toBeGreaterThan(0.2);
    for (let round = before + 2; round < before + 22; round++) expect(Math.abs(weightAt(round))).toBeLessThan(0.05);
  });

  test.each([true, false])("into zeros leaves under 3%% of bias four cutoffs later (screen: %s)", (screen) => {
    const data = panel({ stride: 1, cutoffs: 30, say: ({ usual, round, i }) => (i === 0 && round >= 20 ? 0 : usual) });
    // Without the screen the baseline is broken too, and the net holds us near it.
    const { combined } = backtest(data, { screen, net: screen });
    for (let cutoff = 24; cutoff < 30; cutoff++) {
      const rows = rowsWhere(data, (row) => data.cutoff[row] === cutoff);
      expect(Math.abs(mean(rows.map((row) => combined[row] / data.actual[row] - 1)))).toBeLessThan(0.03);
    }
  });

  test("regains weight once it is mended", () => {
    const data = panel({
      cutoffs: 25,
      say: ({ usual, round, i }) => (i === 0 && round >= 10 && round < 14 ? 2 : 1) * usual,
    });
    expect(weightOf(data, bare(data), 0, (row) => data.cutoff[row] === 96)).toBeGreaterThan(0.06);
  });
});

describe.each([1, 30])("with one expert far the best, in %i series", (series) => {
  test.each([
    ["noisy", ({ level, normal }) => level * (1 + 0.3 * normal())],
    ["biased", ({ usual }) => 1.3 * usual],
  ])("two windows are enough to follow it, when the others are %s", (_name, other) => {
    const data = panel({
      series,
      cutoffs: 5,
      steps: 18,
      noise: 0.01,
      say: (row) => (row.i === 2 ? row.usual : other(row)),
    });
    const result = bare(data);
    const later = (row) => data.cutoff[row] >= 36;
    const apart = { ...data, actual: data.forecasts.map((row) => row[2]) };
    expect(relativeIn(apart, result, later)).toBeLessThan(0.04);
    expect(weightOf(data, result, 2, later)).toBeLessThan(1.15);
  });
});

import { describe, expect, test } from "vitest";
import { backtest } from "../../src/index.ts";
import { forecasters, ROUNDS } from "./subjects.ts";

describe.each(forecasters)("$title", ({ data, options, method, shape, width, experts }) => {
  const rows = (count) => ({ ...data, forecasts: data.forecasts.slice(0, count), actual: data.actual.slice(0, count) });

  test("weights are finite, absent for sleepers, and give the forecast", () => {
    const { combined, weights, offset } = backtest(data, { ...options, net: false, weights: true });
    expect(combined.every(Number.isFinite)).toBe(true);
    data.forecasts.forEach((row, t) => {
      const played = [...weights.subarray(t * experts, (t + 1) * experts)];
      expect(played.map(Number.isFinite)).toEqual(row.map((said) => said !== null));
      const total = (term) => played.reduce((sum, weight, i) => (row[i] === null ? sum : sum + term(weight, i)), 0);
      if (shape === "point") expect(total((weight, i) => weight * row[i]) + offset[t]).toBeCloseTo(combined[t], 7);
      if (!method.rule) return;
      expect(played.some((weight) => weight < 0)).toBe(false);
      expect(total((weight) => weight)).toBeCloseTo(1, 12);
    });
  });

  test("inputs are left untouched", () => {
    const flat = data.forecasts.flatMap((row) => row.flatMap((said) => said ?? Array(width).fill(Number.NaN)));
    const typed = { ...data, forecasts: Float64Array.from(flat), actual: Float64Array.from(data.actual) };
    const before = structuredClone({ typed, options });
    backtest(typed, options);
    expect({ typed, options }).toEqual(before);
  });

  test.each([{ net: false }, { block: 4, delay: 1 }])("no outcome changes a forecast before it is known: %j", (how) => {
    const changed = 41;
    const firstToKnow = how.block ? 48 : 42;
    const other = shape === "point" || shape === "quantile" ? 1e6 : Number(data.actual[changed] === 0);
    const [before, after] = [data, { ...data, actual: data.actual.with(changed, other) }].map((history) =>
      backtest(history, { ...options, ...how }).combined.slice(0, firstToKnow * width),
    );
    expect(after).toEqual(before);
  });

  test("a run on whole rounds at the start is the start of the run, to the bit", () => {
    const whole = backtest(data, { ...options, block: 3 }).combined;
    for (const count of [3, 9, 51]) {
      expect(backtest(rows(count), { ...options, block: 3 }).combined).toEqual(whole.slice(0, count * width));
    }
  });

  test("the order of the columns changes no bit", () => {
    const forecasts = data.forecasts.map((row) => row.toReversed());
    const reversed = { ...data, experts: data.experts.toReversed(), forecasts };
    expect(backtest(reversed, options).combined).toEqual(backtest(data, options).combined);
  });

  test("in a series, an expert who never speaks changes nothing, and one may join late", () => {
    const series = Array(ROUNDS).fill("only");
    const forecasts = data.forecasts.map((row) => [null, ...row]);
    const withSilent = { ...data, series, experts: ["absent", ...data.experts], forecasts };
    const { combined } = backtest({ ...data, series }, { ...options, net: false });
    expect(combined.every(Number.isFinite)).toBe(true);
    expect(backtest(withSilent, { ...options, net: false }).combined).toEqual(combined);
  });

  test("a lone expert gives finite forecasts, which a rule leaves as they are", () => {
    const lone = { ...rows(15), experts: ["only"], forecasts: rows(15).forecasts.map((row) => [row[0]]) };
    const { combined, baseline } = backtest(lone, { ...options, net: false });
    expect(combined.every(Number.isFinite)).toBe(true);
    if (method.rule) expect([...combined]).toEqual([...baseline].map((value) => expect.closeTo(value, 10)));
  });
});

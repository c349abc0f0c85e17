import { describe, expect, test } from "vitest";
import { backtest } from "../../src/index.ts";

// Faults that users of similar tools have reported, for the default and for each of opera's rules.

const METHODS = ["auto", "ew", "fixed-share", "mlpol", "mlprod", "mlewa", "boa", "ogd", "ridge"];

describe.each(METHODS.flatMap((method) => [true, false].map((net) => [method, net])))("%s (net: %s)", (method, net) => {
  const run = (forecasts, actual, options = {}) => {
    const experts = forecasts[0].map((_, i) => `e${i}`);
    return backtest({ experts, forecasts, actual }, { method, net, weights: true, ...options });
  };

  test("issues the outcome, with equal weights, while both experts are exactly right", () => {
    const actual = Array.from({ length: 50 }, (_, t) => (t % 7) * 1.25);
    const { combined, weights } = run(
      actual.map((value) => [value, value]),
      actual,
    );
    expect([...combined]).toEqual(actual);
    for (const weight of weights) expect(weight).toBeCloseTo(0.5, 12);
  });

  test("gives the obvious forecast for one row, one expert or two identical ones", () => {
    expect(run([[2, 4]], [9]).combined[0]).toBeCloseTo(3, 12);
    for (const row of [[7], [7, 7]]) {
      const { combined } = run(Array(20).fill(row), Array(20).fill(7));
      for (const value of combined) expect(value).toBeCloseTo(7, 12);
    }
  });

  test("stays at 1050 between 1000 and 1100 for thousands of rounds", () => {
    const { combined } = run(Array(5000).fill([1000, 1100]), Array(5000).fill(1050));
    expect(Math.max(...combined.map((value) => Math.abs(value - 1050)))).toBeLessThan(1e-9);
  });

  test("returns to an expert who was wrong for thousands of rounds", () => {
    const actual = Array.from({ length: 12_000 }, (_, t) => (t < 3000 ? 1000 : 1100));
    expect(run(Array(12_000).fill([1000, 1100]), actual).combined.at(-1)).toBeGreaterThan(1070);
  });

  test("shares a sleeper's weight among the others, and shows it as absent", () => {
    const forecasts = Array.from({ length: 40 }, (_, t) => [10 + (t % 3), 12, t < 10 || t >= 30 ? null : 11]);
    const { weights, baseline } = run(forecasts, Array(40).fill(11));
    const [a, b, c] = weights.slice(-3);
    expect([baseline[39], c]).toEqual([11, Number.NaN]);
    if (method !== "ridge") expect(a + b).toBeCloseTo(1, 12);
  });

  test.each([1e-50, 1e50])("stays finite with values near %d and long exact stretches", (size) => {
    const actual = Array.from({ length: 3000 }, (_, t) => (t % 1000 < 5 ? size * t : 0));
    const { combined, weights } = run(
      actual.map((value) => [1.1 * value, 0.5 * value]),
      actual,
    );
    expect([...combined, ...weights].every(Number.isFinite)).toBe(true);
  });
});

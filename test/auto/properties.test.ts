import fc from "fast-check";
import { expect, test } from "vitest";
import { backtest } from "../../src/index.ts";

const settings = fc.record({
  loss: fc.constantFrom("square", "absolute", "pinball"),
  convex: fc.boolean(),
  pool: fc.boolean(),
  block: fc.constantFrom(1, 3),
  delay: fc.constantFrom(0, 2),
});

/** Rows of an outcome and three forecasts, with repeats, gaps and sizes far apart. */
function histories(value) {
  const cell = fc.oneof(fc.constantFrom(0, 1, Number.NaN), value, value);
  return fc.array(fc.array(cell, { minLength: 4, maxLength: 4 }), { minLength: 1, maxLength: 60, size: "max" });
}

const sized = fc
  .tuple(fc.nat(100), fc.constantFrom(1e-160, 1e-40, 1e-3, 1, 1, 1, 1e9, 1e50))
  .map(([digits, unit]) => digits * unit);

test.each([
  ["of any sign", fc.tuple(sized, fc.boolean()).map(([size, up]) => (up ? size : -size)), -Infinity, Infinity],
  ["that are not negative", sized, 0, Infinity],
  ["in [0, 1]", fc.nat(100).map((digits) => digits / 100), 0, 1],
])("on any values %s, the bare learner stays possible and its weights sum to 1", (_name, value, low, high) => {
  const property = fc.property(histories(value), settings, (rows, options) => {
    const data = { experts: ["a", "b", "c"], forecasts: rows.map((row) => row.slice(1)), actual: rows.map(([y]) => y) };
    const { combined, weights } = backtest(data, { ...options, net: false, weights: true });
    data.forecasts.forEach((row, t) => {
      const present = row.filter((forecast) => !Number.isNaN(forecast));
      if (present.length === 0) return;
      expect(Number.isFinite(combined[t])).toBe(true);
      expect(combined[t]).toBeGreaterThanOrEqual(options.convex ? Math.min(...present) : low);
      expect(combined[t]).toBeLessThanOrEqual(options.convex ? Math.max(...present) : high);
      expect(weights.slice(3 * t, 3 * t + 3).reduce((sum, weight) => sum + (weight || 0), 0)).toBeCloseTo(1, 6);
    });
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

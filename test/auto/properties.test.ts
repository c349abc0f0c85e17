import fc from "fast-check";
import { expect, test } from "vitest";
import { backtest, methods } from "../../src/index.ts";

const auto = methods.find(({ name }) => name === "auto");

/** What the learner itself proposed, before the engine could mend it or fall back on the baseline. */
function proposalsOf(data, options) {
  const proposals = [];
  const learner = (context) => {
    const inner = auto.learner(context);
    const propose = inner.propose.bind(inner);
    inner.propose = (batch) => {
      propose(batch);
      for (let entry = 0; entry < batch.length; entry++) {
        const { proposal, width } = batch.rounds[entry];
        proposals.push(...proposal.subarray(batch.rows[entry] * width, (batch.rows[entry] + 1) * width));
      }
    };
    return inner;
  };
  backtest(data, { ...options, net: false, method: { ...auto, learner } });
  return proposals;
}

const settings = fc.record({
  loss: fc.constantFrom("square", "absolute", "pinball"),
  convex: fc.boolean(),
  screen: fc.constant(false),
  block: fc.constantFrom(1, 3),
  delay: fc.constantFrom(0, 2),
});

/** Rows of an outcome and three forecasts, with repeats, gaps and sizes far apart. */
function histories(value) {
  const cell = fc.oneof(fc.constantFrom(0, 1, Number.NaN), value, value);
  return fc.array(fc.array(cell, { minLength: 4, maxLength: 4 }), { minLength: 1, maxLength: 60, size: "max" });
}

const sized = fc
  .tuple(fc.nat(100), fc.constantFrom(1e-160, 1e-40, 1e-3, 1, 1, 1, 1e9, 1e58))
  .map(([digits, unit]) => digits * unit);

test.each([
  ["of any sign", fc.tuple(sized, fc.boolean()).map(([size, up]) => (up ? size : -size)), -Infinity, Infinity],
  ["that are not negative", sized, 0, Infinity],
  ["in [0, 1]", fc.nat(100).map((digits) => digits / 100), 0, 1],
])("on any values %s, the bare learner stays possible and its weights sum to 1", (_name, value, low, high) => {
  const property = fc.property(histories(value), settings, (rows, options) => {
    const data = { experts: ["a", "b", "c"], forecasts: rows.map((row) => row.slice(1)), actual: rows.map(([y]) => y) };
    const { combined, weights } = backtest(data, { ...options, net: false, weights: true });
    expect(proposalsOf(data, options).every(Number.isFinite)).toBe(true);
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

test("on any quantiles, the bare learner's are finite, ordered and not negative", () => {
  const quantiles = fc.option(fc.array(sized, { minLength: 3, maxLength: 3 }));
  const row = fc.tuple(
    sized,
    fc.array(quantiles, { minLength: 3, maxLength: 3 }).filter((all) => all.some(Boolean)),
  );
  const property = fc.property(
    fc.array(row, { minLength: 1, maxLength: 40, size: "max" }),
    fc.boolean(),
    (rows, convex) => {
      const data = { experts: ["a", "b", "c"], forecasts: rows.map((one) => one[1]), actual: rows.map(([y]) => y) };
      const proposals = proposalsOf({ ...data, levels: [0, 0.4, 0.9] }, { convex });
      expect(proposals.every((value, at) => value < Infinity && value >= (at % 3 === 0 ? 0 : proposals[at - 1]))).toBe(
        true,
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("on any probabilities of categories, the bare learner's sum to 1", () => {
  const share = fc.constantFrom(0, 0, 1e-300, 1e-17, 0.3, 1);
  const forecast = fc.tuple(share, share).map(([a, b]) => [a, (1 - a) * b, (1 - a) * (1 - b)]);
  const rows = fc.array(fc.tuple(fc.nat(2), forecast, forecast), { minLength: 1, maxLength: 40, size: "max" });
  const property = fc.property(rows, (all) => {
    const data = { experts: ["a", "b"], forecasts: all.map((row) => row.slice(1)), actual: all.map(([y]) => y) };
    const proposals = proposalsOf({ ...data, categories: ["x", "y", "z"] });
    expect(Math.min(...proposals)).toBeGreaterThanOrEqual(0);
    for (let at = 0; at < proposals.length; at += 3)
      expect(proposals[at] + proposals[at + 1] + proposals[at + 2]).toBeCloseTo(1, 12);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

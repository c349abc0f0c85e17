import { describe, expect, test } from "vitest";
import { backtest } from "../../src/index.ts";
import { draws, simulate } from "../support/simulate.ts";
import { relative, relativeLoss, unequal, unexplained, world } from "./support.ts";

const plain = (_t, _i, normal) => normal();

describe("auto gains on the average", () => {
  test.each([5, 40])("among %i unequal experts, about as much as mlpol or more", (experts) => {
    const data = world({ experts, error: unequal });
    expect(relative(data)).toBeLessThan(Math.min(0.7, 1.02 * relative(data, { method: "mlpol" })));
  });

  test("when all experts share a bias that appears halfway", () => {
    const data = world({ error: (t, _i, normal) => normal() + (t < 300 ? 0 : 5) });
    expect(relative(data, {}, 330)).toBeLessThan(0.07);
  });

  test("when the best expert changes", () => {
    const data = world({ error: (t, i, normal) => (i === (t < 300 ? 0 : 4) ? 0.1 : 5) * normal() });
    expect(relative(data, {}, 350)).toBeLessThan(0.3);
  });

  test("when only a negative weight cancels the error that experts share", () => {
    const data = world({ experts: 2, error: (t, i) => (1 + i) * 3 * Math.sin(t * t) });
    expect(relative(data, {}, 100)).toBeLessThan(0.6 * relative(data, { convex: true }, 100));
  });

  test.each(["absolute", "percentage", "pinball"])("under %s loss, by more than mlpol does", (loss) => {
    const data = world({ error: (t, i, normal) => unequal(t, i, normal) + 1 });
    expect(relativeLoss(data, { loss })).toBeLessThan(0.95 * relativeLoss(data, { loss, method: "mlpol" }));
  });

  test("by moving to the quantile that pinball loss aims at", () => {
    const data = world({ rounds: 2000, error: plain });
    const { combined } = backtest(data, { loss: "pinball", tau: 0.9 });
    expect(data.actual.filter((y, t) => t >= 500 && y < combined[t]).length / 1500).toBeCloseTo(0.9, 1);
  });
});

test("auto costs little where the average is already best", () => {
  expect(relative(world({ rounds: 2000, error: plain }), { net: false })).toBeLessThan(1.02);
});

describe.each([0, 1, 150])("learning goes on after a fault in round %i", (at) => {
  const lossFrom = (data, from) => {
    const { combined } = backtest(data);
    return data.actual.reduce((sum, y, t) => sum + (t < from ? 0 : (combined[t] - y) ** 2), 0);
  };
  const faults = {
    "one expert says 1e9": ({ forecasts }) => forecasts[at].fill(1e9, 0, 1),
    "every expert says 1e9": ({ forecasts }) => forecasts[at].fill(1e9),
    "the outcome is 1e9": ({ actual }) => actual.fill(1e9, at, at + 1),
    "the outcome has a digit too many": ({ actual }) => actual.fill(1000, at, at + 1),
  };

  test.each(Object.keys(faults).flatMap((fault) => [1, 2, 5, 30].map((experts) => [fault, experts])))(
    "%s, among %i",
    (fault, experts) => {
      const make = () => world({ rounds: 300, experts, error: (t, i, normal) => unequal(t, i % 5, normal) + 2 });
      const broken = make();
      faults[fault](broken);
      expect(lossFrom(broken, at + 20)).toBeLessThan(1.5 * lossFrom(make(), at + 20));
    },
  );
});

describe("a wild expert", () => {
  test.each([2, 3, 20])("is left out of its round, among %i", (experts) => {
    const data = world({ rounds: 100, experts, error: plain });
    data.forecasts[80][0] = 1e9;
    expect(Math.abs(backtest(data, { net: false }).combined[80] - data.actual[80])).toBeLessThan(5);
  });

  // The average's square loss is in the millions. Of two experts, the first rounds cannot tell which is wild.
  test.each([
    [2, 20],
    [3, 3],
    [20, 3],
  ])("that always uses the wrong unit is shut out, among %i", (experts, most) => {
    const data = world({ experts, error: plain });
    for (const row of data.forecasts) row[0] *= 1000;
    const { combined } = backtest(data);
    const errors = data.actual.slice(300).map((y, t) => (combined[300 + t] - y) ** 2);
    expect(errors.reduce((sum, error) => sum + error) / 300).toBeLessThan(most);
  });

  test("who alone foresees rare spikes is believed", () => {
    const spike = (t) => (t % 100 === 99 ? 100 : 0);
    const data = world({
      rounds: 2000,
      error: (t, i, normal) => normal() + (i === 0 ? spike(t) : 0),
      noise: (t, normal) => normal() + spike(t),
    });
    expect(relative(data, {}, 1000)).toBeLessThan(0.25);
  });
});

describe("auto invents no impossible value", () => {
  const { uniform } = draws(4);
  /** The experts say far too much at first, which teaches a correction that would later go below 0. */
  const falling = {
    experts: ["a", "b"],
    forecasts: Array.from({ length: 200 }, (_, t) => [0, 1].map(() => (t < 100 ? 0.7 : 0) + 0.1 * uniform())),
    actual: Array.from({ length: 200 }, () => 0.1 * uniform()),
  };
  const mapped = (change) => ({
    ...falling,
    forecasts: falling.forecasts.map((row) => row.map(change)),
    actual: falling.actual.map(change),
  });
  const issued = (data, options) => backtest(data, { net: false, ...options }).combined;

  test("below 0", () => expect(Math.min(...issued(mapped((value) => 50 * value)))).toBe(0));
  test("above 1", () => expect(Math.max(...issued(mapped((value) => 1 - value)))).toBe(1));
  test("outside a given range", () => {
    const raised = mapped((value) => value + 5);
    expect(Math.min(...issued(raised))).toBeLessThan(5);
    expect(Math.min(...issued(raised, { range: [5, 6] }))).toBe(5);
  });
});

describe("auto's weights", () => {
  test.each([{}, { delay: 2 }, { block: 4 }, { convex: true }, { baseline: "median" }, { loss: "absolute" }])(
    "and offset reproduce the forecast with %j",
    (options) => {
      for (const experts of [1, 4, 20]) {
        const data = simulate({ experts, asleep: 0.2, unknown: 0.1 });
        data.forecasts[100][0] = 1e4;
        expect(unexplained(data, options)).toBeLessThan(1e-9);
      }
    },
  );

  test("are those of a weighted average under convex", () => {
    const data = world({ error: (t, i, normal) => unequal(t, i, normal) + 3 });
    const { weights, offset } = backtest(data, { convex: true, weights: true });
    expect(Math.min(...weights)).toBeGreaterThanOrEqual(0);
    expect(new Set(offset)).toEqual(new Set([0]));
    for (let t = 0; t < 600; t++) expect(weights.slice(5 * t, 5 * t + 5).reduce((a, b) => a + b)).toBeCloseTo(1, 12);
  });

  test("follow an activity level", () => {
    const { weights } = backtest(
      { experts: ["a", "b"], forecasts: [[1, 2]], actual: [null], activity: [[1, 0.1]] },
      { net: false, weights: true },
    );
    expect(weights[0]).toBeGreaterThan(0.85);
  });
});

describe("where the experts agree", () => {
  /** Solar power: every third row is night, and by day all experts say too little. */
  const solar = (night) => {
    const data = world({ rounds: 300, error: (_t, _i, normal) => normal() - 10 });
    for (let t = 0; t < 300; t += 3) [data.forecasts[t], data.actual[t]] = [Array(5).fill(night), night];
    return data;
  };

  test.each([0, 40])("on %i, and are right, so do we", (night) => {
    for (const block of [1, 6]) {
      const { combined } = backtest(solar(night), { net: false, block, screen: false });
      expect(new Set(combined.filter((_, t) => t % 3 === 0))).toEqual(new Set([night]));
      expect(relative(solar(night), { block, screen: false }, 100)).toBeLessThan(0.05);
    }
  });

  test("on 0, so do we, even if they are wrong", () => {
    const data = { ...solar(0), actual: solar(5).actual };
    expect(new Set(backtest(data, { net: false }).combined.filter((_, t) => t % 3 === 0))).toEqual(new Set([0]));
  });

  test.each([1, 2])("only because %i of them repeat one biased forecast, it is corrected", (experts) => {
    expect(relative(world({ experts, error: () => 10 }), {}, 50)).toBeLessThan(0.03);
  });
});

test("a spike that one expert foresees for the first time is not thrown away", () => {
  const data = world({ rounds: 200, error: plain });
  data.forecasts[199][0] = 1000;
  const { combined, baseline } = backtest(data, { net: false });
  expect(combined[199] - data.actual[199]).toBeGreaterThan(0.75 * (baseline[199] - data.actual[199]));
});

test("20,000 experts are weighed", () => {
  const data = world({ rounds: 8, experts: 20_000, error: (_t, i, normal) => normal() + (i % 2) * 20 });
  expect(relative(data, { net: false }, 3)).toBeLessThan(0.1);
});

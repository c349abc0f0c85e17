import { describe, expect, test } from "vitest";
import { backtest, createAllocator, createCombiner, frontierGivenAverage } from "../../src/index.ts";
import { DOWN, play, repeat, table, UP } from "../support/gains.ts";
import { simulate } from "../support/simulate.ts";

test("on every sequence of 10 ups and downs, the exact strategy keeps both limits, and attains them", () => {
  const limit = frontierGivenAverage(10, 0.25);
  const regrets = Array.from({ length: 2 ** 10 }, (_, bits) => {
    const gains = table(10, 2, (t, i) => ((bits >> (t - 1)) & 1) ^ i);
    return play(gains, { method: "frontier", toAverage: 0.25 }).regret;
  });
  expect(Math.max(...regrets.map(({ best }) => best))).toBeCloseTo(limit.best, 12);
  expect(Math.max(...regrets.map(({ average }) => average))).toBeCloseTo(0.25, 12);
});

test("Prod is no difference algorithm on fractional gains", () => {
  const allocator = createAllocator({ experts: ["a", "b"], method: "prod", eta: 0.5, net: false });
  allocator.observe([1, 0.5]);
  allocator.observe([0, 0.5]);
  expect(allocator.weights()[0]).toBeCloseTo(0.4898, 4);
});

describe("Follow the Perturbed Leader", () => {
  /** The first expert's weights while it leads by 3. */
  function weightsAtLead(options) {
    const allocator = createAllocator({ experts: ["a", "b"], method: "fpl", eta: 0.1, net: false, ...options });
    for (const round of repeat(3, UP)) allocator.observe(round);
    return repeat(4000, [0.5, 0.5]).map((round) => {
      allocator.observe(round);
      return allocator.weights()[0];
    });
  }

  test.each(["uniform", "exponential"])("follows the leader as often as expected under %s noise", (noise) => {
    const drawn = weightsAtLead({ noise });
    expect(new Set(drawn)).toEqual(new Set([0, 1]));
    const share = drawn.reduce((total, weight) => total + weight) / drawn.length;
    expect(Math.abs(share - weightsAtLead({ noise, expected: true })[0])).toBeLessThan(0.025);
  });

  test("repeats itself for one seed only", () => {
    expect(weightsAtLead({ seed: 5 })).toEqual(weightsAtLead({ seed: 5 }));
    expect(weightsAtLead({ seed: 5 })).not.toEqual(weightsAtLead({ seed: 6 }));
  });
});

test.each(["prod", "d-prod", "extra-expert", "adahedge"])(
  "%s comes back from a lead that underflows weights",
  (method) => {
    const allocator = createAllocator({
      experts: ["a", "b"],
      method,
      net: false,
      ...(method !== "adahedge" && { eta: 0.5 }),
    });
    for (const round of [...repeat(5000, UP), ...repeat(20_000, DOWN)]) allocator.observe(round);
    expect(allocator.weights()[1]).toBeGreaterThan(0.99);
  },
);

test.each([
  "prod",
  "fpl",
  "best-worst",
  "phased-aggression",
  "extra-expert",
  "d-prod",
  "ab-prod",
  "adahedge",
  "frontier",
])("%s finds the better of two forecasters", (method) => {
  const data = { experts: ["good", "bad"], forecasts: repeat(2000, [10, 20]), actual: Array(2000).fill(10) };
  expect(backtest(data, { method, net: false }).combined.at(-1)).toBeCloseTo(10, 0);
});

describe("a wrapper", () => {
  const experts = ["a", "b"];

  test("takes any rule, given a bound on its regret", () => {
    const options = { method: "phased-aggression", inner: "mlpol" };
    expect(() => createAllocator({ experts, ...options, rounds: 10 })).toThrow(/no proven bound.*innerRegret/);
    expect(play(repeat(500, UP), { ...options, innerRegret: 4 }).regret.best).toBeLessThan(24);
  });

  test("refuses an inner method that is no rule", () => {
    expect(() => createAllocator({ experts, method: "ab-prod", inner: "median", rounds: 10 })).toThrow(
      /option inner needs a rule/,
    );
  });

  test("asks for the horizon that its inner rule needs, on forecasts too", () => {
    expect(() => createCombiner({ experts, method: "phased-aggression", innerRegret: 5 })).toThrow(/option rounds/);
  });
});

test("the two-expert methods refuse a third, and the exact one a run that would take too long", () => {
  expect(() => backtest(simulate({ experts: 3 }), { method: "frontier" })).toThrow(/at most 2 experts, not 3/);
  expect(() => createAllocator({ experts: ["a", "b", "c"], method: "fpl", expected: true, eta: 1 })).toThrow(
    /at most 2/,
  );
  expect(() => createAllocator({ experts: ["a", "b"], method: "frontier", rounds: 2e6 })).toThrow(/at most 1,000,000/);
});

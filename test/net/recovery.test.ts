import { describe, expect, test } from "vitest";
import { attack, backtest } from "../../src/index.ts";
import { coins, play } from "../support/gains.ts";
import { scripted } from "../support/scripted.ts";

/** The experts say 0 and 1. Returns the absolute error over the rounds from `from` on, in which the outcome is 0. */
function errorAfter(from, rounds, outcomeBefore, options) {
  const forecasts = Float64Array.from({ length: 2 * rounds }, (_, k) => k % 2);
  const actual = Float64Array.from({ length: rounds }, (_, t) => (t < from ? outcomeBefore(t) : 0));
  const { combined, standings } = backtest(
    { experts: ["a", "b"], forecasts, actual },
    { loss: "absolute", ...options },
  );
  expect(standings.get("").worstTrail).toBeLessThanOrEqual(1);
  return combined.subarray(from).reduce((total, value) => total + Math.abs(value), 0);
}

describe.each(["auto", "mlpol"])("%s learns again, where the average loses 15,000,", (method) => {
  test("after 70,000 alternating outcomes", () => {
    expect(errorAfter(70_000, 100_000, (t) => t % 2, { method })).toBeLessThan(1500);
  });

  test.each([1, 24])("after they alternate in runs of 24, forecast %i at a time", (block) => {
    expect(errorAfter(70_000, 100_000, (t) => Math.floor(t / 24) % 2, { method, block })).toBeLessThan(4000);
  });
});

test.each([
  { loss: "absolute", block: 1 },
  { loss: "square", block: 1 },
  { loss: "absolute", block: 24 },
  { loss: "square", block: 24 },
])("a few proposals of a billion do not freeze the net: %j", (options) => {
  const method = scripted((_, round) => (round < 100 && round % 20 === 0 ? 1e9 : 0));
  expect(errorAfter(100, 10_000, () => 0, { method, ...options })).toBeLessThan(500);
});

describe("the allocator's default, on two experts and 100,000 rounds,", () => {
  test("is forced to about a quarter of Phased Aggression's regret at most", () => {
    const [{ peak }] = attack({ rounds: 100_000, adversaries: ["starve"] });
    expect(peak.best).toBeLessThan(600);
    expect(peak.average).toBeLessThanOrEqual(1);
  });

  test.each([1, 2, 3])("soon finds the better of two coins (seed %i)", (seed) => {
    expect(play(coins(100_000, 2, { seed, others: 0.45 }), { net: true }).regret.best).toBeLessThan(270);
  });
});

test.each([
  { loss: "absolute", block: 1 },
  { loss: "square", block: 1 },
  { loss: "square", block: 24 },
])("the net learns again after a large lead was won and half of it given back: %j", (options) => {
  // The learner always says 0. It is right for 6,000 rows, and then wrong for far longer than the net can afford.
  const method = scripted(() => 0);
  const error = errorAfter(30_000, 60_000, (t) => Number(t >= 6000), { method, ...options });
  expect(error).toBeLessThan(4000);
});

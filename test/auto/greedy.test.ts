import { expect, test } from "vitest";
import { backtest } from "../../src/index.ts";
import { simulateCategories, simulateHub } from "../support/simulate-quantiles.ts";
import { mean, relativeLoss, unequal, unexplained, world } from "./support.ts";

const greedy = { method: "greedy", net: false };

/** Ensemble selection as published, on rows that are kept. */
function select(forecasts, actual) {
  const counts = forecasts[0].map(() => 0);
  const sums = actual.map(() => 0);
  let best = { loss: Infinity, weights: [] };
  for (let size = 1; size <= 100; size++) {
    const losses = counts.map((_, i) => mean(actual.map((y, t) => ((sums[t] + forecasts[t][i]) / size - y) ** 2)));
    const chosen = losses.indexOf(Math.min(...losses));
    counts[chosen]++;
    for (const t of sums.keys()) sums[t] += forecasts[t][chosen];
    if (losses[chosen] < best.loss) best = { loss: losses[chosen], weights: counts.map((count) => count / size) };
  }
  return best.weights;
}

test.each([1, 2, 3])("under square loss it selects what the published method does, seed %i", (seed) => {
  const data = world({ rounds: 80, seed, error: unequal });
  const { weights } = backtest(data, { ...greedy, block: 40, weights: true });
  expect([...weights.subarray(0, 5)]).toEqual(Array(5).fill(0.2));
  select(data.forecasts.slice(0, 40), data.actual.slice(0, 40)).forEach((weight, i) => {
    expect(weights[5 * 40 + i]).toBeCloseTo(weight, 12);
  });
});

test.each(["square", "absolute", "percentage", "pinball"])(
  "it beats the average of unequal experts under %s loss",
  (loss) => {
    expect(relativeLoss(world({ error: unequal }), { ...greedy, loss })).toBeLessThan(0.8);
  },
);

test("it beats the average of quantiles and of categories when some experts are bad", () => {
  expect(relativeLoss(simulateHub({ wild: 3 }), { ...greedy, baseline: "average" })).toBeLessThan(0.6);
  expect(relativeLoss(simulateCategories({ certain: 2 }), greedy)).toBeLessThan(1);
});

test("equal experts share a weight, and an absent one's goes to the row's mean", () => {
  const forecasts = [
    [1, 1, 5],
    [2, 2, 7],
    [null, 3, 9],
  ];
  const data = { experts: ["a", "b", "c"], forecasts, actual: [1, 2, null] };
  const { weights } = backtest(data, { ...greedy, weights: true });
  expect([...weights.subarray(3)]).toEqual([0.5, 0.5, 0, Number.NaN, 0.75, 0.25]);
  expect(unexplained(data, greedy)).toBeLessThan(1e-12);
});

import { describe, expect, it } from "vitest";
import { backtest } from "../../src/index.ts";
import { relativeLoss, simulateCategories, simulateHub } from "../support/simulate-quantiles.ts";

const seeds = (count) => Array.from({ length: count }, (_, i) => i + 1);
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

/** The mean over seeds of the loss relative to the per-level mean's. */
function onHubs(hub, options = {}, { first = 1, count = 5 } = {}) {
  return mean(
    seeds(count).map((seed) => {
      const data = simulateHub({ ...hub, seed });
      return relativeLoss(data, backtest(data, options), first);
    }),
  );
}

describe("auto on quantiles", () => {
  it.each([
    ["cutoffs 1 to 20 with one horizon", { cutoffs: 20, horizons: 1 }, 1],
    ["cutoffs 21 to 30 with four horizons", { cutoffs: 30, horizons: 4 }, 21],
  ])("gets three quarters of the median's gain when 3 of 15 teams triple their quantiles: %s", (_, size, first) => {
    const gain = (options) => 1 - onHubs({ ...size, wild: 3 }, options, { first, count: 20 });
    expect(gain({})).toBeGreaterThan(0.75 * gain({ method: "median", net: false }));
  });

  it("trims when any team may be wild, so that records are no guide", () => {
    expect(onHubs({ wild: 15, often: 0.2 })).toBeLessThan(0.5);
  });

  it("widens a pool that is too narrow, and narrows one that is too wide", () => {
    for (const width of [0.5, 2]) expect(onHubs({ width })).toBeLessThan(onHubs({ width }, { convex: true }) - 0.02);
  });

  it("costs little when the teams are alike and calibrated", () => {
    expect(onHubs({ variety: 0, bias: 0, noise: 0.05 })).toBeLessThan(1.02);
  });

  it("removes a bias that all teams share", () => {
    const data = simulateHub({ cutoffs: 60 });
    const raised = { ...data, actual: data.actual.map((value) => 1.4 * value) };
    expect(relativeLoss(raised, backtest(raised), 40)).toBeLessThan(0.7);
  });

  it("keeps quantiles of counts at or above 0 as it widens, and within a range", () => {
    const actual = seeds(80).map((t) => (t % 2 ? 0 : 10));
    const forecasts = actual.map(() => [
      [1, 4, 7],
      [2, 5, 8],
    ]);
    const data = { experts: ["a", "b"], levels: [0.1, 0.5, 0.9], forecasts, actual };
    expect(Math.min(...backtest(data).combined)).toBe(0);
    const skewed = { ...data, actual: actual.map(() => 10) };
    expect(Math.max(...backtest(skewed).combined)).toBeGreaterThan(10);
    expect(Math.max(...backtest(skewed, { range: [0, 10] }).combined)).toBe(10);
  });

  it("stays between the experts with convex", () => {
    const data = simulateHub({ width: 0.3, teams: 3 });
    backtest(data, { convex: true }).combined.forEach((value, at) => {
      const said = data.forecasts[Math.floor(at / 7)].map((forecast) => forecast[at % 7]);
      expect(value).toBeGreaterThanOrEqual(Math.min(...said) * (1 - 1e-12));
      expect(value).toBeLessThanOrEqual(Math.max(...said) * (1 + 1e-12));
    });
  });

  it("reports weights and an offset that give the mean of its quantiles where no trimming is needed", () => {
    const data = simulateHub({ teams: 4, series: 1, width: 0.5 });
    // Teams of one shape have the same order, and so the same weights, at every level.
    data.forecasts = data.forecasts.map((row) => row.map((own) => row[0].map((value) => value - row[0][3] + own[3])));
    const { combined, weights, offset } = backtest(data, { weights: true });
    data.forecasts.forEach((row, t) => {
      const weighted = row.reduce((sum, own, i) => sum + weights[4 * t + i] * mean(own), offset[t]);
      expect(weighted).toBeCloseTo(mean([...combined.subarray(7 * t, 7 * t + 7)]), 8);
    });
  });
});

describe("auto on categories", () => {
  const relative = (experts, loss) =>
    mean(
      seeds(5).map((seed) => {
        const standing = backtest(simulateCategories({ ...experts, seed }), { loss }).standings.get("");
        return standing.loss / standing.baselineLoss;
      }),
    );

  it.each(["log", "brier"])("sharpens timid experts, and sets aside those who say 0 or 1, under %s loss", (loss) => {
    expect(relative({ power: 0.5 }, loss)).toBeLessThan(0.98);
    expect(relative({ certain: 2 }, loss)).toBeLessThan(0.99);
  });

  it("costs little when the experts are alike", () => {
    expect(relative({ variety: 0 }, "log")).toBeLessThan(1.01);
  });
});

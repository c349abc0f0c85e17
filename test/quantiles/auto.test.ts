import { describe, expect, it } from "vitest";
import { backtest } from "../../src/index.ts";
import { gap } from "../auto/support.ts";
import { relativeLoss, simulateCategories, simulateHub } from "../support/simulate-quantiles.ts";

const seeds = (count) => Array.from({ length: count }, (_, i) => i + 1);
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

/** The mean over seeds of the loss relative to the per-level median's. */
function onHubs(hub, options = {}, { first = 1, count = 5 } = {}) {
  return mean(
    seeds(count).map((seed) => {
      const data = simulateHub({ ...hub, seed });
      return relativeLoss(data, backtest(data, options), first);
    }),
  );
}

describe("auto on quantiles", () => {
  it.each([1, 4])("beats the median when 3 of 15 teams triple their quantiles, with %i horizons", (horizons) => {
    expect(onHubs({ wild: 3, horizons })).toBeLessThan(0.99);
  });

  it("stays near the median, and far from the mean, when any team may be wild, so that records are no guide", () => {
    const hub = { wild: 15, often: 0.2 };
    expect(onHubs(hub)).toBeLessThan(1.2);
    expect(onHubs(hub, { method: "average", net: false })).toBeGreaterThan(2);
  });

  it.each([3, 15])(
    "shuts out a team that is off by twenty orders of magnitude, among %i, even the best one",
    (teams) => {
      const data = simulateHub({ teams });
      const bare = (forecasts) => relativeLoss(data, backtest({ ...data, forecasts }, { net: false }));
      for (let team = 0; team < 3; team++) {
        const wild = (own, i, t) => (i === team && t % 20 >= 15 ? own.map((value) => 1e20 * value) : own);
        expect(bare(data.forecasts.map((row, t) => row.map((own, i) => wild(own, i, t))))).toBeLessThan(1.15);
      }
    },
  );

  it.each([0.5, 2])("learns that all teams' intervals are %d times as wide as they should be", (width) => {
    const hub = { width, cutoffs: 60 };
    expect(onHubs(hub)).toBeLessThan(Math.min(0.97, onHubs(hub, { convex: true }) - 0.03));
  });

  it("widens where teams disagree, and not where they agree", () => {
    const width = (apart) => {
      const forecasts = [[-apart, apart].map((shift) => [9 + shift, 10 + shift, 11 + shift])];
      const data = { experts: ["a", "b"], levels: [0.1, 0.5, 0.9], forecasts, actual: [null] };
      const [low, , high] = backtest(data, { net: false }).combined;
      return high - low;
    };
    expect(width(0)).toBe(2);
    expect(width(1)).toBeGreaterThan(4);
  });

  it("says 0 at each level where every team does", () => {
    const actual = seeds(60).map(() => 9);
    const forecasts = actual.map(() => [
      [0, 1, 3],
      [0, 2, 4],
    ]);
    const { combined } = backtest({ experts: ["a", "b"], levels: [0.1, 0.5, 0.9], forecasts, actual }, { net: false });
    expect(combined.at(-3)).toBe(0);
    expect(combined.at(-2)).toBeGreaterThan(3);
  });

  it.each([[[0, 0.5, 1]], [[0.8, 0.9, 0.99]], [[0, 0.01, 0.2]]])(
    "gives ordered, finite quantiles at the levels %j",
    (levels) => {
      const hub = simulateHub({ asleep: 0.3 });
      const data = {
        ...hub,
        levels,
        forecasts: hub.forecasts.map((row) => row.map((own) => own?.slice(2, 5) ?? null)),
      };
      const result = backtest(data, { net: false });
      expect(result.combined.every((value, at) => at % 3 === 0 || value >= result.combined[at - 1])).toBe(true);
      expect(relativeLoss(data, result)).toBeLessThan(1.05);
    },
  );

  it("does not depend on the order of teams or series, or on a series' unit", () => {
    const data = simulateHub({ horizons: 3, asleep: 0.2 });
    const unit = (t) => 1e9 ** (Number(data.series[t][1]) - 2);
    const changed = {
      ...data,
      series: data.series.map((name) => `${9 - Number(name[1])}`),
      forecasts: data.forecasts.map((row, t) =>
        row.map((own) => own?.map((value) => unit(t) * value) ?? null).reverse(),
      ),
      actual: data.actual.map((value, t) => unit(t) * value),
    };
    const unscaled = backtest(changed, { net: false }).combined.map((value, at) => value / unit(Math.floor(at / 7)));
    expect(gap(unscaled, backtest(data, { net: false }).combined)).toBeLessThan(1e-9);
  });

  it("costs little when the teams are alike and calibrated", () => {
    expect(onHubs({ variety: 0, bias: 0, noise: 0.05 })).toBeLessThan(1.02);
  });

  it.each([2, 5])("soon stops widening when %i models disagree but are each calibrated", (teams) => {
    const panel = { teams, series: 30, cutoffs: 8, noise: 0.25, variety: 0, bias: 0 };
    const [widened, plain] = [false, true].map((convex) => onHubs(panel, { net: false, convex }, { first: 4 }));
    expect(widened / plain).toBeLessThan(1.02);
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

  it("reports weights and an offset that give the mean of its quantiles", () => {
    const data = simulateHub({ teams: 4, series: 1, width: 0.5 });
    const { combined, weights, offset } = backtest(data, { weights: true, net: false });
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
    expect(relative({ power: 0.5 }, loss)).toBeLessThan(0.99);
    expect(relative({ certain: 2 }, loss)).toBeLessThan(0.99);
  });

  it("costs little when the experts are alike", () => {
    expect(relative({ variety: 0 }, "log")).toBeLessThan(1.01);
  });
});

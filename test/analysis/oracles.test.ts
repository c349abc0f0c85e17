import { describe, expect, test } from "vitest";
import { backtest, oracle } from "../../src/index.ts";
import { operaData, operaOracles } from "../support/opera.ts";
import { draws, simulate } from "../support/simulate.ts";

const settingsOf = ({ loss }) => ({ loss, tau: loss === "pinball" ? 0.9 : undefined });

describe("against opera", () => {
  const mixes = operaOracles.filter((run) => ["expert", "convex", "linear"].includes(run.oracle));

  test.each(mixes)("the $oracle oracle under $loss loss is at least as good", (run) => {
    const { loss, choices } = oracle(operaData, run.oracle, settingsOf(run));
    expect(loss).toBeLessThan(run.meanLoss * (1 + 1e-9));
    if (!run.exact) return;
    expect(loss / run.meanLoss).toBeCloseTo(1, 9);
    for (const [i, name] of operaData.experts.entries())
      expect(choices[0].weights[name]).toBeCloseTo(run.weights[i], 6);
  });

  test.each(operaOracles.filter((run) => run.oracle === "shifting"))(
    "every sequence under $loss loss matches",
    (run) => {
      const { lossBySwitches } = oracle(operaData, "shifting", { ...settingsOf(run), switches: 500 }).choices[0];
      expect(lossBySwitches).toHaveLength(112);
      for (const [k, loss] of run.meanLossByMaxSwitches.entries()) expect(lossBySwitches[k] / loss).toBeCloseTo(1, 9);
      const { loss, choices } = oracle(operaData, "shifting", { ...settingsOf(run), switches: 7 });
      expect(loss / run.meanLossByMaxSwitches[7]).toBeCloseTo(1, 9);
      expect(choices[0].sequence.length).toBeLessThanOrEqual(8);
    },
  );
});

/** Histories of three experts in every shape. */
function histories() {
  const { uniform, normal } = draws(5);
  const points = simulate({ rounds: 120, experts: 3 });
  const { experts } = points;
  const chances = points.actual.map(() => 0.1 + 0.8 * uniform());
  const guess = (chance, i) => Math.min(1, Math.max(0, chance + 0.1 * (i + 1) * normal()));
  const event = {
    experts,
    forecasts: chances.map((chance) => experts.map((_, i) => guess(chance, i))),
    actual: chances.map((chance) => Number(uniform() < chance)),
  };
  const categories = {
    experts,
    categories: ["x", "y", "z"],
    forecasts: event.forecasts.map((row) => row.map((p) => [p, (1 - p) / 4, (3 * (1 - p)) / 4])),
    actual: event.actual.map((happened) => (happened ? 0 : uniform() < 0.25 ? 1 : 2)),
  };
  const quantiles = {
    ...points,
    levels: [0.1, 0.5, 0.8],
    forecasts: points.forecasts.map((row) => row.map((value, i) => [value - 1 - i, value, value + 1])),
  };
  return [
    ...["square", "absolute", "percentage"].map((loss) => ["points", loss, points]),
    ["quantiles", "pinball", quantiles],
    ...["log", "brier"].flatMap((loss) => [
      ["an event", loss, event],
      ["categories", loss, categories],
    ]),
  ];
}

test.each(histories())("no nearby weights beat the convex mix of %s under %s loss", (_, loss, data) => {
  const lossOf = (baseline) =>
    backtest(data, { loss, baseline, method: "average" }).standings.get("").baselineLoss / 120;
  const { loss: least, choices } = oracle(data, "convex", { loss });
  const [{ weights }] = choices;
  expect(lossOf(weights) / least).toBeCloseTo(1, 10);
  for (const from of data.experts) {
    for (const to of data.experts.filter((name) => name !== from)) {
      const moved = Math.min(weights[from], 1e-4);
      const nearby = { ...weights, [from]: weights[from] - moved, [to]: weights[to] + moved };
      expect(lossOf(nearby)).toBeGreaterThan(least * (1 - 1e-10));
    }
  }
});

describe.each(["square", "absolute"])("under %s loss", (loss) => {
  test("repeated experts and a large shared level change nothing", () => {
    const data = simulate({ experts: 3 });
    const crowded = {
      experts: [...data.experts, "copy", "mean"],
      forecasts: data.forecasts.map(([a, b, c]) => [a, b, c, a, (a + b) / 2].map((value) => value + 1e7)),
      actual: data.actual.map((value) => value + 1e7),
    };
    expect(oracle(crowded, "convex", { loss }).loss).toBeCloseTo(oracle(data, "convex", { loss }).loss, 7);
    expect(oracle(crowded, "linear", { loss }).loss).toBeLessThan(oracle(crowded, "convex", { loss }).loss);
  });

  test("a mix that is exact is found among many experts", () => {
    const data = simulate({ rounds: 500, experts: 40 });
    const exactly = (a, b) => ({ ...data, actual: data.forecasts.map((row) => a * row[3] + b * row[17]) });
    expect(oracle(exactly(0.3, 0.7), "convex", { loss }).choices[0].weights.e17).toBeCloseTo(0.7, 8);
    expect(oracle(exactly(2, -0.5), "linear", { loss }).choices[0].weights.e17).toBeCloseTo(-0.5, 8);
  });

  test.each(["expert", "convex", "linear", "shifting"])(
    "the %s oracle copes with one row and a perfect expert",
    (name) => {
      expect(oracle({ experts: ["a", "b"], forecasts: [[1, 3]], actual: [3] }, name, { loss }).loss).toBeCloseTo(0, 9);
      expect(oracle({ experts: ["a"], forecasts: [[0], [0]], actual: [0, 0] }, name, { loss }).loss).toBe(0);
    },
  );
});

test("the average stands in for an absent expert, and each series has its own best", () => {
  const forecasts = [
    [2, null, 4],
    [0, 1, 5],
    [1, 5, 9],
  ];
  const data = { experts: ["a", "b", "c"], forecasts, actual: [3, 1, 9], series: ["x", "x", "y"] };
  const { loss, choices } = oracle(data, "expert");
  expect(loss).toBe(0);
  expect(choices.map(({ series, weights }) => [series, weights.b, weights.c])).toEqual([
    ["x", 1, 0],
    ["y", 0, 1],
  ]);
});

test("what cannot be done is refused", () => {
  expect(() => oracle(operaData, "best")).toThrow(/no oracle "best"/);
  expect(() => oracle(operaData, "shifting", { switches: -1 })).toThrow(/option switches must be a whole number/);
  expect(() => oracle(simulate({ rounds: 2, experts: 501 }), "convex")).toThrow(/would take too long/);
});

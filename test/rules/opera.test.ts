import { describe, expect, test } from "vitest";
import { backtest } from "../../src/index.ts";
import { operaActivity, operaData, operaRuns } from "../support/opera.ts";
import { draws, simulate } from "../support/simulate.ts";

const NAMES = { EWA: "ew", FS: "fixed-share", MLpol: "mlpol", MLewa: "mlewa", BOA: "boa", OGD: "ogd", Ridge: "ridge" };
const RULES = ["ew", "fixed-share", "mlpol", "mlprod", "mlewa", "boa", "ogd", "ridge"];

function bare(data, options) {
  const result = backtest(data, { net: false, weights: true, ...options });
  const { loss, baselineLoss, scored } = result.standings.get("");
  return { ...result, relative: loss / baselineLoss, meanLoss: loss / scored };
}

function largestGap(ours, theirs) {
  return Math.max(...Array.from(theirs, (value, i) => Math.abs(ours[i] - value) / Math.max(1, Math.abs(value))));
}

test.each(operaRuns)("matches opera's run $id", (run) => {
  const { simplex: _, ...parameters } = run.params;
  const options = { method: NAMES[run.rule], loss: run.loss, tau: run.tau ?? undefined, ...parameters };
  if (run.rule !== "Ridge") options.gradient = run.gradient;
  if (run.rule === "OGD") options.centre = false;
  const data = {
    experts: operaData.experts,
    forecasts: [...operaData.forecasts, [1, 2, 3]],
    actual: [...operaData.actual, null],
    activity: run.awake ? [...operaActivity, [1, 1, 1]] : undefined,
  };
  const { combined, weights, meanLoss } = bare(data, options);
  expect(largestGap(combined, run.predictions)).toBeLessThan(1e-9);
  expect(meanLoss / run.meanLoss).toBeCloseTo(1, 9);
  if (run.finalWeights) expect(largestGap(weights.slice(-3), run.finalWeights)).toBeLessThan(1e-9);
});

describe.each(RULES)("%s with its defaults", (method) => {
  const data = simulate({ rounds: 600, asleep: 0.1 });

  test("beats the average when one expert is far off", () => {
    const forecasts = data.forecasts.map(([first, ...others]) => [first + 8, ...others]);
    expect(bare({ ...data, forecasts }, { method }).relative).toBeLessThan(0.6);
  });

  test.each([1e-6, 1e6])("plays the same weights when every value is multiplied by %d", (factor) => {
    const scaled = {
      ...data,
      forecasts: data.forecasts.map((row) => row.map((value) => factor * value)),
      actual: data.actual.map((value) => factor * value),
    };
    const played = (history) => bare(history, { method }).weights.map((weight) => weight || 0);
    expect(largestGap(played(scaled), played(data))).toBeLessThan(1e-7);
  });

  test("gives an expert the same weight whatever its name, while others sleep", () => {
    const renamed = { ...data, experts: data.experts.toReversed() };
    expect(largestGap(bare(renamed, { method }).combined, bare(data, { method }).combined)).toBeLessThan(1e-9);
  });

  test("starts from the prior, and still shows it after the first round", () => {
    const close = { experts: ["a", "b"], forecasts: Array(2).fill([9, 11]), actual: [10.01, null] };
    const secondWeight = (a) =>
      bare(close, { method, prior: { a, b: 1 - a }, gradient: method === "ridge" ? undefined : false }).weights;
    expect(secondWeight(0.9)[0]).toBeCloseTo(0.9, 12);
    // These two forget their start by design: one follows positive regret alone, the other's first step is whole.
    if (!["mlpol", "ogd"].includes(method)) expect(secondWeight(0.9)[2]).toBeGreaterThan(secondWeight(0.1)[2] + 0.2);
  });
});

test("centred steps let ogd learn where all forecasts share a large level", () => {
  const data = simulate({ rounds: 600 });
  const raised = {
    ...data,
    forecasts: data.forecasts.map((row) => row.map((value) => value + 1e5)),
    actual: data.actual.map((value) => value + 1e5),
  };
  expect(bare(raised, { method: "ogd", centre: false }).relative).toBeCloseTo(1, 2);
  expect(bare(raised, { method: "ogd" }).relative).toBeCloseTo(bare(data, { method: "ogd" }).relative, 6);
});

test("fixed share follows a change of the best expert that exponential weights miss", () => {
  const { normal } = draws(3);
  const forecasts = Array.from({ length: 2000 }, (_, t) =>
    (t < 1000 ? [0, 2] : [2, 0]).map((bias) => bias + 0.1 * normal()),
  );
  const data = { experts: ["a", "b"], forecasts, actual: forecasts.map(() => 0) };
  const relative = (method) => bare(data, { method, gradient: false }).relative;
  expect(relative("fixed-share")).toBeLessThan(0.2);
  expect(relative("ew")).toBeGreaterThan(1);
});

test("ridge refuses other losses, and more experts than it can afford", () => {
  expect(() => bare(operaData, { method: "ridge", loss: "absolute" })).toThrow(/needs square loss/);
  expect(() => bare(simulate({ rounds: 1, experts: 501 }), { method: "ridge" })).toThrow(/at most 500 experts/);
});

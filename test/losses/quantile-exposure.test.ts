import { describe, expect, it } from "vitest";
import { quantileLoss } from "../../src/losses/quantile.ts";
import { draws } from "../support/simulate.ts";

function step(id, levels, baseline, forecast) {
  const target = {
    id,
    width: levels.length,
    levels: Float64Array.from(levels),
    baseline: Float64Array.from(baseline),
    outcome: new Float64Array(1),
  };
  return { target, forecast: Float64Array.from(forecast) };
}

function randomSteps(seed, count) {
  const { uniform, normal } = draws(seed);
  return Array.from({ length: count }, (_, id) => {
    const width = 1 + Math.floor(6 * uniform());
    const sorted = (draw) => Array.from({ length: width }, draw).sort((a, b) => a - b);
    // Whole numbers give ties, and even levels give the baseline's loss a flat bottom.
    const value = seed % 2 ? () => 3 * normal() : () => Math.round(2 * normal());
    const levels = sorted(seed % 3 ? uniform : (_, k) => (k + 1) / (width + 1));
    return step(id, levels, sorted(value), sorted(value));
  });
}

/** The definition, over a fine grid of outcomes and the quantiles themselves. */
function byDefinition(steps, worst, budget) {
  const grid = Array.from({ length: 1501 }, (_, i) => i / 50 - 15);
  const events = steps.flatMap(({ target, forecast }, i) =>
    [...grid, ...target.baseline, ...forecast].map((outcome) => {
      target.outcome[0] = outcome;
      const loss = quantileLoss.value(target.baseline, 0, target);
      return { i, loss, excess: quantileLoss.value(forecast, 0, target) - loss };
    }),
  );
  const costs = steps.map(() => 0);
  let exposure = 0;
  for (const { i, loss, excess } of events.sort((a, b) => a.loss - b.loss)) {
    costs[i] = Math.max(costs[i], excess);
    exposure = Math.max(exposure, costs.reduce((a, b) => a + b) - budget * Math.max(0, loss - worst));
  }
  return exposure;
}

function booked(steps) {
  const exposure = quantileLoss.createExposure();
  for (const { target, forecast } of steps) exposure.book(target, forecast);
  return exposure;
}

describe("the exposure of quantiles", () => {
  it("is never below its definition, and close to it", () => {
    let slack = 0;
    for (let seed = 1; seed <= 120; seed++) {
      const steps = randomSteps(seed, 1 + (seed % 4));
      const [worst, budget] = [[0.01, 1, 3, 8, 100][seed % 5], [0.1, 0.75, 1, 1, 2, 5, 0][seed % 7]];
      const exact = byDefinition(steps, worst, budget);
      const total = booked(steps).total(worst, budget);
      expect(total).toBeGreaterThanOrEqual(exact - 1e-9);
      expect(total).toBeLessThan(1.1 * exact + 0.15);
      slack += total - exact;
    }
    expect(slack / 120).toBeLessThan(0.02);
  });

  it("charges a widening for one outcome, not for the worst of each level", () => {
    const { target, forecast } = step(0, [0.1, 0.9], [-1, 1], [-2, 2]);
    expect(booked([]).alone(target, forecast, 100)).toBeCloseTo(0.2);
    const narrowed = step(0, [0.1, 0.9], [-2, 2], [-1, 1]);
    expect(booked([]).alone(narrowed.target, narrowed.forecast, 100)).toBeCloseTo(0.8);
  });

  it("depends on what is pending alone, to the bit, and keeps no part of the round", () => {
    const steps = randomSteps(5, 6);
    const exposure = booked([]);
    for (const { target, forecast } of randomSteps(5, 6)) {
      const foreseen = exposure.totalWith(target, forecast, 2, 1);
      exposure.book(target, forecast);
      target.baseline.fill(Number.NaN);
      forecast.fill(Number.NaN);
      expect(exposure.total(2, 1)).toBe(foreseen);
    }
    for (const id of [0, 3]) exposure.release(steps[id].target, steps[id].forecast);
    expect(exposure.total(3, 1)).toBe(booked([1, 2, 4, 5].map((id) => steps[id])).total(3, 1));
  });

  it("stays an upper bound with hundreds of forecasts pending", () => {
    const steps = randomSteps(7, 250);
    expect(booked(steps).total(0.01, 20)).toBeGreaterThanOrEqual(byDefinition(steps, 0.01, 20));
  });
});

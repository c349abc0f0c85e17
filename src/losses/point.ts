import type { Loss, Target } from "./loss.ts";
import { type StepCost, SummedExposure } from "./summed-exposure.ts";

/** Under percentage loss, smaller outcomes would overflow the learners' sums of squares. */
const SMALLEST_DIVISOR = 1e-60;

function distance(target: Target, forecast: Float64Array): number {
  return Math.abs(forecast[0] - target.baseline[0]);
}

const squareCost: StepCost = {
  size: distance,
  extra: (_target, _forecast, size) => size * size,
  bound(steps, squares, worst, budget) {
    const worstError = Math.sqrt(worst);
    // Past this point the costliest outcome is a new worst round, which also raises the budget.
    return steps / budget > worstError
      ? squares + (steps * steps) / budget + budget * worst
      : squares + 2 * worstError * steps;
  },
};

export const square: Loss = {
  value(forecast, at, { outcome }) {
    const error = forecast[at] - outcome[0];
    return error * error;
  },
  slope: (forecast, _k, { outcome }) => 2 * (forecast[0] - outcome[0]),
  createExposure: () => new SummedExposure(squareCost),
};

const absoluteCost: StepCost = { size: distance };

export const absolute: Loss = {
  value: (forecast, at, { outcome }) => Math.abs(forecast[at] - outcome[0]),
  slope: (forecast, _k, { outcome }) => Math.sign(forecast[0] - outcome[0]),
  createExposure: () => new SummedExposure(absoluteCost),
};

const percentageCost: StepCost = {
  size(target, forecast) {
    const step = distance(target, forecast);
    return step === 0 ? 0 : step / Math.abs(target.baseline[0]);
  },
  // Only a step away from zero costs more as the outcome nears zero.
  extra: ({ baseline }, forecast, size) => (Math.abs(forecast[0]) > Math.abs(baseline[0]) ? size : 0),
  bound: (steps, outward, worst, budget) =>
    outward <= budget && outward < Infinity ? steps + worst * outward : Infinity,
};

export const percentage: Loss = {
  value: (forecast, at, { outcome }) => Math.abs((forecast[at] - outcome[0]) / outcome[0]),
  slope: (forecast, _k, { outcome }) => Math.sign(forecast[0] - outcome[0]) / Math.abs(outcome[0]),
  refuses: (outcome) =>
    Math.abs(outcome) < SMALLEST_DIVISOR
      ? `percentage loss cannot divide by the outcome ${outcome}. Use absolute or square loss`
      : undefined,
  createExposure: () => new SummedExposure(percentageCost),
};

/** The pinball loss at level `tau` of a forecast that is `error` above the outcome. */
export function pinballOf(error: number, tau: number): number {
  return error > 0 ? (1 - tau) * error : -tau * error;
}

/** Pinball loss for point forecasts that all aim at the one quantile `tau`. */
export function pinball(tau: number): Loss {
  const cost: StepCost = { size: ({ baseline }, forecast) => pinballOf(forecast[0] - baseline[0], tau) };
  return {
    value: (forecast, at, { outcome }) => pinballOf(forecast[at] - outcome[0], tau),
    slope: (forecast, _k, { outcome }) => (outcome[0] < forecast[0] ? 1 - tau : -tau),
    createExposure: () => new SummedExposure(cost),
  };
}

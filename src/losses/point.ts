import type { Cost, Loss } from "./loss.ts";

/** Under percentage loss, smaller outcomes would overflow the learners' sums of squares. */
const SMALLEST_DIVISOR = 1e-60;

function distance(baseline: Float64Array, forecast: Float64Array, at: number): number {
  return Math.abs(forecast[at] - baseline[at]);
}

const squareCost: Cost = {
  size: distance,
  extra: (_baseline, _forecast, size) => size * size,
  // By Cauchy and Schwarz, steps with these squares lose at most Q + 2·√(Q·w) while the baseline loses w.
  sizeOfRound: Math.sqrt,
  bound(steps, squares, badRound, budget) {
    const worstError = Math.sqrt(badRound);
    // Past this point the costliest outcome is a new worst round, which also raises the budget.
    return steps > budget * worstError
      ? squares + (steps * steps) / budget + budget * badRound
      : squares + 2 * worstError * steps;
  },
};

export const square: Loss = {
  cost: squareCost,
  value(forecast, at, { outcome }) {
    const error = forecast[at] - outcome[0];
    return error * error;
  },
  slope: (forecast, _k, { outcome }) => 2 * (forecast[0] - outcome[0]),
};

export const absolute: Loss = {
  cost: { size: distance },
  value: (forecast, at, { outcome }) => Math.abs(forecast[at] - outcome[0]),
  slope: (forecast, _k, { outcome }) => Math.sign(forecast[0] - outcome[0]),
};

const percentageCost: Cost = {
  size(baseline, forecast, at) {
    const step = distance(baseline, forecast, at);
    return step === 0 ? 0 : step / Math.abs(baseline[at]);
  },
  // Only a step away from zero costs more as the outcome nears zero.
  extra: (baseline, forecast, size) => (Math.abs(forecast) > Math.abs(baseline) ? size : 0),
  bound: (steps, outward, badRound, budget) =>
    outward <= budget && outward < Infinity ? steps + badRound * outward : Infinity,
};

export const percentage: Loss = {
  cost: percentageCost,
  value: (forecast, at, { outcome }) => Math.abs((forecast[at] - outcome[0]) / outcome[0]),
  slope: (forecast, _k, { outcome }) => Math.sign(forecast[0] - outcome[0]) / Math.abs(outcome[0]),
  refuses: (outcome) =>
    Math.abs(outcome) < SMALLEST_DIVISOR
      ? {
          cause: `percentage loss cannot divide by the outcome ${outcome}`,
          remedies: [{ advice: "Score the errors themselves", set: { loss: "absolute" } }],
        }
      : undefined,
};

/** The pinball loss at level `tau` of a forecast that is `error` above the outcome. */
export function pinballOf(error: number, tau: number): number {
  return error > 0 ? (1 - tau) * error : -tau * error;
}

/** Pinball loss for point forecasts that all aim at the one quantile `tau`. */
export function pinball(tau: number): Loss {
  return {
    cost: { size: (baseline, forecast, at) => pinballOf(forecast[at] - baseline[at], tau) },
    value: (forecast, at, { outcome }) => pinballOf(forecast[at] - outcome[0], tau),
    slope: (forecast, _k, { outcome }) => (outcome[0] < forecast[0] ? 1 - tau : -tau),
  };
}

import type { Loss } from "./loss.ts";
import { type StepCost, SummedExposure } from "./summed-exposure.ts";

/** The total-variation distance from the baseline's weights. */
const cost: StepCost = {
  size({ width, baseline }, weights) {
    let moved = 0;
    for (let i = 0; i < width; i++) moved += Math.abs(weights[i] - baseline[i]);
    return moved / 2;
  },
};

/** What weights fall short of the full gain, for gains scaled to [0, 1]. */
export const gainsLoss: Loss = {
  badRound: 1,
  value(weights, at, { width, outcome }) {
    let gain = 0;
    for (let i = 0; i < width; i++) gain += weights[at + i] * outcome[i];
    return 1 - gain;
  },
  slope: (_weights, k, { outcome }) => -outcome[k],
  createExposure: () => new SummedExposure(cost),
};

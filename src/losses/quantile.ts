import type { Loss } from "./loss.ts";
import { pinballOf } from "./point.ts";
import { type StepCost, SummedExposure } from "./summed-exposure.ts";

const cost: StepCost = {
  size({ width, levels, baseline }, forecast) {
    let total = 0;
    for (let k = 0; k < width; k++) total += pinballOf(forecast[k] - baseline[k], levels[k]);
    return total;
  },
};

/** Pinball loss summed over the levels of one forecast. */
export const quantileLoss: Loss = {
  value(forecast, at, { width, levels, outcome }) {
    let total = 0;
    for (let k = 0; k < width; k++) total += pinballOf(forecast[at + k] - outcome[0], levels[k]);
    return total;
  },
  slope: (forecast, k, { levels, outcome }) => (outcome[0] < forecast[k] ? 1 : 0) - levels[k],
  createExposure: () => new SummedExposure(cost),
};

import type { Loss } from "./loss.ts";
import { pinballOf } from "./point.ts";
import { QuantileExposure } from "./quantile-exposure.ts";

/** Pinball loss summed over the levels of one forecast. */
export const quantileLoss: Loss = {
  value(forecast, at, { width, levels, outcome }) {
    let total = 0;
    for (let k = 0; k < width; k++) total += pinballOf(forecast[at + k] - outcome[0], levels[k]);
    return total;
  },
  slope: (forecast, k, { levels, outcome }) => (outcome[0] < forecast[k] ? 1 : 0) - levels[k],
  createExposure: () => new QuantileExposure(),
};

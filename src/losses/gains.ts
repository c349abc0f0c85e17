import type { Loss } from "./loss.ts";

/** What weights fall short of the full gain, for gains scaled to [0, 1]. */
export const gainsLoss: Loss = {
  badRound: 1,
  cost: {
    /** The total-variation distance from the baseline's weights. */
    size(baseline, weights, at, { width }) {
      let moved = 0;
      for (let i = at; i < at + width; i++) moved += Math.abs(weights[i] - baseline[i]);
      return moved / 2;
    },
  },
  value(weights, at, { width, outcome }) {
    let gain = 0;
    for (let i = 0; i < width; i++) gain += weights[at + i] * outcome[i];
    return 1 - gain;
  },
  slope: (_weights, k, { outcome }) => -outcome[k],
};

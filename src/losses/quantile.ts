import type { Loss, Target } from "./loss.ts";
import { pinballOf } from "./point.ts";

/**
 * The most that sorted quantiles can lose to a sorted baseline, over all outcomes. As the outcome rises, the excess is
 * linear, and its slope rises by 1 at each of our quantiles and falls by 1 at each of the baseline's.
 */
function largestExcess(baseline: Float64Array, forecast: Float64Array, at: number, { width, levels }: Target): number {
  let excess = 0;
  for (let k = 0; k < width; k++) excess += (1 - levels[k]) * (forecast[at + k] - baseline[at + k]);
  let largest = Math.max(0, excess);
  let outcome = baseline[at];
  for (let theirs = 0, ours = 0; theirs < width; ) {
    const isOurs = ours < width && forecast[at + ours] < baseline[at + theirs];
    const next = isOurs ? forecast[at + ours] : baseline[at + theirs];
    excess += (ours - theirs) * (next - outcome);
    largest = Math.max(largest, excess);
    outcome = next;
    if (isOurs) ours++;
    else theirs++;
  }
  return largest;
}

/** Pinball loss summed over the levels of one forecast. */
export const quantileLoss: Loss = {
  cost: { size: largestExcess },
  value(forecast, at, { width, levels, outcome }) {
    let total = 0;
    for (let k = 0; k < width; k++) total += pinballOf(forecast[at + k] - outcome[0], levels[k]);
    return total;
  },
  slope: (forecast, k, { levels, outcome }) => (outcome[0] < forecast[k] ? 1 : 0) - levels[k],
};

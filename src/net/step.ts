import { copy } from "../base/vectors.ts";
import type { Target } from "../losses/loss.ts";

/** A round as the net sees it: a step from the baseline towards the learner's proposal. */
export interface Step extends Target {
  readonly proposal: Float64Array;
  readonly issued: Float64Array;
  /** What the net wrote here at issue, it gets back at scoring. */
  readonly bet: Float64Array;
  /** The share of the step that was taken, in [0, 1]. */
  trust: number;
}

/** Writes the forecast at this trust to `issued`. Every operation is monotone, so sorted quantiles stay sorted. */
export function blend(step: Step, trust: number): void {
  step.trust = trust;
  if (trust === 1) copy(step.proposal, 0, step.issued, 0, step.width);
  else interpolate(step);
}

function interpolate({ width, baseline, proposal, issued, trust }: Step): void {
  for (let k = 0; k < width; k++) {
    const from = baseline[k];
    const to = proposal[k];
    const value = (1 - trust) * from + trust * to;
    // Rounding must not carry the result past either end.
    issued[k] = Math.min(Math.max(value, Math.min(from, to)), Math.max(from, to));
  }
}

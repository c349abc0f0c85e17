import type { Target } from "../losses/loss.ts";

/** A round as the net sees it: one step from the baseline towards the learner's proposal. */
export interface Step {
  /** How many rounds its series had before it. */
  readonly number: number;
  readonly length: number;
  /** The vectors are indexed `row * width + k`. */
  readonly width: number;
  readonly baseline: Float64Array;
  readonly proposal: Float64Array;
  readonly issued: Float64Array;
  /** By row: 1 until it is scored or given up. */
  readonly pending: Float64Array;
  /** By row: 1 where `issued` stands as an earlier run left it, whatever the trust. Left out, no row does. */
  readonly fixed: Uint8Array | undefined;
  /** The share of the step that was taken, in [0, 1]. */
  trust: number;
  /** Its pending rows' two terms in the exposure. */
  size: number;
  extra: number;
  /** Set where the first stage could not afford the whole step. */
  bet: Bet | undefined;
  target(row: number): Target;
}

/** What the second stage has riding on a round. */
export interface Bet {
  /** Each account's stake. */
  readonly stakes: Float64Array;
  /** The most that the rest of the step could cost. */
  readonly risk: number;
  /** The share of the step that the first stage left, and the share of what the stakes asked for that was granted. */
  readonly rest: number;
  readonly granted: number;
  /** The baseline's loss less the proposal's, over the rows scored so far. */
  advantage: number;
}

/** Writes the forecast at this trust to `issued`. Every operation is monotone, so sorted quantiles stay sorted. */
export function blend(step: Step, trust: number): void {
  const { length, width, baseline, proposal, issued, fixed } = step;
  step.trust = trust;
  for (let row = 0; row < length; row++) {
    if (fixed !== undefined && fixed[row] === 1) continue;
    for (let at = row * width, end = at + width; at < end; at++) {
      const from = baseline[at];
      const to = proposal[at];
      const value = (1 - trust) * from + trust * to;
      // Rounding must not carry the result past either end.
      issued[at] = Math.min(Math.max(value, Math.min(from, to)), Math.max(from, to));
    }
  }
}

import type { StateTree } from "../base/state.ts";

/**
 * One round's result. Expert i's regret, what we would have won by following it, is
 * `awake[i] * scale * (gains[i] - own)`. This form lets the gradient trick pass the forecasts without a copy.
 *
 * A rule that needs bounded gains gets them in [0, 1] with a scale of 1, and a sleeping expert's gain equal to `own`.
 * The arrays may be longer than the number of experts, and are reused by the next round.
 */
export interface Feedback {
  gains: Float64Array;
  awake: Float64Array;
  /** The gain of the weights that were proposed for this round. */
  own: number;
  scale: number;
}

/** Gains in, weights out. Experts are numbered in the order in which they joined. */
export interface Rule {
  readonly state: StateTree;
  /** Experts have joined at the end. The prior has one entry per expert, sums to 1, and may be kept but not changed. */
  resize(prior: Float64Array): void;
  /**
   * Writes each expert's weight times its activity, in any scale, and returns their sum. It must not change the state.
   * A sum of 0 means that the rule has no view on the experts who are awake.
   */
  weigh(awake: Float64Array, weights: Float64Array): number;
  update(feedback: Feedback): void;
}

/** Writes `awake[i] * scores[i]` for every score, and returns the sum. */
export function weighBy(scores: Float64Array, awake: Float64Array, weights: Float64Array): number {
  let mass = 0;
  for (let i = 0; i < scores.length; i++) {
    weights[i] = awake[i] * scores[i];
    mass += weights[i];
  }
  return mass;
}

/** Like `rule.weigh`, but the sum is always positive: where the rule has no view, those awake share equally. */
export function weighOrShare(rule: Rule, experts: number, awake: Float64Array, weights: Float64Array): number {
  let mass = rule.weigh(awake, weights);
  if (mass > 0 && mass < Infinity) return mass;
  mass = 0;
  for (let i = 0; i < experts; i++) {
    weights[i] = awake[i];
    mass += awake[i];
  }
  return mass;
}

/** The rule's weights, summing to 1. */
export function distribute(rule: Rule, experts: number, awake: Float64Array, weights: Float64Array): void {
  const mass = weighOrShare(rule, experts, awake, weights);
  for (let i = 0; i < experts; i++) weights[i] /= mass;
}

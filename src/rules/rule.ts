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

/** Writes the weights of two experts, given the first one's share, and returns their sum. */
export function weighPair(first: number, awake: Float64Array, weights: Float64Array): number {
  weights[0] = awake[0] * first;
  weights[1] = awake[1] * (1 - first);
  return weights[0] + weights[1];
}

/** Adds to each expert's total what it won in this round over the gain `reference`. */
export function addRegrets(totals: Float64Array, { gains, awake, scale }: Feedback, reference: number): void {
  for (let i = 0; i < totals.length; i++) totals[i] += awake[i] * scale * (gains[i] - reference);
}

/** The gain of a fixed mixture, spread over those of its experts who are awake. If none is, it is our own. */
export function gainOf(mixture: Float64Array, { gains, awake, own }: Feedback): number {
  let mass = 0;
  let gain = 0;
  for (let i = 0; i < mixture.length; i++) {
    mass += awake[i] * mixture[i];
    gain += awake[i] * mixture[i] * gains[i];
  }
  return mass > 0 ? gain / mass : own;
}

/** The smallest weight above 0. */
export function leastWeight(prior: Float64Array): number {
  return prior.reduce((least, weight) => (weight > 0 && weight < least ? weight : least), 1);
}

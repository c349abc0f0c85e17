import { EMPTY, extended } from "../base/vectors.ts";
import { type Feedback, type Rule, weighBy } from "./rule.ts";

/** An expert's weight in any scale: twice the positive part of its regret, which takes no branch, over its spread. */
function scoreOf(regret: number, spread: number): number {
  return (regret + Math.abs(regret)) / spread;
}

/**
 * Polynomial weights with a rate per expert (Gaillard, Stoltz and van Erven, 2014): weight follows positive regret.
 * As in opera, the largest squared regret stands where the paper has 1, which makes the rule free of units.
 * Each array that a loop reads costs more than its arithmetic, so the loops read as few as they can.
 */
export class MLpol implements Rule {
  /** Per expert, the sum of its regrets and then of their squares. */
  readonly state = { sums: EMPTY, largestSquare: 0 };
  private prior = EMPTY;
  private even = true;

  resize(prior: Float64Array): void {
    this.prior = prior;
    this.even = prior.every((weight) => weight === prior[0]);
    this.state.sums = extended(this.state.sums, 2 * prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    const { sums, largestSquare } = this.state;
    const { prior } = this;
    let mass = 0;
    for (let i = 0; i < prior.length; i++) {
      const weight = awake[i] * prior[i] * scoreOf(sums[2 * i], largestSquare + sums[2 * i + 1]);
      weights[i] = weight;
      mass += weight;
    }
    return mass > 0 ? mass : weighBy(prior, awake, weights);
  }

  mixAll(values: Float64Array, into: Float64Array): boolean {
    if (this.even === false) return false;
    const { sums, largestSquare } = this.state;
    let mass = 0;
    let total = 0;
    for (let at = 0, { length } = sums; at < length; at += 2) {
      const weight = scoreOf(sums[at], largestSquare + sums[at | 1]);
      mass += weight;
      total += weight * values[at >> 1];
    }
    into[0] = total / mass;
    return mass > 0 && mass < Infinity;
  }

  update({ gains, awake, allAwake, own, scale }: Feedback): void {
    const { sums } = this.state;
    let { largestSquare } = this.state;
    for (let at = 0, { length } = sums; at < length; at += 2) {
      const step = (allAwake === true ? scale : awake[at >> 1] * scale) * (gains[at >> 1] - own);
      const square = step * step;
      sums[at] += step;
      sums[at | 1] += square;
      if (square > largestSquare) largestSquare = square;
    }
    this.state.largestSquare = largestSquare;
  }

  /** Keeps only this share of the past. */
  fade(kept: number): void {
    const { sums } = this.state;
    for (let at = 0; at < sums.length; at++) sums[at] *= kept;
    this.state.largestSquare *= kept;
  }
}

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

  resize(prior: Float64Array): void {
    this.prior = prior;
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

  update({ gains, awake, own, scale }: Feedback): void {
    const { sums } = this.state;
    let { largestSquare } = this.state;
    for (let at = 0, { length } = sums; at < length; at += 2) {
      const step = awake[at >> 1] * scale * (gains[at >> 1] - own);
      const square = step * step;
      sums[at] += step;
      sums[at | 1] += square;
      if (square > largestSquare) largestSquare = square;
    }
    this.state.largestSquare = largestSquare;
  }
}

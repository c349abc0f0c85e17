import { EMPTY, extended } from "../base/vectors.ts";
import { type Feedback, type Rule, weighBy } from "./rule.ts";

/**
 * Polynomial weights with a rate per expert (Gaillard, Stoltz and van Erven, 2014): weight follows positive regret.
 * As in opera, the largest squared regret stands where the paper has 1, which makes the rule free of units.
 */
export class MLpol implements Rule {
  readonly state = { regret: EMPTY, squares: EMPTY, largestSquare: 0 };
  private prior = EMPTY;

  resize(prior: Float64Array): void {
    this.prior = prior;
    this.state.regret = extended(this.state.regret, prior.length);
    this.state.squares = extended(this.state.squares, prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    const { regret, squares, largestSquare } = this.state;
    const { prior } = this;
    let mass = 0;
    for (let i = 0; i < regret.length; i++) {
      const weight = regret[i] > 0 ? (awake[i] * prior[i] * regret[i]) / (largestSquare + squares[i]) : 0;
      weights[i] = weight;
      mass += weight;
    }
    return mass > 0 ? mass : weighBy(prior, awake, weights);
  }

  update({ gains, awake, own, scale }: Feedback): void {
    const { regret, squares } = this.state;
    let { largestSquare } = this.state;
    for (let i = 0; i < regret.length; i++) {
      const step = awake[i] * scale * (gains[i] - own);
      const square = step * step;
      regret[i] += step;
      squares[i] += square;
      if (square > largestSquare) largestSquare = square;
    }
    this.state.largestSquare = largestSquare;
  }

  /** Keeps only this share of the past. */
  fade(kept: number): void {
    const { regret, squares } = this.state;
    for (let i = 0; i < regret.length; i++) {
      regret[i] *= kept;
      squares[i] *= kept;
    }
    this.state.largestSquare *= kept;
  }
}

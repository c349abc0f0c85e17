import { EMPTY, extended } from "../base/vectors.ts";
import type { Feedback, Rule } from "./rule.ts";

function rateFor(squares: number): number {
  return 1 / Math.sqrt(2.2 * squares);
}

/**
 * Bernstein online aggregation (Wintenberger, 2017), with opera's rates. An expert without a record keeps its prior.
 * The others who are awake share the sum of their priors, by expert and not, as in opera, by position.
 */
export class BOA implements Rule {
  /** `regret` is net of the second-order penalty. */
  readonly state = { regret: EMPTY, squares: EMPTY };
  private prior = EMPTY;

  resize(prior: Float64Array): void {
    this.prior = prior;
    this.state.regret = extended(this.state.regret, prior.length);
    this.state.squares = extended(this.state.squares, prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    const { regret, squares } = this.state;
    const { prior } = this;
    let best = -Infinity;
    for (let i = 0; i < prior.length; i++) {
      if (squares[i] * awake[i] * prior[i] > 0) best = Math.max(best, rateFor(squares[i]) * regret[i]);
    }
    let shared = 0;
    let claimed = 0;
    for (let i = 0; i < prior.length; i++) {
      weights[i] = 0;
      if (!(squares[i] * awake[i] * prior[i] > 0)) continue;
      const rate = rateFor(squares[i]);
      weights[i] = prior[i] * rate * Math.exp(rate * regret[i] - best);
      claimed += weights[i];
      shared += prior[i];
    }
    let mass = 0;
    for (let i = 0; i < prior.length; i++) {
      weights[i] = awake[i] * (squares[i] > 0 && claimed > 0 ? (shared * weights[i]) / claimed : prior[i]);
      mass += weights[i];
    }
    return mass;
  }

  update({ gains, awake, own, scale }: Feedback): void {
    const { regret, squares } = this.state;
    for (let i = 0; i < regret.length; i++) {
      const step = awake[i] * scale * (gains[i] - own);
      squares[i] += step * step;
      if (squares[i] > 0) regret[i] += step - rateFor(squares[i]) * step * step;
    }
  }
}

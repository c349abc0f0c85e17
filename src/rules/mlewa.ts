import { EMPTY, extended } from "../base/vectors.ts";
import { weighExponentially } from "./exponential-weights.ts";
import type { Feedback, Rule } from "./rule.ts";

/** Exponential weights with a rate per expert, √(ln N / its squared regrets), as opera's MLewa. */
export class MLewa implements Rule {
  readonly state = { regret: EMPTY, squares: EMPTY };
  private prior = EMPTY;

  resize(prior: Float64Array): void {
    this.prior = prior;
    this.state.regret = extended(this.state.regret, prior.length);
    this.state.squares = extended(this.state.squares, prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    const { regret, squares } = this.state;
    for (let i = 0; i < regret.length; i++) weights[i] = squares[i] > 0 ? regret[i] / Math.sqrt(squares[i]) : 0;
    return weighExponentially(weights, Math.sqrt(Math.log(regret.length)), this.prior, awake, weights);
  }

  update({ gains, awake, own, scale }: Feedback): void {
    const { regret, squares } = this.state;
    for (let i = 0; i < regret.length; i++) {
      const step = awake[i] * scale * (gains[i] - own);
      regret[i] += step;
      squares[i] += step * step;
    }
  }
}

import { EMPTY, extended } from "../base/vectors.ts";
import { weighExponentially } from "./exponential-weights.ts";
import type { Feedback, Rule } from "./rule.ts";

/** Prod (Cesa-Bianchi, Mansour and Stoltz, 2007): each weight is multiplied by 1 + η·gain. Kept as logarithms. */
export class Prod implements Rule {
  readonly state = { logWeights: EMPTY };
  private prior = EMPTY;

  constructor(private readonly rate: number) {}

  resize(prior: Float64Array): void {
    this.prior = prior;
    this.state.logWeights = extended(this.state.logWeights, prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    return weighExponentially(this.state.logWeights, 1, this.prior, awake, weights);
  }

  update({ gains, own }: Feedback): void {
    const { logWeights } = this.state;
    // Measured from our own growth, so that an expert who joins later starts level with us.
    const ours = Math.log1p(this.rate * own);
    for (let i = 0; i < logWeights.length; i++) logWeights[i] += Math.log1p(this.rate * gains[i]) - ours;
  }
}

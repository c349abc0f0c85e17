import { EMPTY, extended } from "../base/vectors.ts";
import { weighExponentially } from "./exponential-weights.ts";
import type { Feedback, Rule } from "./rule.ts";
import { VarianceRate } from "./variance-rate.ts";

/** Exponential weights whose rate follows the data, for losses without a known range or horizon. */
export class SelfTunedWeights implements Rule {
  readonly state = { regret: EMPTY, tuner: new VarianceRate() };
  private prior = EMPTY;

  resize(prior: Float64Array): void {
    this.prior = prior;
    this.state.regret = extended(this.state.regret, prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    const { regret, tuner } = this.state;
    return weighExponentially(regret, tuner.rate(Math.log(regret.length)), this.prior, awake, weights);
  }

  update(feedback: Feedback): void {
    const { gains, awake, own, scale } = feedback;
    const { regret, tuner } = this.state;
    tuner.observe(this, regret.length, feedback);
    for (let i = 0; i < regret.length; i++) regret[i] += awake[i] * scale * (gains[i] - own);
  }
}

import { EMPTY, extended } from "../base/vectors.ts";
import { weighExponentially } from "./exponential-weights.ts";
import { addRegrets, type Feedback, type Rule } from "./rule.ts";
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
    const { regret, tuner } = this.state;
    tuner.observe(this, regret.length, feedback);
    addRegrets(regret, feedback, feedback.own);
  }
}

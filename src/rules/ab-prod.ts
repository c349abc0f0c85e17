import type { StateTree } from "../base/state.ts";
import { EMPTY } from "../base/vectors.ts";
import type { InnerRule } from "./inner-rule.ts";
import { type Feedback, gainOf, type Rule } from "./rule.ts";

/** (A,B)-Prod (Sani, Neu and Lazaric, 2014): D-Prod with one expert, the inner rule A, beside the prior's mixture B. */
export class ABProd implements Rule {
  /** The odds are A's weight over B's. */
  readonly state: { logOdds: number; inner: StateTree };
  private mixture = EMPTY;

  constructor(
    private readonly inner: InnerRule,
    private readonly rate: number,
  ) {
    this.state = { logOdds: Math.log(rate / (1 - rate)), inner: inner.state };
  }

  resize(prior: Float64Array): void {
    this.mixture = prior;
    this.inner.resize(prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    return this.inner.blend(1 / (1 + Math.exp(-this.state.logOdds)), this.mixture, awake, weights);
  }

  update(feedback: Feedback): void {
    const lead = this.inner.update(feedback) - gainOf(this.mixture, feedback);
    this.state.logOdds += Math.log1p(this.rate * lead);
  }
}

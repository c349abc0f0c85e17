import { EMPTY, extended } from "../base/vectors.ts";
import { type Feedback, gainOf, type Rule, weighBy } from "./rule.ts";

export interface Anchoring {
  /** The starting weight of the mixture. The experts share the rest equally. */
  readonly share: number;
  readonly rate: number;
}

/**
 * The prior's mixture as one more expert, whose weight stands still while the others' grow with their lead over it.
 * With exponential growth this is the paper's footnotes 3 and 4. With growth by 1 + η·lead it is D-Prod, from the
 * paper's journal version, whose regret to the mixture is constant.
 */
export class Anchored implements Rule {
  readonly state = { logWeights: EMPTY };
  private mixture = EMPTY;
  private anchoring: Anchoring = { share: 0.5, rate: 0 };

  /** `logGrowth` takes the rate times an expert's lead in one round. */
  constructor(
    private readonly anchoringFor: (experts: number) => Anchoring,
    private readonly logGrowth: (lead: number) => number,
  ) {}

  resize(prior: Float64Array): void {
    this.mixture = prior;
    this.anchoring = this.anchoringFor(prior.length);
    this.state.logWeights = extended(this.state.logWeights, prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    const { logWeights } = this.state;
    const { share } = this.anchoring;
    let top = 0;
    for (let i = 0; i < logWeights.length; i++) if (awake[i] > 0 && logWeights[i] > top) top = logWeights[i];
    const present = weighBy(this.mixture, awake, weights);
    const anchor = present > 0 ? (share * Math.exp(-top)) / present : 0;
    const each = (1 - share) / logWeights.length;
    let mass = 0;
    for (let i = 0; i < logWeights.length; i++) {
      if (awake[i] > 0) weights[i] = anchor * weights[i] + each * awake[i] * Math.exp(logWeights[i] - top);
      mass += weights[i];
    }
    return mass;
  }

  update(feedback: Feedback): void {
    const { logWeights } = this.state;
    const { gains, awake } = feedback;
    const { rate } = this.anchoring;
    const mixed = gainOf(this.mixture, feedback);
    for (let i = 0; i < logWeights.length; i++) logWeights[i] += this.logGrowth(rate * awake[i] * (gains[i] - mixed));
  }
}

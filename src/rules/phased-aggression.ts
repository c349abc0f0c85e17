import type { StateTree } from "../base/state.ts";
import { EMPTY, extended } from "../base/vectors.ts";
import type { InnerRule } from "./inner-rule.ts";
import { addRegrets, type Feedback, gainOf, type Rule } from "./rule.ts";

/**
 * Phased Aggression (Theorem 5): phase k gives the inner rule a share 2^(k−1)/R, and the prior's mixture the rest.
 * A phase ends when some expert leads the mixture by 2R, by which time it has won what the next one can lose.
 * Phases go on until the share reaches 1: stopping after the printed log R of them, rounded down, breaks the theorem.
 */
export class PhasedAggression implements Rule {
  /** Leads are over the mixture, within the phase. The stake is 2^(k−1). */
  readonly state: { leads: Float64Array; stake: number; inner: StateTree };
  private mixture = EMPTY;
  private regret = 1;

  /** `regretFor` gives R ≥ 1, the inner rule's bound on its regret to the best. */
  constructor(
    private readonly inner: InnerRule,
    private readonly regretFor: (experts: number) => number,
  ) {
    this.state = { leads: EMPTY, stake: 1, inner: inner.state };
  }

  resize(prior: Float64Array): void {
    this.mixture = prior;
    this.regret = this.regretFor(prior.length);
    this.state.leads = extended(this.state.leads, prior.length);
    this.inner.resize(prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    return this.inner.blend(Math.min(1, this.state.stake / this.regret), this.mixture, awake, weights);
  }

  update(feedback: Feedback): void {
    const { state, regret } = this;
    const { leads } = state;
    this.inner.update(feedback);
    if (state.stake >= regret) return;
    addRegrets(leads, feedback, gainOf(this.mixture, feedback));
    for (let i = 0; i < leads.length; i++) {
      if (leads[i] < 2 * regret) continue;
      state.stake *= 2;
      leads.fill(0);
      this.inner.restart();
    }
  }
}

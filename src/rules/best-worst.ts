import type { StateTree } from "../base/state.ts";
import { EMPTY, extended } from "../base/vectors.ts";
import type { InnerRule } from "./inner-rule.ts";
import { addRegrets, type Feedback, gainOf, type Rule, weighBy } from "./rule.ts";

/**
 * BestWorst (Theorem 3): the average, until the best expert leads the worst by N·R; then the inner rule for good.
 * By then we lead the worst by R, which is all that the inner rule can lose.
 */
export class BestWorst implements Rule {
  readonly state: { leads: Float64Array; switched: number; inner: StateTree };
  private uniform = EMPTY;
  private threshold = 0;

  /** `regretFor` gives R, the inner rule's bound on its regret to the best. */
  constructor(
    private readonly inner: InnerRule,
    private readonly regretFor: (experts: number) => number,
  ) {
    this.state = { leads: EMPTY, switched: 0, inner: inner.state };
  }

  resize(uniform: Float64Array): void {
    this.uniform = uniform;
    this.threshold = uniform.length * this.regretFor(uniform.length);
    this.state.leads = extended(this.state.leads, uniform.length);
    this.inner.resize(uniform.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    const { uniform } = this;
    return this.state.switched ? this.inner.blend(1, uniform, awake, weights) : weighBy(uniform, awake, weights);
  }

  update(feedback: Feedback): void {
    const { leads, switched } = this.state;
    if (switched) {
      this.inner.update(feedback);
      return;
    }
    addRegrets(leads, feedback, gainOf(this.uniform, feedback));
    let best = -Infinity;
    let worst = Infinity;
    for (let i = 0; i < leads.length; i++) {
      best = Math.max(best, leads[i]);
      worst = Math.min(worst, leads[i]);
    }
    if (best - worst >= this.threshold) this.state.switched = 1;
  }
}

import type { StateTree } from "../base/state.ts";
import { EMPTY } from "../base/vectors.ts";
import { distribute, type Feedback, type Rule, weighBy } from "./rule.ts";

/** The black box inside a wrapper. It starts from equal weights, and is graded on its own weights, not the wrapper's. */
export class InnerRule {
  readonly state: { rule: StateTree };
  private rule: Rule;
  private uniform = EMPTY;
  private played = EMPTY;
  private readonly feedback: Feedback = { gains: EMPTY, awake: EMPTY, own: 0.5, scale: 1 };

  constructor(private readonly create: () => Rule) {
    this.rule = create();
    this.state = { rule: this.rule.state };
  }

  resize(experts: number): void {
    this.uniform = new Float64Array(experts).fill(1 / experts);
    this.played = new Float64Array(experts);
    this.rule.resize(this.uniform);
  }

  restart(): void {
    this.rule = this.create();
    this.rule.resize(this.uniform);
    this.state.rule = this.rule.state;
  }

  /** Writes `share` of the rule's weights and the rest of the mixture's, and returns their sum. */
  blend(share: number, mixture: Float64Array, awake: Float64Array, weights: Float64Array): number {
    const { played } = this;
    distribute(this.rule, played.length, awake, played);
    const mass = weighBy(mixture, awake, weights);
    // While the whole mixture sleeps, there is nothing to protect.
    const own = mass > 0 ? share : 1;
    const rest = mass > 0 ? (1 - share) / mass : 0;
    for (let i = 0; i < played.length; i++) weights[i] = own * played[i] + rest * weights[i];
    return 1;
  }

  /** Teaches the rule, and returns what its weights gained. */
  update({ gains, awake }: Feedback): number {
    const { played, feedback } = this;
    distribute(this.rule, played.length, awake, played);
    let own = 0;
    for (let i = 0; i < played.length; i++) own += played[i] * gains[i];
    feedback.gains = gains;
    feedback.awake = awake;
    feedback.own = own;
    this.rule.update(feedback);
    return own;
  }
}

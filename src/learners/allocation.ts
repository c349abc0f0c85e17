import type { StateTree } from "../base/state.ts";
import { EMPTY } from "../base/vectors.ts";
import { distribute, type Feedback, type Rule } from "../rules/rule.ts";
import type { Batch, Learner, RoundView } from "./learner.ts";

/** The paper's setting: a round is one row, whose forecast is a rule's weights and whose outcome is each expert's gain. */
export class Allocation implements Learner {
  readonly state: StateTree;
  readonly memoWidth = 0;
  private readonly feedback: Feedback = { gains: EMPTY, awake: EMPTY, own: 0.5, scale: 1 };

  constructor(
    private readonly rule: Rule,
    private readonly priorOf: () => Float64Array,
  ) {
    this.state = { rule: rule.state };
  }

  enrol(): void {
    this.rule.resize(this.priorOf());
  }

  learn({ rounds }: Batch): void {
    const { feedback } = this;
    const { experts, awake, proposal } = rounds[0];
    feedback.gains = rounds[0].target(0).outcome;
    feedback.awake = awake;
    feedback.own = 0;
    for (let i = 0; i < experts; i++) feedback.own += proposal[i] * feedback.gains[i];
    this.rule.update(feedback);
  }

  propose({ rounds }: Batch): void {
    this.explain(rounds[0], 0, rounds[0].proposal);
  }

  explain({ experts, awake }: RoundView, _row: number, weights: Float64Array): number {
    distribute(this.rule, experts, awake, weights);
    return 0;
  }
}

import type { StateTree } from "../base/state.ts";
import { EMPTY } from "../base/vectors.ts";
import { distribute, type Feedback, type Rule } from "../rules/rule.ts";
import type { Forecaster, Row } from "./forecaster.ts";

const feedback: Feedback = { gains: EMPTY, awake: EMPTY, own: 0.5, scale: 1 };

/** The paper's setting: the forecast is a rule's weights, and the outcome is each expert's gain. */
export class Allocation implements Forecaster {
  readonly state: StateTree;
  readonly memoWidth = 0;

  constructor(private readonly rule: Rule) {
    this.state = rule.state;
  }

  resize(prior: Float64Array): void {
    this.rule.resize(prior);
  }

  propose({ experts, awake }: Row, into: Float64Array): void {
    distribute(this.rule, experts, awake, into);
  }

  explain(row: Row, weights: Float64Array): number {
    this.propose(row, weights);
    return 0;
  }

  learn({ experts, awake, proposal, outcome }: Row): void {
    let own = 0;
    for (let i = 0; i < experts; i++) own += proposal[i] * outcome[i];
    feedback.gains = outcome;
    feedback.awake = awake;
    feedback.own = own;
    this.rule.update(feedback);
  }
}

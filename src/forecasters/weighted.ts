import type { StateTree } from "../base/state.ts";
import { EMPTY, Scratch } from "../base/vectors.ts";
import { distribute, type Feedback, type Rule, weighOrShare } from "../rules/rule.ts";
import type { Forecaster, Row } from "./forecaster.ts";
import type { Grader } from "./graders.ts";

const scratch = new Scratch();

/** The mean of the experts under a rule's weights. The grader turns each outcome into the rule's feedback. */
export class Weighted implements Forecaster {
  readonly state: StateTree;
  readonly memoWidth = 0;
  private readonly feedback: Feedback = { gains: EMPTY, awake: EMPTY, allAwake: false, own: 0.5, scale: 0.5 };

  constructor(
    private readonly rule: Rule,
    private readonly grader: Grader,
  ) {
    this.state = { rule: rule.state, grader: grader.state };
  }

  resize(prior: Float64Array): void {
    this.rule.resize(prior);
  }

  propose(row: Row, into: Float64Array): void {
    if (row.allAwake === false || this.rule.mixAll?.(row.forecasts, into) !== true) this.weighLevels(row, into);
  }

  private weighLevels({ experts, width, forecasts, awake }: Row, into: Float64Array): void {
    const weights = scratch.take(experts);
    const mass = weighOrShare(this.rule, experts, awake, weights);
    for (let k = 0; k < width; k++) {
      let total = 0;
      for (let i = 0, at = k; i < experts; i++, at += width) total += weights[i] * forecasts[at];
      into[k] = total / mass;
    }
  }

  explain({ experts, awake }: Row, weights: Float64Array): number {
    distribute(this.rule, experts, awake, weights);
    return 0;
  }

  learn(row: Row): void {
    const { feedback } = this;
    feedback.awake = row.awake;
    feedback.allAwake = row.allAwake;
    this.grader.grade(row, feedback);
    this.rule.update(feedback);
  }
}

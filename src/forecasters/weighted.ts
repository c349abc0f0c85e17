import type { StateTree } from "../base/state.ts";
import { EMPTY, Scratch } from "../base/vectors.ts";
import { distribute, type Feedback, type Rule, weighOrShare } from "../rules/rule.ts";
import type { Forecaster, Row } from "./forecaster.ts";
import type { Grader } from "./graders.ts";

/** A record is taught as at most this many rows, in which a loss counts as at most so many times the baseline's. */
const ADOPTED_ROWS = 20;
const WORST_ADOPTED = 4;

const scratch = new Scratch();

/** The mean of the experts under a rule's weights. The grader turns each outcome into the rule's feedback. */
export class Weighted implements Forecaster {
  readonly state: StateTree;
  readonly memoWidth = 0;
  private readonly feedback: Feedback = { gains: EMPTY, awake: EMPTY, own: 0.5, scale: 0.5 };

  constructor(
    private readonly rule: Rule,
    private readonly grader: Grader,
  ) {
    this.state = { rule: rule.state, grader: grader.state };
  }

  resize(prior: Float64Array): void {
    this.rule.resize(prior);
  }

  propose({ experts, width, forecasts, awake }: Row, into: Float64Array): void {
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
    this.grader.grade(row, feedback);
    this.rule.update(feedback);
  }

  adopt(rows: Float64Array, relativeLoss: Float64Array, unit: number): void {
    const gains = relativeLoss.map((ratio) => 1 - Math.min(1, ratio / WORST_ADOPTED));
    const scale = this.grader.bounded ? 1 : WORST_ADOPTED * unit;
    const weights = new Float64Array(rows.length);
    for (let row = 0; row < ADOPTED_ROWS; row++) {
      const awake = rows.map((count) => Number(count > row));
      if (!awake.includes(1)) return;
      distribute(this.rule, rows.length, awake, weights);
      const own = weights.reduce((total, weight, i) => total + weight * gains[i], 0);
      this.rule.update({ gains: gains.map((gain, i) => (awake[i] > 0 ? gain : own)), awake, own, scale });
    }
  }
}

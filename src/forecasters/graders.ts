import type { StateTree } from "../base/state.ts";
import { Scratch } from "../base/vectors.ts";
import type { Loss } from "../losses/loss.ts";
import type { Feedback } from "../rules/rule.ts";
import type { Row } from "./forecaster.ts";

/** Turns a scored row into the gains that a rule learns from. */
export interface Grader {
  readonly state?: StateTree;
  /** Its gains lie in [0, 1]. */
  readonly bounded?: boolean;
  grade(row: Row, feedback: Feedback): void;
}

const scratch = new Scratch();
const ends = new Scratch();

function perUnit({ unit }: Row): number {
  return unit > 0 ? 1 / unit : 0;
}

/** The gradient trick: grading on the loss's tangent makes a rule compete with every mixture, not only every expert. */
export class TangentGrader implements Grader {
  constructor(private readonly loss: Loss) {}

  grade(row: Row, feedback: Feedback): void {
    if (row.width > 1) this.gradeVectors(row, feedback);
    else {
      feedback.gains = row.forecasts;
      feedback.own = row.proposal[0];
      feedback.scale = -this.loss.slope(row.proposal, 0, row) * perUnit(row);
    }
  }

  private gradeVectors(row: Row, feedback: Feedback): void {
    const { experts, width, forecasts, proposal } = row;
    const gains = scratch.take(experts).fill(0, 0, experts);
    for (let k = 0; k < width; k++) {
      const slope = this.loss.slope(proposal, k, row);
      for (let i = 0; i < experts; i++) gains[i] += slope * (proposal[k] - forecasts[i * width + k]);
    }
    feedback.gains = gains;
    feedback.own = 0;
    feedback.scale = perUnit(row);
  }
}

/** Each expert's gain is minus its own loss. */
export class LossGrader implements Grader {
  constructor(private readonly loss: Loss) {}

  grade(row: Row, feedback: Feedback): void {
    const { experts, width, forecasts, awake } = row;
    const gains = scratch.take(experts);
    const own = -this.loss.value(row.proposal, 0, row);
    for (let i = 0; i < experts; i++) gains[i] = awake[i] > 0 ? -this.loss.value(forecasts, i * width, row) : own;
    feedback.gains = gains;
    feedback.own = own;
    feedback.scale = perUnit(row);
  }
}

/**
 * Gains in [0, 1], for the paper's rules: 1 less the loss as a share of the largest possible one.
 * Without a range, the scale follows the largest loss seen. It at most doubles in a round, so that one wild value
 * cannot flatten all later gains, and a loss beyond it counts as a gain of 0.
 */
export class BoundedGrader implements Grader {
  readonly state = { scale: 0 };
  readonly bounded = true;
  private readonly losses: LossGrader;

  constructor(
    private readonly loss: Loss,
    private readonly range: readonly [number, number] | undefined,
  ) {
    this.losses = new LossGrader(loss);
  }

  grade(row: Row, feedback: Feedback): void {
    this.losses.grade(row, feedback);
    const { experts, awake } = row;
    const { gains } = feedback;
    const largest = this.range ? this.largestInRange(row, this.range) : this.runningScale(experts, feedback);
    const factor = largest > 0 ? 1 / largest : 0;
    const own = Math.max(0, 1 + factor * feedback.own);
    for (let i = 0; i < experts; i++) gains[i] = awake[i] * Math.max(0, 1 + factor * gains[i]) + (1 - awake[i]) * own;
    feedback.own = own;
    feedback.scale = 1;
  }

  private runningScale(experts: number, { gains, scale: perUnit }: Feedback): number {
    let largest = 0;
    for (let i = 0; i < experts; i++) largest = Math.max(largest, -gains[i] * perUnit);
    const { scale } = this.state;
    if (largest > scale) this.state.scale = scale > 0 ? Math.min(largest, 2 * scale) : largest;
    return this.state.scale / perUnit;
  }

  /** Losses are convex, so the largest has the forecast at one end of the range and the outcome at the other. */
  private largestInRange(row: Row, [low, high]: readonly [number, number]): number {
    const { outcome, width } = row;
    const actual = outcome[0];
    const forecast = ends.take(width);
    outcome[0] = low;
    const over = this.loss.value(forecast.fill(high, 0, width), 0, row);
    outcome[0] = high;
    const under = this.loss.value(forecast.fill(low, 0, width), 0, row);
    outcome[0] = actual;
    return Math.max(over, under);
  }
}

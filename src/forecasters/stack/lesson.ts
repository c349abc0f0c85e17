import { EMPTY } from "../../base/vectors.ts";

/** Below this variance, dividing by it could overflow. */
export const LEAST_VARIANCE = 1e-150;

/** A row of forecasts after screening. One object is reused for every round of every series. */
export class Field {
  experts = 0;
  forecasts = EMPTY;
  /** Activity, with 0 for an expert who was set aside. */
  awake = EMPTY;
  /** The experts disagree far more than they usually do. */
  disputed = false;
  /** Every expert counts in full, and there is no dispute. */
  ordinary = false;
  /** The mean of those who count, and their variance around it. Mixes are measured from this centre. */
  centre = 0.5;
  spread = 0.5;
}

/**
 * A scored round, in the terms that every part of the stack learns in: errors as under square loss, over their usual
 * size. So only the judge knows the loss and the unit, and series of any size can teach one learner.
 */
export class Lesson {
  outcome = 0.5;
  /** The blend of the mixers, before and after its correction. */
  mix = 0.5;
  proposal = 0.5;
  /** False for a routine row, which only keeps the running means up to date. */
  studied = true;
  /** The series' scored rounds, this one included. */
  rounds = 0;
  /** The share of a step in time that this row stands for, in its series and among all who share the learner. */
  seriesStep = 0.5;
  step = 0.5;
  /** 1 over the variance of an error, and for a studied row that times the share of the row that is news. */
  inverseVariance = 0.5;
  precision = 0.5;
  /** Running squared errors: the experts' before this row, and ours. */
  theirError = 0.5;
  ourError = 0.5;
  /** Recent squared errors over lasting ones. */
  unrest = 0.5;
  /** Errors count only up to this size. */
  limit = 0.5;
  /** Under a loss that grows in proportion, what an outcome above and one below a forecast count as; else 0. */
  up = 0.5;
  down = 0.5;
  /** The cost of forecasting too low over that of too high, as a share: 0.5 unless the loss aims at a quantile. */
  tilt = 0.5;

  /** An error, cut off where it is more likely a typo than news. */
  clipped(error: number): number {
    return Math.abs(error) <= this.limit ? error : Math.sign(error) * this.limit;
  }

  /** The error that would pull a forecast under square loss as this error pulls it under the real loss. */
  pull(error: number): number {
    if (this.up === 0) return this.clipped(error);
    return error > 0 ? this.up : error < 0 ? -this.down : 0;
  }
}

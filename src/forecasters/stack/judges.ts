import type { StateTree } from "../../base/state.ts";
import type { Field, Lesson } from "./lesson.ts";
import { rateAfter } from "./pace.ts";
import { MOST_GROWTH } from "./screen.ts";

/** Says how large an error is and which way the loss pulls, by filling in that part of a lesson. */
export interface Judge {
  readonly state: StateTree;
  assess(field: Field, lesson: Lesson): void;
}

const RECENT_FORGETTING = 0.05;
const LASTING_FORGETTING = 0.005;
/** The shares of the recent error, the lasting error and the experts' disagreement in a row's variance. */
const [RECENT, LASTING, DISAGREEMENT] = [0.65, 0.35, 0.2];
/** Errors are cut off at this many standard deviations. */
const LIMIT = 3;
/** Under percentage loss, an outcome near 0 pulls at most this many times as hard as a usual one. */
const MOST_PULL = 4;

/** For point forecasts: errors are measured against our own recent ones, so calm and stormy times teach alike. */
export class PointJudge implements Judge {
  readonly state = { recent: 0, lasting: 0 };
  private readonly squared: boolean;
  private readonly relative: boolean;

  constructor(
    lossName: string,
    private readonly tau: number,
  ) {
    this.squared = lossName === "square";
    this.relative = lossName === "percentage";
  }

  assess({ centre, spread }: Field, lesson: Lesson): void {
    const { state, tau } = this;
    const { outcome, rounds, seriesStep } = lesson;
    const error = rounds > 1 ? (outcome - lesson.proposal) ** 2 : (outcome - centre) ** 2;
    let counted = error;
    if (rounds > 1 && error > MOST_GROWTH * state.recent) {
      const usual = Math.max(state.recent, state.lasting) + Math.min(spread, lesson.theirError);
      if (usual > 0) counted = Math.min(error, MOST_GROWTH * usual);
    }
    state.recent += rateAfter(rounds, RECENT_FORGETTING * seriesStep) * (counted - state.recent);
    state.lasting += rateAfter(rounds, LASTING_FORGETTING * seriesStep) * (counted - state.lasting);
    const variance = RECENT * state.recent + LASTING * state.lasting + DISAGREEMENT * spread;
    lesson.inverseVariance = 1 / variance;
    lesson.ourError = state.recent;
    lesson.unrest = state.recent / state.lasting;
    lesson.limit = LIMIT * Math.sqrt(variance);
    lesson.tilt = tau;
    if (this.squared === true) {
      lesson.up = 0;
      return;
    }
    // At the best forecast these pulls have mean 0, and the variance of the recent errors.
    const size = Math.sqrt(state.recent / (tau * (1 - tau)));
    const stress = this.relative ? Math.min(MOST_PULL, Math.abs(lesson.mix / outcome)) : 1;
    lesson.up = stress * size * tau;
    lesson.down = stress * size * (1 - tau);
  }
}

/** A probability this close to 0 or 1 is not taken at its word about its own error. */
const LEAST_VARIANCE = 0.01;

/** For the probability of an event: an error over the variance p(1 − p) is the slope of log loss. */
export const eventJudge: Judge = {
  state: {},
  assess(_field, lesson) {
    lesson.inverseVariance = 1 / Math.max(LEAST_VARIANCE, lesson.proposal * (1 - lesson.proposal));
    lesson.ourError = 1;
    lesson.unrest = 1;
    lesson.limit = 1;
    lesson.tilt = 0.5;
    lesson.up = 0;
  },
};

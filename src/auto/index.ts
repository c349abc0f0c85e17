import type { Learner } from "../learners/learner.ts";
import { GreedyLearner } from "./greedy.ts";
import { PointLearner } from "./point.ts";
import { ProbabilityLearner } from "./probability.ts";
import { QuantileLearner } from "./quantile.ts";
import type { LearnerSettings } from "./settings.ts";

export { MOST_GREEDY_EXPERTS } from "./greedy.ts";
export type { LearnerSettings } from "./settings.ts";

/** The default learner for one pool: weights by each expert's skill, and a regression for the error that is left. */
export function createAuto(settings: LearnerSettings): Learner {
  if (settings.shape === "point") return new PointLearner(settings);
  return settings.shape === "quantile" ? new QuantileLearner(settings) : new ProbabilityLearner(settings);
}

/** Ensemble selection on all past rows of one pool. */
export function createGreedy(settings: LearnerSettings): Learner {
  return new GreedyLearner(settings);
}

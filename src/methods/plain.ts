import { PlainLearner, average as plainAverage, median as plainMedian } from "../learners/plain.ts";
import { Fixed } from "../rules/fixed.ts";
import type { Method } from "./method.ts";

export const average: Method = {
  name: "average",
  summary: "the plain mean of the experts present",
  rule: () => new Fixed(),
  learner: () => new PlainLearner(plainAverage),
  bounds: () => ({ mixture: 0, worst: 0 }),
};

export const median: Method = {
  name: "median",
  summary: "the median of the experts present",
  learner: () => new PlainLearner(plainMedian),
};

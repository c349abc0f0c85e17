import { Average } from "../forecasters/average.ts";
import { Median } from "../forecasters/median.ts";
import { Fixed } from "../rules/fixed.ts";
import type { Method } from "./method.ts";

export const average: Method = {
  name: "average",
  summary: "the plain mean of the experts present",
  rule: () => new Fixed(),
  forecaster: () => new Average(),
  bounds: () => ({ mixture: 0, worst: 0 }),
};

export const median: Method = {
  name: "median",
  summary: "the median of the experts present",
  forecaster: () => new Median(),
};

/** A baseline of one column or of given weights, which arrive as its prior. */
export const fixedMixture: Method = {
  name: "mixture",
  summary: "fixed weights",
  rule: () => new Fixed(),
};

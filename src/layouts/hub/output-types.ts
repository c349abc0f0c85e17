import type { Part } from "../dataset.ts";

/** The output types that are combined, the headline first. Hubs publish the median of quantiles and the mean of a pmf. */
const PARTS: readonly Part[] = [
  { name: "quantile", shape: "quantile", defaults: { baseline: "median" } },
  { name: "median", shape: "point", defaults: { baseline: "median", loss: "absolute" } },
  { name: "mean", shape: "point" },
  { name: "pmf", shape: "category" },
];

export const OUTPUT_TYPES: ReadonlyMap<string, Part> = new Map(PARTS.map((part) => [part.name, part]));

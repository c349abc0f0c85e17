import type { Part } from "../dataset.ts";

/** Means that are shares of a whole, which are one forecast so that they still sum to 1 when combined. */
export const SHARES = "shares";

/**
 * What is combined, the headline first. All but the shares are named after their output type. Hubs publish the median of
 * quantiles and the mean of a pmf.
 */
export const PARTS: readonly Part[] = [
  { name: "quantile", shape: "quantile", defaults: { baseline: "median" } },
  { name: "median", shape: "point", defaults: { baseline: "median", loss: "absolute" } },
  { name: "mean", shape: "point" },
  { name: "pmf", shape: "category" },
  { name: SHARES, shape: "category" },
];

export function partNamed(name: string): Part {
  return PARTS.find((part) => part.name === name) as Part;
}

export function isCombined(outputType: string): boolean {
  return outputType !== SHARES && PARTS.some(({ name }) => name === outputType);
}

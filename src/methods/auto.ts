import { Stack } from "../forecasters/stack/stack.ts";
import { autoForVectors } from "./auto-vectors.ts";
import type { Context, Method } from "./method.ts";
import { toggle } from "./parameter.ts";

export interface AutoOptions {
  /** Keep the forecast a weighted average of the experts. */
  convex?: boolean;
}

/** Each horizon gets its own bias: those of a given block up to a week of hours, else as many as a day has hours. */
const MOST_HORIZONS = 168;
const USUAL_HORIZONS = 24;

function autoForNumbers({ shape, lossName, tau = 0.5, options, pool, range, block }: Context): Stack {
  const horizons = block > 1 ? Math.min(block, MOST_HORIZONS) : USUAL_HORIZONS;
  return new Stack({ event: shape === "event", lossName, tau, convex: options.convex ?? false, pool, range, horizons });
}

export const auto: Method = {
  name: "auto",
  summary: "the default, with nothing to tune",
  parameters: { convex: toggle("keep the forecast a weighted average of the experts") },
  bulky: true,
  hasOffset: ({ shape, options }) => shape !== "category" && !options.convex,
  forecaster: (context) =>
    context.shape === "quantile" || context.shape === "category" ? autoForVectors(context) : autoForNumbers(context),
};

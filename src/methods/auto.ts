import { MLpol } from "../rules/mlpol.ts";
import { autoForVectors } from "./auto-vectors.ts";
import { weighted } from "./build.ts";
import type { Method } from "./method.ts";
import { toggle } from "./parameter.ts";

export interface AutoOptions {
  /** Keep the forecast a weighted average of the experts. */
  convex?: boolean;
}

export const auto: Method = {
  name: "auto",
  summary: "the default, with nothing to tune",
  parameters: { convex: toggle("keep the forecast a weighted average of the experts") },
  hasOffset: ({ shape, options }) => shape === "quantile" && !options.convex,
  forecaster: (context) =>
    context.shape === "quantile" || context.shape === "category"
      ? autoForVectors(context)
      : weighted(new MLpol(), context),
};

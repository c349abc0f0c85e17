import { createAuto } from "../auto/index.ts";
import type { Method } from "./method.ts";
import { toggle } from "./parameter.ts";

export interface AutoOptions {
  /** Keep the forecast a weighted average of the experts. */
  convex?: boolean;
}

export const auto: Method = {
  name: "auto",
  summary: "the default, with nothing to tune",
  version: 2,
  parameters: { convex: toggle("keep the forecast a weighted average of the experts") },
  pools: true,
  hasOffset: ({ shape, options }) => shape !== "category" && !options.convex,
  learner: (context) => createAuto({ ...context, convex: context.options.convex }),
};

import { Allocation } from "../forecasters/allocation.ts";
import type { Forecaster } from "../forecasters/forecaster.ts";
import { BoundedGrader, LossGrader, TangentGrader } from "../forecasters/graders.ts";
import { Weighted } from "../forecasters/weighted.ts";
import type { Rule } from "../rules/rule.ts";
import type { Context, Method } from "./method.ts";

/** A rule as a forecaster, with the feedback that it needs. */
export function weighted(rule: Rule, { loss, range, options }: Context, bounded = false): Forecaster {
  if (bounded) return new Weighted(rule, new BoundedGrader(loss, range));
  return new Weighted(rule, options.gradient === false ? new LossGrader(loss) : new TangentGrader(loss));
}

/** Whether a method can produce forecasts of the context's shape. */
export function suits(method: Method, shape: Context["shape"]): boolean {
  const buildable = method.rule !== undefined || (shape !== "gains" && method.forecaster !== undefined);
  return buildable && (method.shapes?.includes(shape) ?? true);
}

export function buildForecaster(method: Method, context: Context): Forecaster {
  if (context.shape !== "gains" && method.forecaster) return method.forecaster(context);
  const rule = (method as Required<Method>).rule(context);
  return context.shape === "gains" ? new Allocation(rule) : weighted(rule, context, method.bounded);
}

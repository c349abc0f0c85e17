import type { Forecaster } from "../forecasters/forecaster.ts";
import { BoundedGrader, LossGrader, TangentGrader } from "../forecasters/graders.ts";
import { Weighted } from "../forecasters/weighted.ts";
import { Allocation } from "../learners/allocation.ts";
import type { Learner } from "../learners/learner.ts";
import { RowByRow } from "../learners/row-by-row.ts";
import type { Rule } from "../rules/rule.ts";
import type { Context, Method } from "./method.ts";

/** A rule as a forecaster, with the feedback that it needs. */
export function weighted(rule: Rule, { loss, range, options }: Context, bounded = false): Forecaster {
  if (bounded) return new Weighted(rule, new BoundedGrader(loss, range));
  return new Weighted(rule, options.gradient === false ? new LossGrader(loss) : new TangentGrader(loss));
}

/** Whether a method can produce forecasts of the context's shape. */
export function suits({ rule, forecaster, learner, shapes }: Method, shape: Context["shape"]): boolean {
  const buildable = rule !== undefined || (shape !== "gains" && (forecaster ?? learner) !== undefined);
  return buildable && (shapes?.includes(shape) ?? true);
}

/** A method's learner for one pool. `priorOf` gives the starting weights of the pool's experts so far. */
export function buildLearner(method: Method, context: Context, priorOf: () => Float64Array): Learner {
  const rule = (): Rule => (method as Required<Method>).rule(context);
  if (context.shape === "gains") return new Allocation(rule(), priorOf);
  if (method.learner) return method.learner(context);
  const forecaster = method.forecaster?.(context) ?? weighted(rule(), context, method.bounded);
  return new RowByRow(forecaster, priorOf, context.loss, context.pool);
}

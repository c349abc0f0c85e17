import type { Problem } from "../base/errors.ts";
import { InnerRule } from "../rules/inner-rule.ts";
import { exponentialWeights } from "./exponential-weights.ts";
import type { Context, Method } from "./method.ts";
import { numeric } from "./parameter.ts";

/** What the methods that take another rule as a black box have in common. */

export const innerRegret = numeric(
  "R, the inner rule's bound on its regret to the best (default: its proven one)",
  "a number of at least 1",
  (value) => value >= 1 && value < Infinity,
);

/** The inner method, with a context in which it weighs gains and has no inner method or R of its own. */
function unwrap(context: Context): [Method, Context] {
  const options = { ...context.options, innerRegret: undefined };
  return [context.inner ?? exponentialWeights, { ...context, shape: "gains", options, inner: undefined }];
}

export function innerRuleOf(context: Context): InnerRule {
  const [method, inside] = unwrap(context);
  return new InnerRule(() => (method as Required<Method>).rule(inside));
}

/** R as given, else as proven for the inner rule, if it is. */
export function innerRegretOf(context: Context, experts: number): number | undefined {
  const [method, inside] = unwrap(context);
  const regret =
    context.options.innerRegret ?? method.bounds?.(inside, new Float64Array(experts).fill(1 / experts)).best;
  return regret === undefined ? undefined : Math.max(1, regret);
}

export function innerNeedsRounds(context: Context): boolean {
  const [method, inside] = unwrap(context);
  return method.needsRounds?.(inside) ?? false;
}

export function innerMostExperts(context: Context): number {
  const [method, inside] = unwrap(context);
  return method.mostExperts?.(inside) ?? Infinity;
}

export function refusesInner(context: Context): Problem | string | undefined {
  const [method, inside] = unwrap(context);
  if (!method.rule) {
    return {
      option: "inner",
      cause: `needs a rule that weighs gains, which ${method.name} is not`,
      remedies: [{ advice: "For one that does", set: { inner: "adahedge" } }],
    };
  }
  if (context.options.gradient === undefined) return method.refuses?.(inside);
  return {
    cause: "An inner rule learns from plain gains",
    remedies: [{ advice: "To go on", unset: ["gradient"] }],
  };
}

/** For wrappers that cannot work without R. */
export function refusesUnbounded(context: Context): Problem | string | undefined {
  const objection = refusesInner(context);
  if (objection !== undefined || innerRegretOf(context, 2) !== undefined) return objection;
  return {
    cause: `The inner rule ${context.inner?.name} has no proven bound on its regret`,
    remedies: [{ advice: "State one", choose: { option: "innerRegret" } }],
  };
}

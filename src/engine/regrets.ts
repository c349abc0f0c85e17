import type { Bounds } from "../methods/method.ts";
import { regretToLearner } from "../net/net.ts";
import { weightsOf } from "./roster.ts";
import type { Plan } from "./settings.ts";

/** A comparator's total gain less ours, so that a negative regret is a lead. */
export interface Regrets {
  readonly best: number;
  readonly average: number;
  readonly worst: number;
  /** To the fixed mixture D: the baseline if one was given, else the prior, else the average. */
  readonly mixture: number;
}

export const COMPARATORS = ["best", "average", "worst", "mixture"] as const;
export type Comparator = keyof Regrets;

export function mixtureOf(plan: Plan, experts: readonly string[]): Float64Array {
  return weightsOf(experts, plan.baselineWeights ?? plan.prior);
}

function alike(one: Float64Array, other: Float64Array): boolean {
  return one.every((weight, i) => Math.abs(weight - other[i]) < 1e-15);
}

/** A method's own bounds lapse past the horizon or the G* that it was told. */
function bareBounds({ method, context }: Plan, prior: Float64Array, rounds: number, bestGain: number): Bounds {
  const horizon = method.needsRounds?.(context) ? context.rounds : rounds;
  if (rounds > horizon || bestGain > (context.options.maxGain ?? Infinity)) return {};
  return method.bounds?.({ ...context, rounds: horizon }, prior) ?? {};
}

/** The tightest proven limit on each regret after this many rounds, for gains in [0, 1]; Infinity where none is. */
export function provenBounds(plan: Plan, experts: readonly string[], rounds: number, bestGain: number): Regrets {
  const { net, budget } = plan.settings;
  const [prior, baseline] = [weightsOf(experts, plan.prior), weightsOf(experts, plan.baselineWeights)];
  const bare = bareBounds(plan, prior, rounds, bestGain);
  const toLearner = net ? regretToLearner(budget, rounds, baseline) : 0;
  const best = (bare.best ?? Infinity) + toLearner;
  const toPrior = (bare.mixture ?? Infinity) + toLearner;
  const promised = net ? budget : Infinity;
  const to = (weights: Float64Array): number =>
    Math.min(best, alike(weights, prior) ? toPrior : best, alike(weights, baseline) ? promised : best);
  return {
    best,
    average: to(prior.map(() => 1 / experts.length)),
    worst: Math.min(best, toPrior, promised, (bare.worst ?? Infinity) + toLearner),
    mixture: to(mixtureOf(plan, experts)),
  };
}

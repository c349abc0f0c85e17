import { SafehedgeError } from "../base/errors.ts";
import type { Mixture } from "../methods/parameter.ts";
import { MOST_EXPERTS } from "./options.ts";
import type { Plan } from "./settings.ts";

/** How a roster's experts line up with the columns of some input. */
export interface Lineup {
  readonly names: readonly string[];
  /** Each expert's column, or -1. */
  readonly columns: Int32Array;
  /** Columns whose experts have not joined yet. */
  readonly outsiders: readonly number[];
  /** Experts and columns are the same set. */
  readonly complete: boolean;
}

/**
 * The experts of a series or pool, in the order in which they joined. That order, and never the input's, is the order
 * of every sum, so that moving columns changes no bit. A roster never changes, so series that are alike share one.
 */
export class Roster {
  readonly prior: Float64Array;
  readonly baselineWeights: Float64Array;
  private latest: Lineup | undefined;

  constructor(
    readonly names: readonly string[],
    plan: Plan,
  ) {
    checkCount(plan, names.length);
    this.prior = weightsOf(names, plan.prior);
    this.baselineWeights = weightsOf(names, plan.baselineWeights);
  }

  lineUp(names: readonly string[]): Lineup {
    if (this.latest?.names !== names) this.latest = this.match(names);
    return this.latest;
  }

  private match(names: readonly string[]): Lineup {
    const unmatched = new Map(names.map((name, column) => [name, column]));
    const columns = Int32Array.from(this.names, (name) => unmatched.get(name) ?? -1);
    for (const name of this.names) unmatched.delete(name);
    return {
      names,
      columns,
      outsiders: [...unmatched.values()],
      complete: unmatched.size === 0 && !columns.includes(-1),
    };
  }
}

/** Refuses more experts than the engine or the method can weigh. */
export function checkCount({ method, context }: Plan, experts: number): void {
  const most = Math.min(MOST_EXPERTS, method.mostExperts?.(context) ?? Infinity);
  if (experts <= most) return;
  const cause =
    most < MOST_EXPERTS
      ? `With these settings the method ${method.name} takes at most ${most} experts, not ${experts}`
      : `There are more than ${most} experts`;
  throw new SafehedgeError("limit", `${cause}. Choose some with --experts.`);
}

/** A mixture over these experts, summing to 1. It is uniform while none of those that it names has joined. */
export function weightsOf(names: readonly string[], mixture: Mixture | undefined): Float64Array {
  const weights = Float64Array.from(names, (name) => (mixture && Object.hasOwn(mixture, name) ? mixture[name] : 0));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => (total > 0 ? weight / total : 1 / names.length));
}

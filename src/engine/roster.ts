import { SafehedgeError } from "../base/errors.ts";
import { figure } from "../base/text.ts";
import { type Aggregator, average, fixedWeights, median } from "../learners/plain.ts";
import type { Mixture } from "../methods/parameter.ts";
import { MOST_EXPERTS } from "./options.ts";
import type { Plan } from "./settings.ts";

/** How a roster's experts line up with the columns of some input. */
export interface Lineup {
  readonly names: readonly string[];
  /** Each expert's column, or -1. */
  readonly columns: Int32Array;
  /** Columns whose experts have not joined. */
  readonly outsiders: readonly number[];
}

const columnsByName = new WeakMap<readonly string[], Map<string, number>>();

/**
 * The experts of a series, in the order in which they joined. That order, and never the input's, is the order of every
 * sum, so that moving columns changes no bit. A roster never changes, so series that are alike share one.
 */
export class Roster {
  readonly baseline: Aggregator;
  private latest: Lineup | undefined = undefined;
  private successor: Roster | undefined = undefined;

  constructor(
    readonly names: readonly string[],
    private readonly plan: Plan,
  ) {
    const { baselineWeights, settings } = plan;
    if (baselineWeights) this.baseline = fixedWeights(weightsOf(names, baselineWeights));
    else this.baseline = settings.baseline === "median" ? median : average;
  }

  /** With these experts added at the end. Series usually grow alike, so the last answer is often the one wanted. */
  extendedBy(newcomers: readonly string[]): Roster {
    const { names, successor } = this;
    const isSame =
      successor?.names.length === names.length + newcomers.length &&
      newcomers.every((name, i) => name === successor.names[names.length + i]);
    if (!isSame) this.successor = new Roster([...names, ...newcomers], this.plan);
    return this.successor as Roster;
  }

  lineUp(names: readonly string[]): Lineup {
    if (this.latest?.names !== names) this.latest = this.match(names);
    return this.latest;
  }

  private match(names: readonly string[]): Lineup {
    const columnOf = columnsByName.get(names) ?? new Map(names.map((name, column) => [name, column]));
    columnsByName.set(names, columnOf);
    const columns = Int32Array.from(this.names, (name) => columnOf.get(name) ?? -1);
    const joined = new Set(columns);
    return { names, columns, outsiders: [...names.keys()].filter((column) => !joined.has(column)) };
  }
}

/** Refuses more experts than the engine or the method can weigh, in one series and in its pool. */
export function checkCount({ method, context }: Plan, inSeries: number, inPool = inSeries): void {
  // A rule weighs all of the pool's experts in every row.
  const most = method.mostExperts?.(context) ?? (method.learner ? Infinity : MOST_EXPERTS);
  if (inSeries <= MOST_EXPERTS && inPool <= most) return;
  const cause =
    inSeries > MOST_EXPERTS
      ? `There are more than ${figure(MOST_EXPERTS)} experts`
      : `With these settings the method ${method.name} takes at most ${figure(most)} experts, not ${figure(inPool)}`;
  const apart = inSeries <= Math.min(most, MOST_EXPERTS) ? [{ advice: "To learn apart", set: { pool: false } }] : [];
  throw new SafehedgeError("limit", {
    cause,
    remedies: [...apart, { advice: "Keep fewer", choose: { option: "experts" } }],
  });
}

/** A mixture over these experts, summing to 1. It is uniform while none of those that it names has joined. */
export function weightsOf(names: readonly string[], mixture: Mixture | undefined): Float64Array {
  const weights = Float64Array.from(names, (name) => (mixture && Object.hasOwn(mixture, name) ? mixture[name] : 0));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => (total > 0 ? weight / total : 1 / names.length));
}

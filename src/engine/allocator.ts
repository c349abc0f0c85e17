import { readNames, readVector, refuseInput } from "./arguments.ts";
import { Engine } from "./engine.ts";
import type { Options } from "./options.ts";
import type { Ticket } from "./round.ts";
import { checkNames, planFor } from "./settings.ts";

export interface AllocatorOptions extends Options {
  experts: readonly string[];
}

export interface Allocator {
  /** This round's weights, indexed like the experts. */
  weights(): number[];
  /** This round's gains, indexed like the experts. */
  observe(gains: ArrayLike<number>): void;
}

/** Splits weight between experts, round by round, from their gains. */
export function createAllocator({ experts: declared, ...options }: AllocatorOptions): Allocator {
  const experts = readNames(declared, "experts");
  const plan = planFor("gains", { ...options, method: options.method ?? "adahedge" });
  checkNames(plan, experts);
  const [low, high] = plan.settings.range ?? [0, 1];
  const engine = new Engine(plan);
  const track = engine.track("");
  engine.enrol(track, experts);
  let ticket: Ticket = engine.allocate(track);
  return {
    weights: () => Array.from(engine.round.issued),
    observe(given) {
      const gains = readVector(given, experts.length, "gains").map((gain) => (gain - low) / (high - low));
      if (gains.some((gain) => !(gain >= 0 && gain <= 1))) refuseInput(`Every gain must be from ${low} to ${high}.`);
      engine.score(track, ticket, gains);
      ticket = engine.allocate(track);
    },
  };
}

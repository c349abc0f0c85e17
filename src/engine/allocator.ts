import { decodeNumbers, encodeNumbers } from "../base/encoding.ts";
import type { Alert } from "./alerts.ts";
import { readNames, readVector } from "./arguments.ts";
import { type AllocationStanding, Game, type GameOptions, planGame } from "./game.ts";
import type { Settings } from "./settings.ts";
import { FORMAT, restoring, seal } from "./state/seal.ts";
import {
  openSnapshot,
  planOfSnapshot,
  type RestoreOptions,
  restoreAlone,
  type SavedAlone,
  saveAlone,
} from "./state/snapshot.ts";

export interface AllocatorOptions extends GameOptions {
  experts: readonly string[];
}

/** An allocator as plain JSON. Store it whole. */
export interface AllocatorSnapshot extends SavedAlone {
  readonly safehedge: "allocator";
  readonly format: number;
  readonly settings: Settings;
  readonly experts: readonly string[];
  readonly losses: boolean;
  readonly leads: string;
  readonly checksum: string;
}

/** Splits weight between experts, round by round, from their gains. A call that throws leaves it unchanged. */
export class Allocator {
  /** Use `createAllocator` or `restoreAllocator`. */
  constructor(
    private readonly game: Game,
    /** What restoring it has to report. */
    readonly alerts: readonly Alert[] = [],
  ) {}

  get experts(): string[] {
    return [...this.game.experts];
  }

  /** This round's weights, indexed like the experts. They sum to 1. */
  weights(): number[] {
    return Array.from(this.game.weights);
  }

  /** This round's gains, or losses, indexed like the experts. */
  observe(gains: ArrayLike<number>): void {
    const { game } = this;
    game.play(readVector(gains, game.experts.length, game.losses ? "losses" : "gains"));
  }

  standing(): AllocationStanding {
    return this.game.standing();
  }

  snapshot(): AllocatorSnapshot {
    const { series, plan, losses, leads } = this.game;
    return seal({
      safehedge: "allocator" as const,
      format: FORMAT,
      settings: structuredClone(plan.settings),
      experts: this.experts,
      losses,
      leads: encodeNumbers(leads.flatMap(({ high, low }) => [high, low])),
      ...saveAlone(series, plan),
    });
  }
}

/**
 * An allocator. By default it runs AdaHedge inside the net, and needs no horizon.
 *
 * @example
 * const allocator = createAllocator({ experts: ["a", "b"] });
 * const weights = allocator.weights();
 * allocator.observe([1, 0]);
 */
export function createAllocator(given: AllocatorOptions): Allocator {
  const { experts: declared, ...options } = given ?? {};
  const experts = readNames(declared, "experts");
  return new Allocator(new Game(planGame(experts, options), experts, options.losses));
}

/** Continues from a snapshot exactly where it was taken. A damaged or newer one is refused. */
export function restoreAllocator(snapshot: unknown, options: RestoreOptions = {}): Allocator {
  const saved = openSnapshot<AllocatorSnapshot>(snapshot, "allocator");
  const plan = planOfSnapshot("gains", saved, options);
  return restoring("The snapshot", () => {
    const game = new Game(plan, readNames(saved.experts, "experts"), saved.losses, (scheduler, leads) => {
      restoreAlone(scheduler, saved);
      const numbers = decodeNumbers(saved.leads);
      if (numbers.length !== 2 * leads.length) throw new Error("an expert's lead is missing");
      for (const [i, lead] of leads.entries()) [lead.high, lead.low] = numbers.slice(2 * i);
    });
    return new Allocator(game, game.scheduler.alerts.take());
  });
}

import { encodeNumbers } from "../base/encoding.ts";
import { flatten } from "../base/state.ts";
import { readNames, readVector } from "./arguments.ts";
import { type AllocationStanding, Game, type GameOptions, planGame } from "./game.ts";
import type { Options } from "./options.ts";
import { planFor, type Settings } from "./settings.ts";
import {
  checkFormat,
  FORMAT,
  fill,
  restoreTrack,
  restoring,
  type SavedTrack,
  saveTrack,
  seal,
  unseal,
} from "./snapshot.ts";

export interface AllocatorOptions extends GameOptions {
  experts: readonly string[];
}

/** An allocator as plain JSON. Store it whole. */
export interface AllocatorSnapshot {
  readonly safehedge: "allocator";
  readonly format: number;
  readonly settings: Settings;
  readonly experts: readonly string[];
  readonly losses: boolean;
  readonly leads: string;
  readonly track: SavedTrack;
  readonly checksum: string;
}

/** Splits weight between experts, round by round, from their gains. A call that throws leaves it unchanged. */
export class Allocator {
  /** Use `createAllocator` or `restoreAllocator`. */
  constructor(private readonly game: Game) {}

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
    const { engine, track, ticket, plan, losses, leads } = this.game;
    return seal({
      safehedge: "allocator" as const,
      format: FORMAT,
      settings: structuredClone(plan.settings),
      experts: this.experts,
      losses,
      leads: encodeNumbers(flatten(leads)),
      track: structuredClone(saveTrack(engine, track, [ticket])),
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
export function restoreAllocator(snapshot: unknown): Allocator {
  const what = "The snapshot";
  checkFormat(snapshot, "allocator", what);
  const saved = unseal<AllocatorSnapshot>(snapshot, what);
  return restoring(what, () => {
    const { loss: _implied, ...options } = saved.settings;
    const plan = planFor("gains", options as Options);
    const game = new Game(plan, readNames(saved.experts, "experts"), saved.losses, (engine, leads) => {
      const { track, tickets } = restoreTrack(engine, structuredClone(saved.track));
      fill(leads, saved.leads);
      return { track, ticket: tickets[0] };
    });
    return new Allocator(game);
  });
}

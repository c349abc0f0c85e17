import { quote, SafehedgeError } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import { readNames, refuseOption } from "../engine/arguments.ts";
import { type AllocationStanding, Game, type GameOptions, planGame } from "../engine/game.ts";
import { MOST_EXPERTS } from "../engine/options.ts";
import type { Comparator, Regrets } from "../engine/regrets.ts";
import type { Settings } from "../engine/settings.ts";
import { choice, numeric, type Parameter, positive, toggle } from "../methods/parameter.ts";
import { adversaries } from "./adversaries.ts";
import type { Adversary, Arena, BadSequenceOptions, Tactic } from "./adversary.ts";

export interface AttackOptions extends Omit<GameOptions, "range" | "losses"> {
  /** Their names, or how many there are, to be named e1, e2 and so on. Default: 2. */
  experts?: number | readonly string[];
  /** Names from `adversaries`, or your own. Default: all. */
  adversaries?: readonly (string | Adversary)[];
  badSequence?: BadSequenceOptions;
}

/** What one adversary forced. */
export interface AttackResult extends AllocationStanding {
  readonly adversary: string;
  readonly tactic: string;
  readonly experts: readonly string[];
  readonly settings: Settings;
  /** The largest that each regret was after any round. */
  readonly peak: Regrets;
  /** Plays it again, for the gains by round and then expert. */
  sequence(): Float64Array;
}

type Run = Omit<AttackResult, "adversary">;

export const ATTACK_ROUNDS = 10_000;
const MOST_GAINS = 20_000_000;

export const BAD_SEQUENCE_PARAMETERS = {
  alpha: numeric(
    "Theorem 6's alpha (default: 0.5)",
    "a number above 0 and at most 0.7, past which f is lost in rounding",
    (alpha) => alpha > 0 && alpha <= 0.7,
  ),
  gamma: positive("Theorem 6's gamma (default: 8)"),
  ties: choice("who is rewarded on a tie: leader (default) or trailer", ["leader", "trailer"]),
  stop: toggle("the paper's early stop, once the baseline leads by enough (default: on)"),
} satisfies Record<keyof BadSequenceOptions, Parameter>;

/**
 * Runs adversaries against a method, on gains in [0, 1]. A method that is named runs bare unless `net` is true;
 * without one, the target is the allocator's default, net included.
 *
 * @example
 * attack({ method: "ew", rounds: 10_000 }).map(({ adversary, peak }) => [adversary, peak.average]);
 */
export function attack(options: AttackOptions = {}): AttackResult[] {
  const { arena, chosen } = prepare(options);
  return chosen.map((adversary) =>
    strongest(
      adversary,
      adversary.tactics(arena).map((tactic) => duel(arena, tactic)),
    ),
  );
}

/** Like `attack`, but it waits for `pause` after every run, with the share of the adversaries that are done. */
export async function attackWithPauses(
  options: AttackOptions,
  pause: (share: number, rounds: number) => void | Promise<void>,
): Promise<AttackResult[]> {
  const { arena, chosen } = prepare(options);
  const results: AttackResult[] = [];
  for (const adversary of chosen) {
    const runs: Run[] = [];
    for (const tactic of adversary.tactics(arena)) {
      runs.push(duel(arena, tactic));
      await pause(results.length / chosen.length, arena.rounds);
    }
    results.push(strongest(adversary, runs));
  }
  return results;
}

/** The most that any of them forced of each regret. */
export function mostForced(results: readonly AttackResult[]): Regrets {
  const most = (name: Comparator): number => Math.max(...results.map(({ peak }) => peak[name]));
  return { best: most("best"), average: most("average"), worst: most("worst"), mixture: most("mixture") };
}

function prepare({ adversaries: wanted = adversaries, ...target }: AttackOptions): {
  arena: Arena;
  chosen: Adversary[];
} {
  if (!Array.isArray(wanted) || wanted.length === 0) refuseOption("adversaries must be an array of at least one name.");
  return { arena: arenaFor(target), chosen: wanted.map(findAdversary) };
}

function strongest({ name, aim }: Adversary, runs: readonly Run[]): AttackResult {
  return { adversary: name, ...runs.reduce((best, run) => (run.peak[aim] > best.peak[aim] ? run : best)) };
}

export function arenaFor(options: Omit<AttackOptions, "adversaries">): Arena {
  const { experts = 2, badSequence = {}, method = "auto", rounds = ATTACK_ROUNDS, ...rest } = options;
  const names = namesFor(experts);
  const plan = planGame(names, { ...rest, method, rounds, net: rest.net ?? method === "auto" });
  if (plan.settings.range || "losses" in rest)
    refuseOption("An attack plays gains from 0 to 1. Leave range and losses out.");
  if (rounds * names.length > MOST_GAINS) {
    throw new SafehedgeError("limit", {
      cause: `An attack plays at most ${counted(MOST_GAINS, "gain")}`,
      remedies: [{ advice: "For as many as fit", set: { rounds: Math.floor(MOST_GAINS / names.length) } }],
    });
  }
  for (const [name, { accepts, expected }] of Object.entries(BAD_SEQUENCE_PARAMETERS)) {
    const value = badSequence[name as keyof BadSequenceOptions];
    if (value !== undefined && !accepts(value))
      refuseOption(`The bad sequence's ${name} must be ${expected}, not ${value}.`);
  }
  return { rounds, badSequence, fresh: () => new Game(plan, names) };
}

/** One tactic against a fresh copy of the method. */
export function duel(arena: Arena, tactic: Tactic, record?: Float64Array): Run {
  const game = arena.fresh();
  const { experts, regret } = game;
  const opponent = tactic.start();
  const gains = new Float64Array(experts.length);
  const peak = { ...regret };
  for (let round = 0; round < arena.rounds; round++) {
    opponent(game, gains);
    record?.set(gains, round * gains.length);
    game.play(gains);
    if (regret.best > peak.best) peak.best = regret.best;
    if (regret.average > peak.average) peak.average = regret.average;
    if (regret.worst > peak.worst) peak.worst = regret.worst;
    if (regret.mixture > peak.mixture) peak.mixture = regret.mixture;
  }
  const sequence = (): Float64Array => {
    const played = new Float64Array(arena.rounds * experts.length);
    duel(arena, tactic, played);
    return played;
  };
  return { tactic: tactic.label, experts, settings: game.plan.settings, ...game.standing(), peak, sequence };
}

function namesFor(experts: number | readonly string[]): string[] {
  const count = Array.isArray(experts) ? experts.length : (experts as number);
  if (!(Number.isInteger(count) && count >= 2 && count <= MOST_EXPERTS)) {
    throw new SafehedgeError("option", {
      option: "experts",
      cause: `must be the number of experts or their names, and an attack needs from 2 to ${MOST_EXPERTS} experts`,
    });
  }
  return Array.isArray(experts) ? readNames(experts, "experts") : Array.from({ length: count }, (_, i) => `e${i + 1}`);
}

function findAdversary(wanted: string | Adversary): Adversary {
  if (typeof wanted === "object" && typeof wanted?.tactics === "function") return wanted;
  const names = adversaries.map(({ name }) => name);
  return (
    adversaries[names.indexOf(wanted as string)] ??
    refuseOption(`There is no adversary ${quote(wanted)}. Use one of: ${names.join(", ")}.`)
  );
}

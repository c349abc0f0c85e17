import type { Game } from "../engine/game.ts";
import type { Comparator } from "../engine/regrets.ts";

/** What an adversary may see before it sets a round's gains. */
export interface View {
  /** How many rounds were played. */
  readonly rounds: number;
  /** The weights that the method is about to play. */
  readonly weights: Float64Array;
  /** The fixed mixture D. */
  readonly mixture: Float64Array;
  readonly regret: Readonly<Game["regret"]>;
}

/** Writes one round's gains, each in [0, 1]. */
export type Opponent = (view: View, gains: Float64Array) => void;

export interface Tactic {
  /** Its parameters, in words. */
  readonly label: string;
  /** A fresh opponent, for one run. */
  start(): Opponent;
}

/** The parameters of Theorem 6's sequence. */
export interface BadSequenceOptions {
  /** The method is assumed to keep its regret to the best under α·√T. Default: 0.5. */
  readonly alpha?: number;
  /** Default: 8. The proof's 2^(48α²)/α stops the sequence below a regret of 1 for every feasible T. */
  readonly gamma?: number;
  /** Who is rewarded when the leader's weight has risen by exactly f. Default: the leader. */
  readonly ties?: "leader" | "trailer";
  /** Stop, as the paper does, once the regret to D passes 0.115·√T/γ. Default: true. */
  readonly stop?: boolean;
}

export interface Arena {
  readonly rounds: number;
  readonly badSequence: BadSequenceOptions;
  /** A fresh copy of the method, to probe. */
  fresh(): Game;
}

export interface Adversary {
  readonly name: string;
  readonly summary: string;
  /** The regret that it tries to raise. */
  readonly aim: Comparator;
  /** Each is played, and the one that forces the most is reported. */
  tactics(arena: Arena): Tactic[];
}

/** Rewards the first expert alone ("up"), or all the others ("down"). With two experts these are the paper's moves. */
export function move(gains: Float64Array, up: boolean): void {
  gains[0] = up ? 1 : 0;
  for (let i = 1; i < gains.length; i++) gains[i] = up ? 0 : 1;
}

/** A tactic that only chooses between up and down, and remembers nothing. */
export function upOrDown(label: string, goesUp: (view: View) => boolean): Tactic {
  return { label, start: () => (view, gains) => move(gains, goesUp(view)) };
}

import { randomStream } from "../../src/base/random.ts";
import { type AllocatorOptions, createAllocator } from "../../src/index.ts";

export const UP = [1, 0];
export const DOWN = [0, 1];

export const named = (count: number) => Array.from({ length: count }, (_, i) => `e${i}`);

/** The rounds given, over and over. */
export const repeat = (times: number, ...rounds: number[][]) =>
  Array.from({ length: times * rounds.length }, (_, t) => rounds[t % rounds.length]);

/** Gains by round, counted from 1, and expert, counted from 0. */
export const table = (rounds: number, experts: number, gain: (t: number, i: number) => number) =>
  Array.from({ length: rounds }, (_, t) => Array.from({ length: experts }, (_, i) => gain(t + 1, i)));

/** Coin flips, of which the first expert's has its own chance. */
export function coins(rounds: number, experts: number, { seed = 1, first = 0.55, others = 0.5 } = {}) {
  const uniform = randomStream(seed);
  return table(rounds, experts, (_, i) => Number(uniform() < (i === 0 ? first : others)));
}

/** The standing of a method, bare unless told otherwise, after these rounds. */
export function play(gains: number[][], options: Partial<AllocatorOptions>) {
  const allocator = createAllocator({ experts: named(gains[0].length), rounds: gains.length, net: false, ...options });
  for (const round of gains) allocator.observe(round);
  return allocator.standing();
}

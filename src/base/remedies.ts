import type { Problem, Remedy } from "./errors.ts";

/** A remedy adds to these lists. It replaces any other option. */
const CUMULATIVE = ["exclude", "missing"];

/** Whether a remedy can be applied without asking anyone. */
export function isReady({ set = {}, unset = [], choose }: Remedy): boolean {
  return choose === undefined && Object.keys(set).length + unset.length > 0;
}

/** The alternatives past these are still named with their problems. */
const MOST_ANSWERS = 6;

/**
 * Ways to settle all problems, each with a ready remedy for every one: the likeliest, and then each alternative in
 * turn, for all the problems that offer it. There are none if any problem lacks a ready remedy.
 */
export function answersTo(problems: readonly Problem[]): Remedy[][] {
  const choices = problems.map(({ remedies = [] }) => remedies.filter(isReady));
  if (choices.some(({ length }) => length === 0)) return [];
  const effectOf = ({ set, unset }: Remedy): string => JSON.stringify([set, unset]);
  const alternatives = new Set(choices.flatMap(([, ...others]) => others.map(effectOf)));
  return ["", ...alternatives]
    .slice(0, MOST_ANSWERS)
    .map((effect) => choices.map((remedies) => remedies.find((one) => effectOf(one) === effect) ?? remedies[0]));
}

/** Options with a remedy applied. */
export function withRemedy<T extends object>(options: T, { set = {}, unset = [] }: Remedy): T {
  const changed: Record<string, unknown> = { ...options } as Record<string, unknown>;
  for (const option of unset) delete changed[option];
  for (const [option, value] of Object.entries(set))
    changed[option] = CUMULATIVE.includes(option) ? [...new Set([changed[option] ?? [], value].flat())] : value;
  return changed as T;
}

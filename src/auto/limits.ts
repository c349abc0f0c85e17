import type { RoundView } from "../learners/learner.ts";

/** The least and the largest of a series' outcomes. Before the first they are 1 and 0, which rules nothing in. */
export interface Extremes {
  lowest: number;
  highest: number;
}

export function widen(extremes: Extremes, outcome: number): void {
  if (outcome < extremes.lowest) extremes.lowest = outcome;
  if (outcome > extremes.highest) extremes.highest = outcome;
}

/** Keeps a value possible: not negative while no outcome has been and no forecast in its row is, and likewise within [0, 1]. */
export function possible(value: number, { lowest, highest }: Extremes, round: RoundView, row: number): number {
  if (lowest < 0 || (value >= 0 && (value <= 1 || highest > 1))) return value;
  const size = round.experts * round.width;
  for (let at = row * size; at < (row + 1) * size; at++) {
    const forecast = round.forecasts[at];
    if (forecast < 0 || (value > 1 && forecast > 1)) return value;
  }
  return value < 0 ? 0 : 1;
}

export function clamp(value: number, low: number, high: number): number {
  return value < low ? low : Math.min(value, high);
}

/** `clamp(value, -limit, limit)` up to rounding, with no branch to mispredict. */
export function within(value: number, limit: number): number {
  return (Math.abs(value + limit) - Math.abs(value - limit)) * 0.5;
}

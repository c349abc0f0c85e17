import { chanceAbove, meanExcess } from "../base/random-walk.ts";
import { type Feedback, type Rule, weighPair } from "./rule.ts";

/** Regrets to the best of two experts and to their average that can both be guaranteed, and neither improved. */
export interface FrontierPoint {
  readonly best: number;
  readonly average: number;
}

/**
 * By Cover's argument, a payoff can be guaranteed exactly when its mean under fair coin flips is not positive.
 * Ours is max(|d|/2 − best, −average) for a final difference d, which bends at d = 2·(best − average).
 */
function pointAt(rounds: number, bend: number): FrontierPoint {
  const average = meanExcess(rounds, bend);
  return { best: average + bend / 2, average };
}

/** The point of the least bend that passes the test. */
function firstPoint(rounds: number, passes: (point: FrontierPoint) => boolean): FrontierPoint {
  let low = 0;
  let high = rounds;
  for (let step = 0; step < 64; step++) {
    const middle = (low + high) / 2;
    if (passes(pointAt(rounds, middle))) high = middle;
    else low = middle;
  }
  return pointAt(rounds, high);
}

/** The least regret to the best of two experts that any method can guarantee, given a limit on that to the average. */
export function frontierGivenAverage(rounds: number, average: number): FrontierPoint {
  return average > 0 ? firstPoint(rounds, (point) => point.average <= average) : pointAt(rounds, rounds);
}

/** The least regret to the average, given a limit on that to the best; undefined if no method can keep that limit. */
export function frontierGivenBest(rounds: number, best: number): FrontierPoint | undefined {
  return best < pointAt(rounds, 0).best ? undefined : firstPoint(rounds, (point) => point.best >= best);
}

/** The optimal strategy for two experts and a known horizon: it hedges the payoff as one would an option. */
export class Frontier implements Rule {
  readonly state: { difference: number; left: number };
  private readonly bend: number;
  private experts = 0;

  constructor(rounds: number, { best, average }: FrontierPoint) {
    this.state = { difference: 0, left: rounds - 1 };
    this.bend = 2 * (best - average);
  }

  resize(prior: Float64Array): void {
    this.experts = prior.length;
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    if (this.experts < 2) return 0;
    const { difference, left } = this.state;
    const tilt = chanceAbove(left, this.bend - difference) - chanceAbove(left, this.bend + difference);
    return weighPair((1 + tilt) / 2, awake, weights);
  }

  update({ gains }: Feedback): void {
    const { state } = this;
    if (this.experts === 2) state.difference += gains[0] - gains[1];
    state.left = Math.max(0, state.left - 1);
  }
}

import { EMPTY, extended } from "../base/vectors.ts";
import type { Feedback, Rule } from "./rule.ts";

/**
 * Writes `awake * prior * exp(rate * score)` and returns the sum. Scores are measured from the best one in play,
 * so that no weight overflows, and none underflows for good.
 */
export function weighExponentially(
  scores: Float64Array,
  rate: number,
  prior: Float64Array,
  awake: Float64Array,
  weights: Float64Array,
): number {
  let best = -Infinity;
  for (let i = 0; i < prior.length; i++) if (scores[i] > best && awake[i] * prior[i] > 0) best = scores[i];
  let mass = 0;
  for (let i = 0; i < prior.length; i++) {
    // Leaders are set apart so that an infinite rate follows them.
    weights[i] = awake[i] * prior[i] * (scores[i] >= best ? 1 : Math.exp(rate * (scores[i] - best)));
    mass += weights[i];
  }
  return mass;
}

/** Exponential weights (Theorem 2), kept as cumulative regrets, which differ from cumulative gains by a constant. */
export class ExponentialWeights implements Rule {
  readonly state = { regret: EMPTY };
  private prior = EMPTY;
  private rate = 0;

  /** The rate may depend on the number of experts, which grows as they join. */
  constructor(private readonly rateFor: (experts: number) => number) {}

  resize(prior: Float64Array): void {
    this.prior = prior;
    this.rate = this.rateFor(prior.length);
    this.state.regret = extended(this.state.regret, prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    return weighExponentially(this.state.regret, this.rate, this.prior, awake, weights);
  }

  update({ gains, awake, own, scale }: Feedback): void {
    const { regret } = this.state;
    for (let i = 0; i < regret.length; i++) regret[i] += awake[i] * scale * (gains[i] - own);
  }
}

import { EMPTY, extended, Scratch } from "../base/vectors.ts";
import { type Feedback, type Rule, weighBy } from "./rule.ts";

const scratch = new Scratch();

/** Moves to the nearest weights that are not negative and sum to 1 (Michelot, 1986). It takes a few passes. */
function projectOnSimplex(weights: Float64Array): void {
  let cut = -Infinity;
  for (let before = Infinity; ; ) {
    let total = 0;
    let count = 0;
    for (let i = 0; i < weights.length; i++) {
      if (weights[i] <= cut) continue;
      total += weights[i];
      count++;
    }
    if (count >= before) break;
    before = count;
    cut = (total - 1) / count;
  }
  for (let i = 0; i < weights.length; i++) weights[i] = Math.max(0, weights[i] - cut);
}

/**
 * Online gradient descent on the weights (Zinkevich, 2003). Round t's step is the gradient over t^`decay` times the
 * longest gradient so far. Without centring, as in opera, a level that all forecasts share counts in that length,
 * and the weights hardly move.
 */
export class GradientDescent implements Rule {
  readonly state = { weights: EMPTY, rounds: 0, longest: 0 };

  constructor(
    private readonly decay: number,
    private readonly centred: boolean,
  ) {}

  /** Newcomers get their prior, and the others shrink to make room. */
  resize(prior: Float64Array): void {
    const known = this.state.weights.length;
    const room = prior.subarray(0, known).reduce((sum, weight) => sum + weight, 0);
    this.state.weights = extended(this.state.weights, prior.length).map((weight, i) =>
      i < known ? room * weight : prior[i],
    );
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    return weighBy(this.state.weights, awake, weights);
  }

  update({ gains, awake, own, scale }: Feedback): void {
    const { state } = this;
    const { weights } = state;
    const steps = scratch.take(weights.length);
    let total = 0;
    for (let i = 0; i < weights.length; i++) {
      steps[i] = awake[i] * scale * (gains[i] - own);
      total += steps[i];
    }
    const shift = this.centred ? -total / weights.length : scale * own;
    let squares = 0;
    for (let i = 0; i < weights.length; i++) squares += (steps[i] + shift) ** 2;
    state.rounds++;
    state.longest = Math.max(state.longest, Math.sqrt(squares));
    if (state.longest === 0) return;
    const rate = 1 / (state.longest * state.rounds ** this.decay);
    for (let i = 0; i < weights.length; i++) weights[i] += rate * (steps[i] + shift);
    projectOnSimplex(weights);
  }
}

import type { Lesson } from "./lesson.ts";

/** The share of the evidence that is believed, since mixers' errors are neither Gaussian nor independent. */
const RATE = 0.4;
/** The share of the weight that is spread evenly again at each step, so that a mixer can come back. */
const SHARE = 0.01;
/** The most that one row moves a weight, as a factor less 1. */
const LARGEST_MOVE = 2;

/** Fixed share over the mixers: close to Bayesian averaging of models, where the right model may change. */
export class Blend {
  readonly weights: Float64Array;

  constructor(count: number) {
    this.weights = new Float64Array(count).fill(1 / count);
  }

  mix(values: Float64Array, at: number): number {
    const { weights } = this;
    let total = 0;
    for (let k = 0; k < weights.length; k++) total += weights[k] * values[at + k];
    return total;
  }

  /** Each mixer is judged as if it had been given the correction that their blend, `own`, was given. */
  learn(values: Float64Array, at: number, own: number, lesson: Lesson): void {
    const { weights } = this;
    const pull = lesson.pull(lesson.outcome - lesson.proposal);
    const rate = RATE * lesson.precision;
    let mass = 0;
    for (let k = 0; k < weights.length; k++) {
      const step = values[at + k] - own;
      const gain = Math.max(-LARGEST_MOVE, Math.min(LARGEST_MOVE, rate * step * (2 * pull - step)));
      // Like e to the gain, at a fraction of the cost: 1 + gain if that is positive, else 1 / (1 - gain).
      const size = Math.abs(gain);
      weights[k] *= (2 + size + gain) / (2 + size - gain);
      mass += weights[k];
    }
    const share = SHARE * lesson.step;
    const kept = (1 - share) / mass;
    for (let k = 0; k < weights.length; k++) weights[k] = kept * weights[k] + share / weights.length;
  }
}

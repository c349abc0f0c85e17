import { EMPTY, extended } from "../base/vectors.ts";
import { weighExponentially } from "./exponential-weights.ts";
import type { Feedback, Rule } from "./rule.ts";
import { VarianceRate } from "./variance-rate.ts";

/**
 * Fixed share (Herbster and Warmuth, 1998): exponential weights that hand a share of the weight back to the prior
 * after every round, so that an expert who becomes good is found quickly.
 * A rate that is left out tunes itself, and a share that is left out is 1/(t + 1) after round t.
 */
export class FixedShare implements Rule {
  /** `lift` is the logarithm of each weight over its prior, which cannot underflow even with a share of 0. */
  readonly state = { lift: EMPTY, rounds: 0, tuner: new VarianceRate() };
  private prior = EMPTY;

  constructor(
    private readonly rate: number | undefined,
    private readonly share: number | undefined,
  ) {}

  resize(prior: Float64Array): void {
    this.prior = prior;
    this.state.lift = extended(this.state.lift, prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    return weighExponentially(this.state.lift, 1, this.prior, awake, weights);
  }

  update(feedback: Feedback): void {
    const { gains, awake, own, scale } = feedback;
    const { state, prior } = this;
    const { lift, tuner } = state;
    state.rounds++;
    if (this.rate === undefined) tuner.observe(this, lift.length, feedback);
    const rate = this.rate ?? tuner.rate(Math.log(lift.length * state.rounds));
    const share = this.share ?? 1 / (state.rounds + 1);
    let best = -Infinity;
    for (let i = 0; i < lift.length; i++) {
      lift[i] += rate * awake[i] * scale * (gains[i] - own);
      if (lift[i] > best && prior[i] > 0) best = lift[i];
    }
    let mass = 0;
    for (let i = 0; i < lift.length; i++) if (prior[i] > 0) mass += prior[i] * Math.exp(lift[i] - best);
    const logMass = best + Math.log(mass);
    for (let i = 0; i < lift.length; i++) {
      const learned = prior[i] > 0 ? lift[i] - logMass : 0;
      lift[i] = share > 0 ? Math.log(share + (1 - share) * Math.exp(learned)) : learned;
    }
  }
}

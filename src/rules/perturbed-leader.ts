import { drawAt } from "../base/random.ts";
import { EMPTY, extended } from "../base/vectors.ts";
import { addRegrets, type Feedback, type Rule, weighPair } from "./rule.ts";

/** A law of noise at rate 1. */
export interface Noise {
  draw(uniform: number): number;
  /** The chance that the difference of two draws overturns this lead. */
  upset(lead: number): number;
  /** How far the larger of two draws exceeds one draw, on average. */
  readonly bonus: number;
  /** The steepest slope of `upset`. */
  readonly steepness: number;
}

export const NOISES = {
  uniform: {
    draw: (uniform) => uniform,
    upset: (lead) => Math.max(0, 1 - lead) ** 2 / 2,
    bonus: 1 / 6,
    steepness: 1,
  },
  exponential: {
    draw: (uniform) => -Math.log1p(-uniform),
    upset: (lead) => Math.exp(-lead) / 2,
    bonus: 1 / 2,
    steepness: 1 / 2,
  },
} satisfies Record<string, Noise>;

/** Follow the Perturbed Leader (Kalai and Vempala, 2005): all weight on whoever leads once fresh noise is added. */
export class PerturbedLeader implements Rule {
  readonly state = { regret: EMPTY, draws: 0 };

  constructor(
    protected readonly rate: number,
    protected readonly noise: Noise,
    private readonly seed = 1,
  ) {}

  resize(prior: Float64Array): void {
    this.state.regret = extended(this.state.regret, prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    const { regret, draws } = this.state;
    let leader = 0;
    let best = -Infinity;
    for (let i = 0; i < regret.length; i++) {
      weights[i] = 0;
      const perturbed = this.rate * regret[i] + this.noise.draw(drawAt(this.seed, draws + i + 1));
      if (awake[i] > 0 && perturbed > best) {
        best = perturbed;
        leader = i;
      }
    }
    weights[leader] = awake[leader];
    return awake[leader];
  }

  update(feedback: Feedback): void {
    const { state } = this;
    addRegrets(state.regret, feedback, feedback.own);
    state.draws = (state.draws + state.regret.length) | 0;
  }
}

/** For two experts, each one's chance of being followed. Only this form is a difference algorithm. */
export class ExpectedLeader extends PerturbedLeader {
  override weigh(awake: Float64Array, weights: Float64Array): number {
    const { regret } = this.state;
    if (regret.length < 2) return 0;
    const upset = this.noise.upset(this.rate * Math.abs(regret[0] - regret[1]));
    return weighPair(regret[0] > regret[1] ? 1 - upset : upset, awake, weights);
  }
}

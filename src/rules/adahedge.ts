import { EMPTY, extended, Scratch } from "../base/vectors.ts";
import { weighExponentially } from "./exponential-weights.ts";
import { addRegrets, type Feedback, leastWeight, type Rule } from "./rule.ts";

const scratch = new Scratch();

/**
 * AdaHedge (de Rooij, van Erven, Grünwald and Koolen, 2014): exponential weights at the rate ln N / Δ, where Δ is
 * what hedging has cost so far. It needs no horizon or scale, and on easy data it follows the leader.
 */
export class AdaHedge implements Rule {
  readonly state = { regret: EMPTY, gap: 0 };
  private prior = EMPTY;
  private complexity = 0;

  resize(prior: Float64Array): void {
    this.prior = prior;
    this.complexity = -Math.log(leastWeight(prior));
    this.state.regret = extended(this.state.regret, prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    return weighExponentially(this.state.regret, this.rate(), this.prior, awake, weights);
  }

  update(feedback: Feedback): void {
    const { regret } = this.state;
    const { gains, awake, own, scale } = feedback;
    const weights = scratch.take(regret.length);
    const mass = this.weigh(awake, weights);
    const leader = this.leader(awake);
    let hedged = 0;
    for (let i = 0; i < regret.length; i++) hedged += weights[i] * awake[i] * scale * (gains[i] - own);
    addRegrets(regret, feedback, own);
    if (mass === 0 || this.complexity === 0) return;
    // The rise of the soft maximum, split at the leader so that no exponential overflows.
    const mixed = this.leader(awake) - leader + Math.log(this.weigh(awake, weights) / mass) / this.rate();
    this.state.gap += Math.max(0, mixed - hedged / mass);
  }

  private rate(): number {
    return this.state.gap > 0 ? this.complexity / this.state.gap : Infinity;
  }

  private leader(awake: Float64Array): number {
    const { regret } = this.state;
    let best = -Infinity;
    for (let i = 0; i < regret.length; i++) if (regret[i] > best && awake[i] * this.prior[i] > 0) best = regret[i];
    return best;
  }
}

import { EMPTY, extended } from "../base/vectors.ts";
import { weighExponentially } from "./exponential-weights.ts";
import { addRegrets, type Feedback, gainOf, leastWeight, type Rule } from "./rule.ts";

/** k*. The printed ½·log G* − 3 is usually fractional, and not positive for small G*. */
export function lastPhaseFor(maxGain: number): number {
  return Math.max(1, Math.floor(Math.log2(maxGain) / 2 - 3));
}

/** ℓ. It is the printed 8·√(N·G*) for the average; keeping that for another prior breaks the theorem. */
export function thresholdFor(maxGain: number, prior: Float64Array): number {
  return 8 * Math.sqrt(maxGain / leastWeight(prior));
}

/** BestAverage (Theorem 4): exponential weights, restarted at twice the rate each time an expert leads by ℓ. */
export class BestAverage implements Rule {
  /** Leads are over the prior's mixture, within the phase. */
  readonly state = { leads: EMPTY, phase: 1 };
  private readonly lastPhase: number;
  private prior = EMPTY;
  private threshold = 0;

  constructor(private readonly maxGain: number) {
    this.lastPhase = lastPhaseFor(maxGain);
  }

  resize(prior: Float64Array): void {
    this.prior = prior;
    this.threshold = thresholdFor(this.maxGain, prior);
    this.state.leads = extended(this.state.leads, prior.length);
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    return weighExponentially(this.state.leads, 2 ** this.state.phase / this.maxGain, this.prior, awake, weights);
  }

  update(feedback: Feedback): void {
    const { prior, state } = this;
    const { leads } = state;
    addRegrets(leads, feedback, gainOf(prior, feedback));
    if (state.phase === this.lastPhase) return;
    for (let i = 0; i < leads.length; i++) {
      // An expert without prior weight is never played, so its lead has won us nothing.
      if (leads[i] < this.threshold || prior[i] === 0) continue;
      state.phase++;
      leads.fill(0);
    }
  }
}

import { EMPTY, extended } from "../base/vectors.ts";
import { weighExponentially } from "./exponential-weights.ts";
import { type Feedback, type Rule, weighBy } from "./rule.ts";

/**
 * Prod with a rate per expert (Gaillard, Stoltz and van Erven, 2014).
 * It departs from opera twice. The prior stays outside the wealth, where opera's first rate wipes it out. And the
 * largest squared regret stands where opera has 1, as in MLpol, which makes the rule free of units.
 */
export class MLprod implements Rule {
  readonly state = { logWealth: EMPTY, rates: EMPTY, squares: EMPTY, largest: EMPTY, largestOfAll: 0 };
  private prior = EMPTY;

  resize(prior: Float64Array): void {
    this.prior = prior;
    for (const name of ["logWealth", "rates", "squares", "largest"] as const) {
      this.state[name] = extended(this.state[name], prior.length);
    }
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    const { logWealth, rates, largestOfAll } = this.state;
    if (largestOfAll === 0) return weighBy(this.prior, awake, weights);
    for (let i = 0; i < rates.length; i++) weights[i] = logWealth[i] + Math.log(rates[i] || this.rateOf(i));
    return weighExponentially(weights, 1, this.prior, awake, weights);
  }

  update({ gains, awake, own, scale }: Feedback): void {
    const { state } = this;
    const { logWealth, rates, squares, largest } = state;
    for (let i = 0; i < rates.length; i++) {
      const step = awake[i] * scale * (gains[i] - own);
      squares[i] += step * step;
      largest[i] = Math.max(largest[i], Math.abs(step));
      state.largestOfAll = Math.max(state.largestOfAll, step * step);
    }
    if (state.largestOfAll === 0) return;
    for (let i = 0; i < rates.length; i++) {
      const rate = this.rateOf(i);
      const kept = rates[i] > 0 ? (rate / rates[i]) * logWealth[i] : 0;
      logWealth[i] = kept + Math.log1p(rate * awake[i] * scale * (gains[i] - own));
      rates[i] = rate;
    }
  }

  private rateOf(i: number): number {
    const { squares, largest, largestOfAll } = this.state;
    const complexity = Math.log(Math.max(2, squares.length));
    return Math.min(1 / (2 * largest[i]), Math.sqrt(complexity / (largestOfAll + squares[i])));
  }
}

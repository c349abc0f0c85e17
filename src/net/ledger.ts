import type { Exposure } from "../losses/loss.ts";
import type { Score } from "./score.ts";
import { blend, type Step } from "./step.ts";

/** The share of the books held back against rounding. */
const MARGIN = 1e-9;
const SEARCH_STEPS = 4;

/**
 * Keeps the promise: the exposure of all pending forecasts never exceeds the cushion.
 * It has the last word on every forecast, whatever the learner proposed and whatever the policy asked for.
 */
export class Ledger {
  constructor(
    readonly score: Score,
    readonly exposure: Exposure,
    readonly budget: number,
  ) {}

  /** What may still be lost to the baseline: our lead, plus the budget. */
  cushion(): number {
    const lead = this.score.lead.value;
    const allowance = this.budget * this.score.badRound;
    return lead + allowance - MARGIN * (Math.abs(lead) + allowance);
  }

  /** Commits to the forecast that `reach` last wrote. */
  book(step: Step): void {
    this.exposure.book(step, step.issued);
  }

  release(step: Step): void {
    this.exposure.release(step, step.issued);
  }

  /**
   * Blends the step at a trust, up to `wanted`, that keeps the exposure within the cushion. A policy may ask for a
   * lower limit, or count on a smaller budget, but never the reverse.
   * Each trial is judged on the rounded forecast that would be issued, and only one that passed is kept.
   */
  reach(step: Step, wanted: number, ownLimit = Infinity, ownBudget = Infinity): void {
    const limit = Math.min(ownLimit, this.cushion());
    const budget = Math.min(ownBudget, this.budget);
    if (budget === 0) {
      blend(step, 0);
      return;
    }
    const exposed = this.exposureAt(step, wanted, budget);
    if (!(exposed <= limit)) blend(step, this.search(step, wanted, exposed, limit, budget));
  }

  /** Exposure is convex in the trust, so chords approach the limit from the safe side. */
  private search(step: Step, wanted: number, exposed: number, limit: number, budget: number): number {
    let safe = 0;
    let room = limit - this.exposure.total(this.score.badRound, budget);
    let unsafe = wanted;
    let excess = exposed - limit;
    for (let trial = 0; trial < SEARCH_STEPS && room > 0.01 * limit * trial; trial++) {
      const share = excess < Infinity ? ((1 - MARGIN) * room) / (room + excess) : 0.25;
      const trust = safe + share * (unsafe - safe);
      const left = limit - this.exposureAt(step, trust, budget);
      if (left >= 0) {
        safe = trust;
        room = left;
      } else {
        unsafe = trust;
        excess = -left;
      }
    }
    return safe;
  }

  private exposureAt(step: Step, trust: number, budget: number): number {
    blend(step, trust);
    return this.exposure.totalWith(step, step.issued, this.score.badRound, budget);
  }
}

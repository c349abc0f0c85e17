import { Sum } from "../base/sum.ts";
import type { Cost } from "../losses/loss.ts";
import { blend, type Step } from "./step.ts";
import type { Totals } from "./totals.ts";

/** The share of the books held back against rounding. */
const MARGIN = 1e-9;
const SEARCH_STEPS = 10;
/** The search ends once it leaves less than this share of the room unused. */
const SLACK = 0.001;

/**
 * Keeps the promise: the exposure of all pending rounds never exceeds the cushion.
 * It has the last word on every forecast, whatever the learner proposed and whatever the policy asked for.
 */
export class Ledger {
  /** How many rounds are pending, and the sums of their two terms. */
  rounds = 0;
  readonly sizes = new Sum();
  readonly extras = new Sum();

  constructor(
    readonly totals: Totals,
    private readonly cost: Cost,
    readonly budget: number,
  ) {}

  /** What may still be lost to the baseline. */
  cushion(): number {
    const { totals, budget } = this;
    const books = Math.abs(totals.lead.value) + Math.abs(totals.kept) + budget * totals.badRound;
    return totals.cushion(budget) - MARGIN * books;
  }

  /** The most that the pending rounds can take from the cushion, if a larger bad round adds `budget` times its rise. */
  exposure(budget: number): number {
    return this.rounds === 0 ? 0 : this.bound(this.sizes.value, this.extras.value, budget);
  }

  /** The most that the whole step, by itself, can lose while the bad round stands. It overwrites the step's terms. */
  riskOf(step: Step): number {
    this.measure(step, step.proposal);
    return this.bound(step.size, step.extra, Infinity);
  }

  /** Commits to the forecast whose terms the step holds. */
  book(step: Step): void {
    this.rounds++;
    this.sizes.add(step.size);
    this.extras.add(step.extra);
  }

  release(step: Step): void {
    if (--this.rounds > 0) {
      this.sizes.add(-step.size);
      this.extras.add(-step.extra);
    } else {
      this.sizes.clear();
      this.extras.clear();
    }
  }

  /** Works out the terms of a step's pending rows, if these were their forecasts. */
  measure(step: Step, forecast: Float64Array): void {
    const { cost } = this;
    const { length, width, baseline, pending } = step;
    let sizes = 0;
    let extras = 0;
    for (let row = 0, at = 0; row < length; row++, at += width) {
      if (pending[row] === 0) continue;
      const size = cost.size(baseline, forecast, at, step.target(row));
      sizes += size;
      if (cost.extra !== undefined) extras += cost.extra(baseline[at], forecast[at], size);
    }
    step.size = cost.sizeOfRound === undefined ? sizes : cost.sizeOfRound(extras);
    step.extra = extras;
  }

  /**
   * Blends the step at a trust, up to `wanted`, that keeps the exposure within the cushion, and measures it. A policy
   * may ask for a lower limit, or count on a smaller budget, but never the reverse.
   * Each trial is judged on the rounded forecast that would be issued, and only one that passed is kept.
   */
  reach(step: Step, wanted: number, ownLimit = Infinity, ownBudget = Infinity): void {
    const limit = Math.min(ownLimit, this.cushion());
    const budget = Math.min(ownBudget, this.budget);
    const hasRoom = budget > 0 && limit > 0;
    const exposed = this.exposureAt(step, hasRoom ? wanted : 0, budget);
    if (!hasRoom || exposed <= limit) return;
    this.exposureAt(step, this.search(step, wanted, exposed - limit, limit, budget), budget);
  }

  /** Regula falsi, in the Illinois form. Exposure is convex in the trust, so a chord lands on the safe side. */
  private search(step: Step, wanted: number, overshoot: number, limit: number, budget: number): number {
    const whole = limit - this.exposureAt(step, 0, budget);
    let safe = 0;
    let room = whole;
    let unsafe = wanted;
    let excess = overshoot;
    for (let trial = 0; trial < SEARCH_STEPS && room > SLACK * whole && whole > 0; trial++) {
      const share = excess < Infinity ? ((1 - MARGIN) * room) / (room + excess) : 0.25;
      const trust = safe + share * (unsafe - safe);
      const left = limit - this.exposureAt(step, trust, budget);
      if (left >= 0) {
        safe = trust;
        room = left;
        if (trial > 0) excess /= 2;
      } else {
        unsafe = trust;
        excess = -left;
      }
    }
    return safe;
  }

  private exposureAt(step: Step, trust: number, budget: number): number {
    blend(step, trust);
    this.measure(step, step.issued);
    return this.bound(this.sizes.value + step.size, this.extras.value + step.extra, budget);
  }

  private bound(sizes: number, extras: number, budget: number): number {
    const { cost } = this;
    return cost.bound === undefined ? sizes : cost.bound(sizes, extras, this.totals.badRound, budget);
  }
}

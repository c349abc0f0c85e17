import { Sum } from "../base/sum.ts";

/** How a series stands against its baseline. It is kept with or without the net. */
export class Totals {
  /** Scored rows. */
  rows = 0;
  loss = 0;
  baselineLoss = 0;
  /** The baseline's total loss less ours. */
  readonly lead = new Sum();
  /** The largest lead at any moment, and at least `start`. */
  bestLead = 0;
  /** The lead that the promise counts from: 0, unless it had to start afresh. */
  start = 0;
  /** W: the baseline's largest loss over the scored rows of one round, or the width of a known range. */
  badRound: number;
  /** The furthest that the lead has been below `kept`, in bad rounds as they stood then. */
  worstTrail = 0;
  /**
   * Rounds before this number were funded on other terms, or from books that were restated since. Until they have
   * settled, falling below the floor breaks no promise.
   */
  graceRounds = 0;
  /** The share of the best lead that is kept. Gains have the paper's promise, which keeps none. */
  private readonly keptShare: number;

  constructor(private readonly knownBadRound: number | undefined) {
    this.badRound = knownBadRound ?? 0;
    this.keptShare = knownBadRound === undefined ? 0.5 : 0;
  }

  /** The lead that is promised, before the budget. */
  get kept(): number {
    return this.start + this.keptShare * (this.bestLead - this.start);
  }

  /** What may still be lost to the baseline. */
  cushion(budget: number): number {
    return this.lead.value - this.kept + budget * this.badRound;
  }

  /** Counts a row. `roundLoss` is the baseline's over the scored rows of its round, this one included. */
  add(ours: number, baseline: number, roundLoss: number): void {
    this.rows++;
    this.lead.add(baseline - ours);
    this.loss += ours;
    this.baselineLoss += baseline;
    if (roundLoss > this.badRound) this.badRound = roundLoss;
  }

  /** Ends a batch of outcomes. */
  close(): void {
    const lead = this.lead.value;
    if (lead > this.bestLead) this.bestLead = lead;
    const behind = this.kept - lead;
    if (behind > this.worstTrail * this.badRound && this.badRound > 0 && this.graceRounds === 0) {
      this.worstTrail = behind / this.badRound;
    }
  }

  /** Below the floor, gives up the best lead and, if that is not enough, counts from the present lead. */
  restartIfBelowFloor(budget: number): boolean {
    if (this.cushion(budget) >= 0) return false;
    const lead = this.lead.value;
    this.bestLead = Math.max(this.start, lead);
    if (this.cushion(budget) < 0) this.bestLead = this.start = lead;
    return true;
  }

  copy(): Totals {
    const lead = Object.assign(new Sum(), this.lead);
    return Object.assign(new Totals(this.knownBadRound), this, { lead });
  }
}

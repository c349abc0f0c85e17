import { Sum } from "../base/sum.ts";

/** How a series stands against its baseline. It is kept with or without the net, and is its own state tree. */
export class Score {
  rounds = 0;
  /** The baseline's total loss less ours. */
  readonly lead = new Sum();
  ourLoss = 0;
  baselineLoss = 0;
  /** One bad round: the baseline's largest loss so far, or the width of a known range. */
  badRound: number;
  /** The furthest that we have been behind, in bad rounds as they stood then. */
  worstTrail = 0;

  constructor(badRound = 0) {
    this.badRound = badRound;
  }

  add(ours: number, baseline: number): void {
    this.rounds++;
    this.lead.add(baseline - ours);
    this.ourLoss += ours;
    this.baselineLoss += baseline;
    if (baseline > this.badRound) this.badRound = baseline;
    const behind = -this.lead.value;
    if (behind > this.worstTrail * this.badRound && this.badRound > 0) this.worstTrail = behind / this.badRound;
  }
}

/** Keeps the promise's books apart from the library's: how far the lead has been below half of its best, in bad rounds. */
export class Audit {
  worstTrail = 0;
  lead = 0;
  private bestLead = 0;
  private badRound = 0;
  private readonly rounds = new Map<unknown, number>();

  /** Left out, the row is a round of its own. */
  add(ours: number, baseline: number, round: unknown = Symbol()) {
    this.lead += baseline - ours;
    this.rounds.set(round, (this.rounds.get(round) ?? 0) + baseline);
    this.badRound = Math.max(this.badRound, this.rounds.get(round));
  }

  /** Call it at each moment when a forecast is issued, and at the end. */
  check() {
    this.bestLead = Math.max(this.bestLead, this.lead);
    const behind = this.bestLead / 2 - this.lead;
    if (!(behind <= 0)) this.worstTrail = Math.max(this.worstTrail, behind / this.badRound);
  }
}

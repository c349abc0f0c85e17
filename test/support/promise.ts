/** Keeps the promise's books apart from the library's: the largest trail so far, in the baseline's worst rounds. */
export class Audit {
  worstTrail = 0;
  private trail = 0;
  private badRound = 0;

  add(ours: number, baseline: number) {
    this.trail += ours - baseline;
    this.badRound = Math.max(this.badRound, baseline);
    if (!(this.trail <= 0)) this.worstTrail = Math.max(this.worstTrail, this.trail / this.badRound);
  }
}

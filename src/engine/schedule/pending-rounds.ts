import type { Round } from "../round.ts";

/** A series' rounds that have pending rows. They are linked, so that the usual round is queued without allocating. */
export class PendingRounds {
  /** The latest round issued, while it has pending rows. */
  latest: Round | undefined = undefined;
  /** Rounds with a row that is not due yet, or with an outcome to release, in order of issue. */
  firstWaiting: Round | undefined = undefined;
  private lastWaiting: Round | undefined = undefined;
  /** Rounds whose outcomes were due and did not all come, in that order. One that has settled since leaves in its turn. */
  firstOverdue: Round | undefined = undefined;
  private lastOverdue: Round | undefined = undefined;
  /** Overdue rounds that have had an outcome since the last moment. */
  private late: Round[] | undefined = undefined;

  addWaiting(round: Round): void {
    round.isWaiting = true;
    round.nextWaiting = undefined;
    if (this.lastWaiting === undefined) this.firstWaiting = round;
    else this.lastWaiting.nextWaiting = round;
    this.lastWaiting = round;
  }

  /** Unlinks a waiting round, given the one before it. */
  removeWaiting(round: Round, before: Round | undefined): void {
    round.isWaiting = false;
    if (before === undefined) this.firstWaiting = round.nextWaiting;
    else before.nextWaiting = round.nextWaiting;
    if (this.lastWaiting === round) this.lastWaiting = before;
  }

  addOverdue(round: Round): void {
    round.nextOverdue = undefined;
    if (this.lastOverdue === undefined) this.firstOverdue = round;
    else this.lastOverdue.nextOverdue = round;
    this.lastOverdue = round;
  }

  removeFirstOverdue(): void {
    this.firstOverdue = this.firstOverdue?.nextOverdue;
    if (this.firstOverdue === undefined) this.lastOverdue = undefined;
  }

  /** Has a round looked at again, since something about it has changed. */
  revisit(round: Round): void {
    if (round.isWaiting) return;
    round.isWaiting = true;
    this.late ??= [];
    this.late.push(round);
  }

  /** The first waiting round, once those to be revisited have their places among them. */
  waiting(): Round | undefined {
    const { late } = this;
    if (late === undefined) return this.firstWaiting;
    for (let round = this.firstWaiting; round; round = round.nextWaiting) late.push(round);
    this.late = this.firstWaiting = this.lastWaiting = undefined;
    for (const round of late.sort(byIssue)) this.addWaiting(round);
    return this.firstWaiting;
  }

  /** All that have pending rows, in order of issue. */
  all(): Round[] {
    const rounds = new Set<Round>();
    for (let round = this.waiting(); round; round = round.nextWaiting) rounds.add(round);
    for (let round = this.firstOverdue; round; round = round.nextOverdue) rounds.add(round);
    return [...rounds].filter(({ open }) => open > 0).sort(byIssue);
  }
}

function byIssue(a: Round, b: Round): number {
  return a.firstRow - b.firstRow;
}

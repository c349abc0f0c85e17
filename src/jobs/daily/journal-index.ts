import type { DailyCounts } from "../summary.ts";
import { compareKeys, type Early, type Entry, isIssued, type Journal, MOST_AHEAD, type RowKey } from "./journal.ts";

const keyOf = ({ time, nth }: RowKey): string => `${time} ${nth}`;

/** An outcome that differs from the one that was counted. */
export interface Revision {
  readonly entry: Entry;
  readonly before: number;
  readonly after: number;
}

/** Looks a series' remembered rows up by their keys, and gives them the outcomes that one run's input holds. */
export class JournalIndex {
  /** Rows whose outcome came, or changed, in this run. */
  readonly answered: Entry[] = [];
  readonly revisions: Revision[] = [];
  /** Revisions of rows that were scored before the checkpoint. */
  readonly oldRevisions: Revision[] = [];
  /** The issued rows by time, then `nth`, then in order of issue. A map of them would take more memory than they do. */
  private readonly sorted: Entry[];
  private readonly early: Map<string, Early>;
  /** Rows that are in the input with their forecasts, and so say for themselves whether they have an outcome. */
  private readonly given = new Set<Entry>();
  /** Those that the input has already given an outcome. */
  private readonly heard = new Set<Entry | string>();

  constructor(
    private readonly journal: Journal,
    private readonly counts: DailyCounts,
  ) {
    this.sorted = journal.entries.filter(isIssued).sort((a, b) => a.time - b.time || a.nth - b.nth);
    this.early = new Map(journal.early.map((early) => [keyOf(early), early]));
  }

  find(key: RowKey): Entry | undefined {
    return this.rowsFor(key).find(({ cutoff }) => Object.is(cutoff, key.cutoff));
  }

  isPast(key: RowKey): boolean {
    const { latest } = this.journal;
    return latest !== undefined && compareKeys(key, latest) <= 0;
  }

  /**
   * The place of the input's first row for a time among that time's rows. Where times repeat, the input may start in
   * the middle of them, or add to those of the latest time.
   */
  firstNth(time: number, fingerprint: number): number {
    const same = this.rowsAt(time).find((entry) => entry.fingerprint === fingerprint);
    if (same) return same.nth;
    const latest = this.journal.latest as RowKey;
    return time === latest.time && !this.isComplete(latest) ? latest.nth + 1 : 0;
  }

  markGiven(entry: Entry): void {
    this.given.add(entry);
  }

  /** Takes in a row's outcome. The first that this input gives for it stands. */
  hear(entry: Entry, actual: number, known: number): void {
    if (this.heard.has(entry)) return;
    this.heard.add(entry);
    const { counts } = this;
    const before = entry.actual;
    if (before === actual) return;
    if (entry.givenUp) counts.tooLate++;
    else if (entry.stage === "settled") {
      counts.revisedTooLate++;
      this.oldRevisions.push({ entry, before, after: actual });
    } else {
      counts[Number.isNaN(before) ? "outcomes" : "revised"]++;
      if (!Number.isNaN(before)) this.revisions.push({ entry, before, after: actual });
      this.answered.push(entry);
      entry.actual = actual;
      entry.known = known;
    }
  }

  /** Passes the outcome of one cutoff's row on to the rows of other cutoffs that are not in the input. */
  share(key: RowKey, actual: number): void {
    for (const entry of this.rowsFor(key)) if (!this.given.has(entry)) this.hear(entry, actual, entry.time);
  }

  /** Takes in an outcome that came without forecasts, for every row of its time. Returns whether it may have one. */
  hearAlone(outcome: Early): boolean {
    const entries = this.rowsFor(outcome);
    for (const entry of entries) this.hear(entry, outcome.actual, outcome.time);
    if (!this.isAhead(outcome)) return entries.length > 0;
    if (!this.heard.has(keyOf(outcome))) this.early.set(keyOf(outcome), outcome);
    this.heard.add(keyOf(outcome));
    return true;
  }

  /** The outcome that is already known for a new row, or NaN. */
  outcomeFor(key: RowKey): number {
    const isKnown = (entry: Entry): boolean => !Number.isNaN(entry.actual) && !this.given.has(entry);
    const early = this.early.size > 0 ? this.early.get(keyOf(key)) : undefined;
    return (early ?? this.rowsFor(key).find(isKnown))?.actual ?? Number.NaN;
  }

  /** Keeps the nearest of the early outcomes whose forecasts can still come, now that the journal's latest row is new. */
  keepEarly(): void {
    const { journal, counts } = this;
    const ahead = [...this.early.values()].filter((early) => this.isAhead(early));
    journal.early = ahead.sort(compareKeys).slice(0, MOST_AHEAD);
    const lastTime = journal.latest?.time ?? -Infinity;
    counts.early += journal.early.filter(({ time }) => time > lastTime).length;
    counts.unmatched += ahead.length - journal.early.length;
  }

  private rowsFor({ time, nth }: RowKey): readonly Entry[] {
    return this.sorted.slice(this.placeOf(time, nth), this.placeOf(time, nth + 1));
  }

  private rowsAt(time: number): readonly Entry[] {
    return this.sorted.slice(this.placeOf(time, 0), this.placeOf(time, Infinity));
  }

  /** How many of the issued rows come before these keys. */
  private placeOf(time: number, nth: number): number {
    const { sorted } = this;
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((sorted[middle].time - time || sorted[middle].nth - nth) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Whether a later run may still forecast this time. */
  private isAhead(early: Early): boolean {
    const { latest } = this.journal;
    if (!latest) return true;
    return Number.isNaN(latest.cutoff) ? compareKeys(early, latest) > 0 : early.time > latest.cutoff;
  }

  /** Whether the latest time has as many rows as each of the two before it. More rows are then corrections. */
  private isComplete(latest: RowKey): boolean {
    const times = [...new Set(this.sorted.map(({ time }) => time))].reverse();
    return times.slice(1, 3).every((time) => this.rowsAt(time).at(-1)?.nth === latest.nth);
  }
}

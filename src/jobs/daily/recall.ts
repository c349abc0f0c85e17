import type { Replay } from "../../engine/replay.ts";
import type { Track } from "../../engine/track.ts";
import type { DailyCounts } from "../summary.ts";
import { compareMoments, type Entry, type Moment } from "./entries.ts";
import { type Early, type Journal, MOST_AHEAD } from "./journal.ts";

const keyOf = ({ time, nth }: Moment): string => `${time} ${nth}`;

/** Looks a series' earlier rounds up, and gives them their outcomes. Only `end` may follow a new forecast. */
export class Recall {
  /** The remembered rounds of each time that was asked for: by `nth`, one for each cutoff. */
  private readonly byTime = new Map<number, Entry[][]>();
  private readonly pending = new Map<number, Entry[]>();
  private readonly early: Map<string, Early>;
  /** Rounds whose own rows, with forecasts, are in the input. */
  private readonly given = new Set<Entry>();
  /** Rounds and early outcomes that the input has already given an outcome for. */
  private readonly heard = new Set<Entry | Early>();

  constructor(
    private readonly replay: Replay,
    readonly track: Track,
    readonly journal: Journal,
  ) {
    for (const entry of journal.pending.values()) {
      const others = this.pending.get(entry.time);
      if (others) others.push(entry);
      else this.pending.set(entry.time, [entry]);
    }
    this.early = new Map(journal.early.map((early) => [keyOf(early), early]));
  }

  /** The round issued for this row, if it is remembered. */
  find(moment: Moment): Entry | undefined {
    return this.roundsFor(moment).find(({ cutoff }) => Object.is(cutoff, moment.cutoff));
  }

  isPast(moment: Moment): boolean {
    const { latest } = this.journal;
    return latest !== undefined && compareMoments(moment, latest) <= 0;
  }

  /**
   * The place of the input's first row for a time among that time's rows. Where times repeat, the input may start in
   * the middle of them, or add to those of the latest time.
   */
  firstNth(time: number, fingerprint: number): number {
    const same = this.at(time)
      .flat()
      .find((entry) => entry.fingerprint === fingerprint);
    if (same) return same.nth;
    const latest = this.journal.latest as Moment;
    return time === latest.time && !this.isComplete(latest) ? latest.nth + 1 : 0;
  }

  /** Notes that the input holds this round's forecasts. Its row then says whether it has an outcome. */
  markGiven(entry: Entry): void {
    this.given.add(entry);
  }

  /** Takes in a round's outcome. The first one given stands for good. */
  hear(entry: Entry, actual: number, known: number, counts: DailyCounts): void {
    if (this.heard.has(entry)) return;
    this.heard.add(entry);
    if (entry.actual === actual) return;
    if (!Number.isNaN(entry.actual)) counts.revised++;
    else if (!entry.ticket) counts.tooLate++;
    else {
      entry.actual = actual;
      this.replay.supply(this.track, entry.ticket, actual, known);
      counts.outcomes++;
    }
  }

  /** Passes the outcome of one cutoff's row on to the rounds of other cutoffs that have no row in the input. */
  share(moment: Moment, actual: number, counts: DailyCounts): void {
    for (const entry of this.roundsFor(moment))
      if (!this.given.has(entry)) this.hear(entry, actual, entry.time, counts);
  }

  /** Takes in an outcome that came without forecasts, for every round of its time. Returns whether it may have one. */
  hearAlone(outcome: Early, counts: DailyCounts): boolean {
    const { time, actual } = outcome;
    const entries = this.roundsFor(outcome);
    for (const entry of entries) this.hear(entry, actual, time, counts);
    if (!this.isAhead(outcome)) return entries.length > 0;
    const held = this.early.get(keyOf(outcome));
    if (!held) this.early.set(keyOf(outcome), outcome);
    else if (held.actual !== actual && entries.length === 0 && !this.heard.has(held)) counts.revised++;
    this.heard.add(held ?? outcome);
    return true;
  }

  /** The outcome that is already known for a new round, or NaN. */
  outcomeFor(moment: Moment): number {
    const known = (entry: Entry): boolean => !Number.isNaN(entry.actual) && !this.given.has(entry);
    return (this.early.get(keyOf(moment)) ?? this.roundsFor(moment).find(known))?.actual ?? Number.NaN;
  }

  /** Whether this time lies before what the series remembers. */
  isForgotten(time: number): boolean {
    return time <= this.journal.settled.forgotten;
  }

  /** Keeps the nearest of the early outcomes whose forecasts can still come. */
  end(counts: DailyCounts): void {
    const ahead = [...this.early.values()].filter((early) => this.isAhead(early));
    this.journal.early = ahead.sort(compareMoments).slice(0, MOST_AHEAD);
    const lastTime = this.journal.latest?.time ?? -Infinity;
    counts.early += this.journal.early.filter(({ time }) => time > lastTime).length;
    counts.unmatched += ahead.length - this.journal.early.length;
  }

  private roundsFor({ time, nth }: Moment): readonly Entry[] {
    return this.at(time)[nth] ?? [];
  }

  private at(time: number): readonly Entry[][] {
    const cached = this.byTime.get(time);
    if (cached) return cached;
    const byNth: Entry[][] = [];
    for (const entry of this.journal.settled.at(time).concat(this.pending.get(time) ?? [])) {
      byNth[entry.nth] ??= [];
      byNth[entry.nth].push(entry);
    }
    if (byNth.length > 0) this.byTime.set(time, byNth);
    return byNth;
  }

  /** Whether a later run may still forecast this time. */
  private isAhead(early: Early): boolean {
    const { latest } = this.journal;
    if (!latest) return true;
    return Number.isNaN(latest.cutoff) ? compareMoments(early, latest) > 0 : early.time > latest.cutoff;
  }

  /** Whether the latest time has as many rows as each of the two before it. More rows are then corrections. */
  private isComplete(latest: Moment): boolean {
    const times = [...new Set([...this.journal.settled.times, ...this.pending.keys()])].sort((a, b) => b - a);
    return times.slice(1, 3).every((time) => this.at(time).length === latest.nth + 1);
  }
}

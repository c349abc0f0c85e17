import type { Replay } from "../../engine/replay.ts";
import type { Track } from "../../engine/track.ts";
import type { DailyCounts } from "../summary.ts";
import { compareMoments, type Entry, type Journal, MOST_AHEAD, type Moment } from "./journal.ts";

/** What one series knew when this run began, arranged for looking rows up. */
export class Recall {
  /** The latest round issued, and the earliest remembered. */
  readonly latest: Entry | undefined;
  readonly earliest: Entry | undefined;
  /** The input's previous row in this series. */
  previous: Moment | undefined;
  private readonly byTime = new Map<number, Entry[]>();
  private readonly heard = new Set<Entry>();

  constructor(
    private readonly replay: Replay,
    readonly track: Track,
    readonly journal: Journal,
  ) {
    const entries = journal.entries().sort(compareMoments);
    this.earliest = entries[0];
    this.latest = entries.at(-1);
    for (const entry of entries) {
      const others = this.byTime.get(entry.time);
      if (others) others.push(entry);
      else this.byTime.set(entry.time, [entry]);
    }
  }

  /** The rounds issued at this cutoff for this time. */
  at(cutoff: number, time: number): Entry[] {
    return this.byTime.get(time)?.filter((entry) => Object.is(entry.cutoff, cutoff)) ?? [];
  }

  isPast(moment: Moment): boolean {
    return this.latest !== undefined && compareMoments(moment, this.latest) <= 0;
  }

  /**
   * Takes in an outcome for every remembered forecast of its time. The first one given stands for good.
   * With a `cutoff`, it is for that cutoff's forecast alone. Returns whether there was such a forecast.
   */
  hear(time: number, nth: number, actual: number, known: number, counts: DailyCounts, cutoff?: number): boolean {
    const all = cutoff === undefined ? (this.byTime.get(time) ?? []) : this.at(cutoff, time);
    const entries = all.filter((entry) => entry.nth === nth);
    for (const entry of entries) {
      if (entry.actual === actual || this.heard.has(entry)) continue;
      this.heard.add(entry);
      if (!Number.isNaN(entry.actual)) counts.revised++;
      else if (!entry.ticket) counts.tooLate++;
      else {
        entry.actual = actual;
        this.replay.supply(this.track, entry.ticket, actual, known);
        counts.outcomes++;
      }
    }
    return entries.length > 0;
  }

  /** Keeps an outcome for a forecast that may yet be made. */
  hold(time: number, nth: number, actual: number): void {
    const { early } = this.journal;
    if (early.length < MOST_AHEAD && this.outcomeAt(time, nth) === undefined)
      early.push({ cutoff: Number.NaN, time, nth, actual });
  }

  /** An outcome that is already known for a new forecast of this time. */
  outcomeAt(time: number, nth: number): number | undefined {
    const fits = (one: Moment & { actual: number }): boolean =>
      one.time === time && one.nth === nth && !Number.isNaN(one.actual);
    return (this.byTime.get(time)?.find(fits) ?? this.journal.early.find(fits))?.actual;
  }
}

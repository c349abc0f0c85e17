import { mix } from "./fingerprint.ts";

/** A series remembers all rows that can still change, and at least this many that have had their outcome. */
export const REMEMBERED_ROWS = 65;
/** How many empty rows, and how many outcomes, may wait for a series to reach their time. */
export const MOST_AHEAD = 1000;

/** What tells a row from the others of its series. `nth` counts the rows that share its cutoff and time. */
export interface RowKey {
  /** The cutoff or the window's origin, as the input gave it; NaN for none. */
  readonly cutoff: number;
  readonly time: number;
  readonly nth: number;
}

/** A cutoff of NaN ties with any other. */
export function compareKeys(a: RowKey, b: RowKey): number {
  return a.cutoff - b.cutoff || a.time - b.time || a.nth - b.nth;
}

/** Where a row stands to the checkpoint, from which every run replays. */
export const STAGES = [
  /** Scored or given up before it. */
  "settled",
  /** Issued before it, and pending there. */
  "held",
  /** Issued after it, or passed over there for want of forecasts. */
  "recent",
  /** Without forecasts, and after the last row that has any. It may still be filled in. */
  "ahead",
] as const;
export type Stage = (typeof STAGES)[number];

/** One row that a series remembers. Lists by expert follow the journal's `experts`, with NaN for one who was absent. */
export interface Entry extends RowKey {
  stage: Stage;
  /** Of its round. */
  moment: number;
  /** Its number among the series' issued rows, while it is held. */
  id: number;
  /** The outcome that counts. NaN while pending, and for good once given up. */
  actual: number;
  known: number;
  givenUp: boolean;
  /** Steps ahead where the input stated them, the point that its intervals must reach, and its zone; else NaN. */
  horizon: number;
  anchor: number;
  zoneOffset: number;
  fingerprint: number;
  form: number;
  label: string | undefined;
  /** What it takes to replay the row, while it is recent. */
  levels: readonly number[];
  forecasts: readonly number[];
  /** The combined forecast and then the baseline; empty for a row without forecasts. */
  issued: readonly number[];
  trust: number;
  bestLead: number;
  /** The offset and then the weights, or empty if they were not kept. */
  explained: readonly number[];
}

/** An entry with nothing in it but its key. */
export function blankEntry({ cutoff, time, nth }: RowKey): Entry {
  const none = Number.NaN;
  return {
    cutoff,
    time,
    nth,
    stage: "ahead",
    moment: none,
    id: none,
    actual: none,
    known: time,
    givenUp: false,
    horizon: none,
    anchor: none,
    zoneOffset: none,
    fingerprint: 0,
    form: 0,
    label: undefined,
    levels: NOTHING,
    forecasts: NOTHING,
    issued: NOTHING,
    trust: none,
    bestLead: none,
    explained: NOTHING,
  };
}

export const NOTHING: readonly number[] = [];

export function isIssued({ issued }: Entry): boolean {
  return issued.length > 0;
}

export function isPending(entry: Entry): boolean {
  return isIssued(entry) && Number.isNaN(entry.actual) && !entry.givenUp;
}

/** An outcome that came before its forecast. It holds for every cutoff, so its own is NaN. */
export interface Early extends RowKey {
  readonly actual: number;
}

/** The rows that a series no longer remembers: the latest time, and a count and hash of their outcomes. */
export class Forgotten {
  time = -Infinity;
  outcomes = 0;
  hash = 0;

  add(time: number, actual: number): void {
    this.time = Math.max(this.time, time);
    if (Number.isNaN(actual)) return;
    this.outcomes++;
    this.hash = (this.hash + mix(mix(0, time), actual)) >>> 0;
  }
}

/** A series' recent rows, which every run merges its input into and then replays. */
export class Journal {
  /** In order of issue. */
  entries: Entry[] = [];
  /** Everyone that an entry speaks of. It only grows. */
  experts: string[] = [];
  categories: readonly string[] | undefined = undefined;
  /** The largest key that was issued. */
  latest: RowKey | undefined = undefined;
  /** In order. */
  early: Early[] = [];
  readonly forgotten = new Forgotten();
  /** Whether times have repeated, so that an input may start in the middle of one. */
  hasRepeats = false;
  /** Whether the last run found that the promise had started afresh. */
  wasRestarted = false;
  /** Whether it came close to its floor, and has not won its whole budget back since. */
  wasNearFloor = false;

  /** Drops what is no longer needed. Settled rows keep their weights only if `keepWeights`. */
  trim(keepWeights: boolean): void {
    let answered = 0;
    const kept = this.entries.toReversed().filter((entry, back) => {
      if (isIssued(entry) && !isPending(entry)) answered++;
      if (entry.stage === "recent" || entry.stage === "ahead") return true;
      entry.forecasts = entry.levels = NOTHING;
      entry.trust = back === 0 ? entry.trust : Number.NaN;
      entry.bestLead = entry.anchor = entry.horizon = entry.zoneOffset = Number.NaN;
      if (entry.stage === "held") return true;
      entry.id = Number.NaN;
      entry.known = entry.time;
      entry.label = undefined;
      if (!keepWeights && back > 0) entry.explained = NOTHING;
      if (answered <= REMEMBERED_ROWS && isIssued(entry)) return true;
      if (isIssued(entry)) this.forgotten.add(entry.time, entry.actual);
      return false;
    });
    this.entries = kept.reverse();
  }
}

// Merges one run's input into a series' journal: it repeats what was issued, takes in outcomes, and finds what is fresh.
import { quote, SafehedgeError } from "../../base/errors.ts";
import { type Chunk, type Explained, hasForecast, type Issued, placeOf, widthOf } from "../../engine/chunk.ts";
import { type SeriesRows, statedMoment } from "../../engine/schedule/order.ts";
import type { Settings } from "../../engine/settings.ts";
import type { DailyCounts } from "../summary.ts";
import { type Fingerprints, formOf } from "./fingerprint.ts";
import {
  blankEntry,
  compareKeys,
  type Early,
  type Entry,
  Forgotten,
  isIssued,
  isPending,
  type Journal,
  MOST_AHEAD,
  type RowKey,
} from "./journal.ts";
import { JournalIndex } from "./journal-index.ts";

/** One part's rows in a run, sorted series by series. */
export interface InputRows {
  /** As they were read, which gives the rows their keys. */
  readonly chunks: readonly Chunk[];
  /** Copies to forecast from, whose outcomes and moments are filled in here. */
  readonly timed: readonly (Chunk & { readonly moments: Float64Array })[];
  readonly issued: readonly Issued[];
  readonly chunk: Uint32Array;
  readonly row: Uint32Array;
  /** By entry of the list: its place among the rows that share its cutoff and time. */
  readonly nth: Int32Array;
  readonly fingerprints: Fingerprints;
  readonly settings: Settings;
  /** Rows have no times but their positions, so that the whole history must come each time. */
  readonly untimed: boolean;
  readonly counts: DailyCounts;
  leaveOut(chunk: number, row: number): void;
}

export function keyAt({ chunks, chunk, row, nth }: InputRows, at: number): RowKey {
  const own = chunks[chunk[at]];
  return { cutoff: statedMoment(own, row[at]), time: (own.time as Float64Array)[row[at]], nth: nth[at] };
}

export function needsTime(cause: string): SafehedgeError {
  return new SafehedgeError("input", {
    cause,
    remedies: [
      { advice: "Without a column of times, give the whole history each time, unchanged" },
      { advice: "Better, add such a column and start a new state" },
    ],
  });
}

/** One series on its way through a run. */
export class SeriesMerge {
  readonly index: JournalIndex;
  /** The input's entries that are to be forecast or passed over, in order. */
  fresh: number[] = [];
  /** Pending rows whose forecasts are replaced by fresh ones. */
  readonly replaced: Entry[] = [];
  /** Whether the input disagrees with outcomes that are no longer remembered one by one. */
  hasForgottenRevision = false;
  /** How many rounds earlier runs issued after the checkpoint. */
  readonly recentRounds: number;

  /** The input's entries for rows that were issued before. */
  private readonly again: { readonly at: number; readonly entry: Entry; readonly changed: boolean }[] = [];
  private readonly rows: Pick<SeriesRows, "from" | "to">;
  /** Where each expert's weight stands in an entry's `explained`. */
  private weightPlaces: Map<string, number> | undefined;

  constructor(
    readonly journal: Journal,
    private readonly input: InputRows,
    rows: Pick<SeriesRows, "from" | "to"> = { from: 0, to: 0 },
  ) {
    this.rows = rows;
    this.index = new JournalIndex(journal, input.counts);
    this.recentRounds = new Set(
      journal.entries.filter(({ stage }) => stage === "recent").map(({ moment }) => moment),
    ).size;
    this.classify();
    this.forEachWithOutcome(false, (key, actual) => this.index.hearAlone({ ...key, cutoff: Number.NaN, actual }));
  }

  /** Takes in an outcome that has no row. */
  hearLone(outcome: Early): "taken" | "older" | "unmatched" {
    if (this.index.hearAlone(outcome)) return "taken";
    return outcome.time <= this.journal.forgotten.time ? "older" : "unmatched";
  }

  /** Call it once every outcome is in. It settles what is repeated and what is fresh, and when that is forecast. */
  complete(): void {
    const { input, index, journal } = this;
    const { chunks, timed, chunk, row, counts } = input;
    this.forEachWithOutcome(true, (key, actual) => index.share(key, actual));
    for (const at of this.fresh) {
      const { actual, known } = timed[chunk[at]];
      if (Number.isNaN(actual[row[at]]) && !known) actual[row[at]] = index.outcomeFor(keyAt(input, at));
    }
    const lastOutcome = this.lastOutcomeTime();
    const replacements: number[] = [];
    for (const { at, entry, changed } of this.again) {
      if (!(changed && isPending(entry) && entry.time > lastOutcome)) this.repeat(at, entry, changed);
      else {
        this.replaced.push(entry);
        replacements.push(at);
      }
    }
    const replaced = new Set(this.replaced);
    const speaks = (at: number): boolean => hasForecast(chunks[chunk[at]], row[at]);
    const last = this.fresh.findLastIndex(speaks);
    if (last >= 0) journal.latest = keyAt(input, this.fresh[last]);
    counts.replaced += replacements.length;
    counts.issued += this.fresh.reduce((count, at) => count + Number(speaks(at)), 0);
    journal.entries = journal.entries.filter((entry) => !replaced.has(entry));
    this.keepAhead(this.fresh.splice(last + 1));
    this.setMoments(replacements, lastOutcome);
    this.fresh = [...replacements, ...this.fresh];
    index.keepEarly();
  }

  private classify(): void {
    const { input, index, journal } = this;
    const { chunks, chunk: chunkOf, row: rowOf, nth, counts, fingerprints } = input;
    const forgotten = new Forgotten();
    let previous: RowKey | undefined;
    for (let at = this.rows.from; at < this.rows.to; at++) {
      const [chunk, row] = [chunks[chunkOf[at]], rowOf[at]];
      const speaks = hasForecast(chunk, row);
      const { cutoff, time } = keyAt(input, at);
      this.checkCategories(chunk, row);
      if (previous?.time === time && Object.is(previous.cutoff, cutoff)) nth[at] = previous.nth + 1;
      else if (!previous && speaks && journal.hasRepeats) nth[at] = index.firstNth(time, fingerprints.of(chunk, row));
      const key = keyAt(input, at);
      const actual = chunk.actual[row];
      previous = key;
      if (!index.isPast(key)) {
        this.fresh.push(at);
        journal.hasRepeats ||= key.nth > 0 && speaks;
        continue;
      }
      const entry = index.find(key);
      if (entry) {
        const anchor = chunk.anchor?.[row] ?? Number.NaN;
        const isMoved = Math.abs(anchor - entry.anchor) > 0;
        const changed =
          speaks && (entry.fingerprint !== fingerprints.of(chunk, row) || entry.form !== formOf(chunk) || isMoved);
        this.again.push({ at, entry, changed });
        if (speaks) index.markGiven(entry);
        if (!Number.isNaN(actual)) index.hear(entry, actual, chunk.known?.[row] ?? time);
      } else if (speaks || time <= journal.forgotten.time) {
        counts.older++;
        input.leaveOut(chunkOf[at], row);
        if (speaks) forgotten.add(time, actual);
      }
    }
    const { outcomes, hash } = journal.forgotten;
    this.hasForgottenRevision = forgotten.outcomes === outcomes && forgotten.hash !== hash;
    if (input.untimed && previous && journal.latest && previous.time < journal.latest.time) {
      throw needsTime("The input has fewer rows than the state has seen");
    }
  }

  /** Visits the outcomes of the rows with, or of those without, forecasts. A hub gives each row its own, and shares none. */
  private forEachWithOutcome(withForecasts: boolean, visit: (key: RowKey, actual: number) => void): void {
    const { input } = this;
    for (let at = this.rows.from; at < this.rows.to; at++) {
      const [chunk, row] = [input.chunks[input.chunk[at]], input.row[at]];
      if (chunk.known || Number.isNaN(chunk.actual[row]) || hasForecast(chunk, row) !== withForecasts) continue;
      visit(keyAt(input, at), chunk.actual[row]);
    }
  }

  private lastOutcomeTime(): number {
    const { timed, chunk, row } = this.input;
    let last = -Infinity;
    for (const { time, actual } of this.journal.entries) if (!Number.isNaN(actual)) last = Math.max(last, time);
    for (const at of this.fresh) {
      if (!Number.isNaN(timed[chunk[at]].actual[row[at]])) last = Math.max(last, keyAt(this.input, at).time);
    }
    return last;
  }

  /** Writes an earlier row into the outputs as it was issued, with its weights if they were kept. */
  private repeat(at: number, entry: Entry, changed: boolean): void {
    const { input, journal } = this;
    const [chunk, row] = [input.chunks[input.chunk[at]], input.row[at]];
    const width = widthOf(chunk);
    if (changed && input.untimed) {
      throw needsTime(`${placeOf(chunk, row)}: these are not the forecasts that the state has for this row`);
    }
    if (entry.issued.length !== 2 * width || entry.form !== formOf(chunk)) {
      if (changed) input.counts.otherLevels++;
      input.leaveOut(input.chunk[at], row);
      return;
    }
    input.counts.repeated++;
    if (changed) input.counts.changed++;
    const { combined, baseline, explained } = input.issued[input.chunk[at]];
    combined.set(entry.issued.slice(0, width), row * width);
    baseline.set(entry.issued.slice(width), row * width);
    const { offset, weights } = explained as Explained;
    if (entry.explained.length === 0) return;
    offset[row] = entry.explained[0];
    this.weightPlaces ??= new Map(journal.experts.map((name, i) => [name, i + 1]));
    const places = this.weightPlaces;
    chunk.experts.forEach((name, column) => {
      weights[row * chunk.experts.length + column] = entry.explained[places.get(name) ?? -1] ?? Number.NaN;
    });
  }

  /**
   * Empty rows count towards blocks and delays, as in a backtest, but only once a later row is forecast. Until then they
   * wait in the journal, from which those that the input has again, or has filled in, are dropped.
   */
  private keepAhead(trailing: readonly number[]): void {
    const { journal, input } = this;
    const waiting = journal.entries.filter(({ stage }) => stage === "ahead");
    if (waiting.length + trailing.length === 0) return;
    const nameOf = ({ cutoff, time, nth }: RowKey): string => `${cutoff} ${time} ${nth}`;
    const inInput = new Set(
      waiting.length > 0 ? [...this.fresh, ...trailing].map((at) => nameOf(keyAt(input, at))) : [],
    );
    const ahead = [
      ...waiting.filter((entry) => !inInput.has(nameOf(entry))),
      ...trailing.slice(0, MOST_AHEAD).map((at) => ({
        ...blankEntry(keyAt(input, at)),
        zoneOffset: input.chunks[input.chunk[at]].zoneOffset?.[input.row[at]] ?? Number.NaN,
      })),
    ];
    journal.entries = [
      ...journal.entries.filter(({ stage }) => stage !== "ahead"),
      ...ahead.sort(compareKeys).slice(0, MOST_AHEAD),
    ];
  }

  /** Puts the rows that replace others, and the future that goes with them, at the present moment. */
  private setMoments(replacements: readonly number[], lastOutcome: number): void {
    const { input, journal, fresh } = this;
    const { block, delay } = input.settings;
    const timeOf = (at: number): number => keyAt(input, at).time;
    const issued = journal.entries.filter(isIssued);
    const latestMoment = issued.reduce((latest, { moment }) => Math.max(latest, moment), -Infinity);
    const setAll = (some: readonly number[], moment: number): void => {
      for (const at of some) input.timed[input.chunk[at]].moments[input.row[at]] = moment;
    };
    const cutoff = journal.latest?.cutoff ?? Number.NaN;
    if (!Number.isNaN(cutoff)) setAll(replacements, cutoff);
    else if (block !== 1 || delay > 0) {
      // Rows at the very end fall into rounds as they did before.
      if (replacements.length > 0 && issued.some(({ time }) => time >= timeOf(replacements[0])))
        setAll(replacements, latestMoment);
    } else {
      const future = [...replacements, ...fresh.filter((at) => timeOf(at) > lastOutcome)];
      if (future.length === 0) return;
      // Where earlier forecasts reach beyond the last outcome, the present is the first time that they still await.
      const previous = this.replaced.reduce((latest, { moment }) => Math.max(latest, moment), latestMoment);
      const after = Math.max(lastOutcome, fresh.length > 0 ? previous : -Infinity);
      const awaited = issued.reduce(
        (first, entry) => (isPending(entry) && entry.time > after ? Math.min(first, entry.time) : first),
        Infinity,
      );
      const first = timeOf(future[0]);
      if (replacements.length > 0 || awaited < first)
        setAll(future, Math.max(latestMoment, Math.min(first, Math.max(awaited, previous))));
    }
  }

  private checkCategories(chunk: Chunk, row: number): void {
    const { journal } = this;
    journal.categories ??= chunk.categories;
    if (journal.categories === chunk.categories) return;
    if (journal.categories?.join("\0") !== chunk.categories?.join("\0")) {
      const earlier = journal.categories?.map(quote).join(", ");
      const cause = `the categories are not those of earlier runs (${earlier}). Give a row for each of those`;
      throw new SafehedgeError("input", { place: placeOf(chunk, row), cause });
    }
    journal.categories = chunk.categories;
  }
}

import { quote, SafehedgeError } from "../../base/errors.ts";
import { type Chunk, type Issued, widthOf } from "../../engine/chunk.ts";
import { hasForecast, placeOf } from "../../engine/intake.ts";
import type { LoneOutcome } from "../../layouts/dataset.ts";
import type { Piece } from "../pieces.ts";
import type { DailyCounts } from "../summary.ts";
import type { Book } from "./book.ts";
import { fingerprintOf, formOf } from "./fingerprint.ts";
import { compareMoments, type Entry, type Moment } from "./journal.ts";
import { Recall } from "./recall.ts";

/** Marks a row that is not to be forecast. */
const NOT_NEW = -1;

/**
 * Takes one part's rows in two rounds. `sift` tells new rows from those issued before, and takes in every outcome.
 * `issue` then forecasts the new ones, so that each sees the outcomes that a backtest would have shown it.
 */
export class Sorter {
  private readonly recalls = new Map<string, Recall>();
  /** Per new row, its place among those at its time. */
  private readonly nths = new Map<Chunk, Int32Array>();

  constructor(
    private readonly book: Book,
    private readonly part: number,
    private readonly counts: DailyCounts,
    /** Rows have no times but their positions, so that the whole history must come each time. */
    private readonly untimed: boolean,
  ) {}

  sift(piece: Piece, row: number): void {
    const chunk = piece.chunks[this.part] as Chunk;
    const { intake } = this.book.replay.engine;
    const recall = this.recallOf(chunk.series?.[row] ?? "");
    const speaks = hasForecast(chunk, row);
    const moment = this.momentOf(recall, chunk, row, speaks);
    const { cutoff, time, nth } = moment;
    const actual = intake.outcome(chunk, row);
    const counts = this.countsFor(piece);
    checkCategories(recall, chunk, row);
    // A hub gives each forecast its own outcome, which may depend on the horizon and on the version known then.
    if (!Number.isNaN(actual))
      recall.hear(time, nth, actual, chunk.known?.[row] ?? time, counts, chunk.known && cutoff);

    const nths = this.nths.get(chunk) ?? new Int32Array(chunk.length).fill(NOT_NEW);
    this.nths.set(chunk, nths);
    if (recall.isPast(moment)) {
      const entry = recall.at(cutoff, time).find((one) => one.nth === nth);
      if (entry) this.repeat(recall, entry, piece, row, speaks);
      else if (speaks || compareMoments(moment, recall.earliest as Entry) < 0) this.leaveOut(piece, row);
    } else if (speaks) nths[row] = nth;
    else {
      const { gaps } = recall.journal;
      if (gaps.length === 0 || compareMoments(moment, gaps.at(-1) as Moment) > 0) gaps.push(moment);
      if (!Number.isNaN(actual)) recall.hold(time, nth, actual);
    }
  }

  /** Takes in an outcome that came without its forecast. Returns whether this part has its series. */
  hear({ series, time, nth, actual }: LoneOutcome, counts: DailyCounts): boolean {
    const { engine } = this.book.replay;
    if (!engine.tracks.has(series)) return false;
    const recall = this.recallOf(series);
    const { categories } = recall.journal;
    const value = typeof actual === "number" ? actual : (categories?.indexOf(actual) ?? -1);
    const objection =
      value === -1 && typeof actual === "string"
        ? `${quote(actual)} is none of the categories. Spell it as they do`
        : engine.intake.objectionTo(value, categories?.length ?? 1);
    if (objection)
      throw new SafehedgeError("input", `An outcome${series === "" ? "" : ` of ${quote(series)}`}: ${objection}.`);
    if (recall.hear(time, nth, value, time, counts)) return true;
    if (time > (recall.latest?.time ?? -Infinity)) recall.hold(time, nth, value);
    else if (time < (recall.earliest as Entry).time) counts.older++;
    else counts.unmatched++;
    return true;
  }

  issue(piece: Piece, row: number): void {
    const chunk = piece.chunks[this.part] as Chunk;
    const nth = (this.nths.get(chunk) as Int32Array)[row];
    if (nth === NOT_NEW) return;
    const { replay } = this.book;
    const recall = this.recallOf(chunk.series?.[row] ?? "");
    const { track, journal } = recall;
    const moment = { cutoff: chunk.cutoff?.[row] ?? Number.NaN, time: (chunk.time as Float64Array)[row], nth };
    const { block, pool } = replay.engine.plan.settings;
    const passed = journal.gaps.findIndex((gap) => compareMoments(gap, moment) > 0);
    for (const gap of journal.gaps.splice(0, passed < 0 ? Infinity : passed)) {
      if (compareMoments(gap, moment) === 0) continue;
      track.timeline.advance(gap.time, gap.cutoff, block);
      track.counts.empty++;
    }
    // The pool has since learned from outcomes that this forecast may not see.
    if (pool && track.timeline.originOf(moment.time, moment.cutoff, block) < replay.state.origin) {
      this.leaveOut(piece, row);
      return;
    }
    if (Number.isNaN(chunk.actual[row]) && !chunk.known)
      chunk.actual[row] = recall.outcomeAt(moment.time, nth) ?? Number.NaN;
    this.book.nth = nth;
    replay.run(chunk, piece.issued[this.part] as Issued, row, row + 1);
    this.countsFor(piece).issued++;
  }

  /** Forgets early outcomes whose forecasts can no longer come. */
  end(): void {
    for (const { journal, track, previous, latest } of this.recalls.values()) {
      const { time, cutoff } = track.timeline.state;
      journal.early = journal.early.filter((early) => !(early.time <= (Number.isNaN(cutoff) ? time : cutoff)));
      if (this.untimed && latest && previous && previous.time < latest.time)
        throw needsTime("The input has fewer rows than the state has seen");
    }
  }

  private recallOf(series: string): Recall {
    let recall = this.recalls.get(series);
    if (!recall) {
      const track = this.book.replay.engine.track(series);
      recall = new Recall(this.book.replay, track, this.book.journalOf(track));
      this.recalls.set(track.name, recall);
    }
    return recall;
  }

  /** A row is counted once, by the first part that it holds. */
  private countsFor({ chunks }: Piece): DailyCounts {
    return chunks.findIndex(Boolean) === this.part ? this.counts : { ...this.counts };
  }

  private momentOf(recall: Recall, chunk: Chunk, row: number, speaks: boolean): Moment {
    const [cutoff, time] = [chunk.cutoff?.[row] ?? Number.NaN, (chunk.time as Float64Array)[row]];
    const { previous, latest, track } = recall;
    let nth = 0;
    if (previous?.time === time && Object.is(previous.cutoff, cutoff)) nth = previous.nth + 1;
    else if (speaks && track.timeline.state.repeats > 0) {
      // Where times repeat, the input may start in the middle of one time's rows, or add to the latest time's.
      const fingerprint = fingerprintOf(chunk, row);
      const same = recall.at(cutoff, time).find((entry) => entry.fingerprint === fingerprint);
      nth = same?.nth ?? (latest?.time === time ? latest.nth + 1 : 0);
    }
    recall.previous = { cutoff, time, nth };
    return recall.previous;
  }

  private repeat({ track }: Recall, entry: Entry, piece: Piece, row: number, speaks: boolean): void {
    const chunk = piece.chunks[this.part] as Chunk;
    const counts = this.countsFor(piece);
    const { issued, width } = entry;
    if (speaks && entry.fingerprint !== fingerprintOf(chunk, row)) {
      if (this.untimed)
        throw needsTime(`${placeOf(chunk, row)}: these are not the forecasts that the state has for this row`);
      counts.changed++;
    }
    if (width !== widthOf(chunk) || entry.form !== formOf(chunk)) {
      leave(piece, row);
      return;
    }
    counts.repeated++;
    const { combined, baseline } = piece.issued[this.part] as Issued;
    for (let k = 0; k < width; k++)
      [combined[row * width + k], baseline[row * width + k]] = [issued[k], issued[width + k]];
    if (this.part > 0 || !piece.explained || issued.length === 2 * width) return;
    piece.explained.offset[row] = issued[2 * width];
    const { columns } = track.roster.lineUp(chunk.experts);
    for (let i = 0, at = 2 * width + 1; at < issued.length; i++, at++) {
      if (columns[i] >= 0) piece.explained.weights[row * chunk.experts.length + columns[i]] = issued[at];
    }
  }

  private leaveOut(piece: Piece, row: number): void {
    if (piece.chunks.findIndex(Boolean) !== this.part) return;
    this.counts.older++;
    leave(piece, row);
  }
}

function leave(piece: Piece, row: number): void {
  piece.leftOut ??= new Uint8Array(piece.length);
  piece.leftOut[row] = 1;
}

function needsTime(cause: string): SafehedgeError {
  return new SafehedgeError(
    "input",
    `${cause}. Without a time column, give the whole history each time, unchanged. Better, add one and name it with --time.`,
  );
}

function checkCategories({ journal }: Recall, chunk: Chunk, row: number): void {
  const { categories } = journal;
  if (!categories || categories.join("\0") === chunk.categories?.join("\0")) return;
  throw new SafehedgeError(
    "input",
    `${placeOf(chunk, row)}: the categories are not those of earlier runs (${categories.map(quote).join(", ")}). Give a row for each of those.`,
  );
}

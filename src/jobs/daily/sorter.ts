import { quote, SafehedgeError } from "../../base/errors.ts";
import { type Chunk, type Issued, widthOf } from "../../engine/chunk.ts";
import { hasForecast, placeOf } from "../../engine/intake.ts";
import { Timeline } from "../../engine/timeline.ts";
import type { LoneOutcome } from "../../layouts/dataset.ts";
import type { Piece } from "../pieces.ts";
import type { DailyCounts } from "../summary.ts";
import type { Book } from "./book.ts";
import type { Entry, Moment } from "./entries.ts";
import { fingerprintOf, formOf } from "./fingerprint.ts";
import { distinct, GapWalk } from "./gaps.ts";
import { Recall } from "./recall.ts";
import { repeat } from "./repeat.ts";

/** One series on its way through a run. */
interface Series {
  readonly recall: Recall;
  /** The input's row before this one. */
  previous?: Moment;
  /** Its gaps, on a copy of its timeline for `plan` and on the real one for `issue`. */
  rehearsal?: GapWalk;
  walk?: GapWalk;
}

/** What `sift` found for each row of a chunk. */
interface Marks {
  readonly nth: Int32Array;
  readonly isNew: Uint8Array;
}

/**
 * Takes one part's rows through `sift`, `plan` and `issue`, all rows through each in turn. Every outcome is thus taken
 * in before anything is forecast, and the replay shows it to exactly the forecasts that a backtest would.
 */
export class Sorter {
  private readonly series = new Map<string, Series>();
  private readonly marks = new Map<Chunk, Marks>();
  /** Takes the counts of rows that an earlier part has counted. */
  private readonly ignored: DailyCounts;

  constructor(
    private readonly book: Book,
    private readonly part: number,
    private readonly counts: DailyCounts,
    /** Rows have no times but their positions, so that the whole history must come each time. */
    private readonly untimed: boolean,
  ) {
    this.ignored = { ...counts };
  }

  /** Tells a new row from one that was issued before, repeats the latter, and takes in its outcome. */
  sift(piece: Piece, row: number): void {
    const chunk = piece.chunks[this.part] as Chunk;
    const series = this.seriesOf(chunk, row);
    const { recall } = series;
    checkCategories(recall, chunk, row);
    const actual = this.book.replay.engine.intake.outcome(chunk, row);
    const speaks = hasForecast(chunk, row);
    const moment = placeAmongRepeats(series, chunk, row, speaks);
    const isPast = recall.isPast(moment);
    const { nth, isNew } = this.marksOf(chunk);
    nth[row] = moment.nth;

    const entry = isPast ? recall.find(moment) : undefined;
    if (entry) {
      this.repeat(recall, entry, piece, row, speaks);
      if (!Number.isNaN(actual)) recall.hear(entry, actual, chunk.known?.[row] ?? moment.time, this.countsFor(piece));
    } else if (isPast) {
      if (speaks || recall.isForgotten(moment.time)) this.leaveOut(piece, row);
    } else if (speaks) isNew[row] = 1;
    else recall.journal.gaps.push(moment);
  }

  /** Takes in the outcome of a row without forecasts, once all rows are sifted. */
  hearEmptyRow(piece: Piece, row: number): void {
    const chunk = piece.chunks[this.part] as Chunk;
    if (Number.isNaN(chunk.actual[row]) || !sharesOutcomes(chunk) || hasForecast(chunk, row)) return;
    const outcome = { ...this.momentOf(chunk, row), cutoff: Number.NaN, actual: chunk.actual[row] };
    this.seriesOf(chunk, row).recall.hearAlone(outcome, this.countsFor(piece));
  }

  /** Takes in an outcome that has no row. `counted` says whether an earlier part has counted it. */
  hearLone({ series: name, time, nth, actual }: LoneOutcome, counted: boolean): "taken" | "older" | "unmatched" {
    const { engine } = this.book.replay;
    if (this.untimed) throw needsTime("Some outcomes have no row of forecasts");
    if (!engine.tracks.has(name)) return "unmatched";
    const { recall } = this.named(name);
    const { categories } = recall.journal;
    const value = typeof actual === "number" ? actual : (categories?.indexOf(actual) ?? -1);
    const objection =
      value === -1 && typeof actual === "string"
        ? `${quote(actual)} is none of the categories. Spell it as they do`
        : engine.intake.objectionTo(value, categories?.length ?? 1);
    if (objection) {
      throw new SafehedgeError("input", `An outcome${name === "" ? "" : ` of ${quote(name)}`}: ${objection}.`);
    }
    if (recall.hearAlone({ cutoff: Number.NaN, time, nth, actual: value }, counted ? this.ignored : this.counts))
      return "taken";
    return recall.isForgotten(time) ? "older" : "unmatched";
  }

  /** Shares outcomes between the rounds of one time. Returns when a new row is forecast, and NaN for any other. */
  plan(piece: Piece, row: number): number {
    const chunk = piece.chunks[this.part] as Chunk;
    const series = this.seriesOf(chunk, row);
    const { recall } = series;
    const { isNew } = this.marksOf(chunk);
    const moment = this.momentOf(chunk, row);
    if (sharesOutcomes(chunk)) {
      if (!Number.isNaN(chunk.actual[row])) recall.share(moment, chunk.actual[row], this.countsFor(piece));
      else if (isNew[row]) chunk.actual[row] = recall.outcomeFor(moment);
    }
    if (!isNew[row]) return Number.NaN;

    const { replay } = this.book;
    series.rehearsal ??= this.walkOver(recall, copyOf(recall.track.timeline));
    const { timeline } = series.rehearsal;
    series.rehearsal.upTo(moment);
    timeline.advance(moment.time, moment.cutoff, replay.engine.plan.settings.block);
    if (timeline.origin >= replay.state.origin) return timeline.origin;
    // The pool has since learned from outcomes that this forecast may not see.
    isNew[row] = 0;
    recall.journal.gaps.push(moment);
    this.leaveOut(piece, row);
    return Number.NaN;
  }

  /** Forecasts the row if it is new. */
  issue(piece: Piece, row: number): void {
    const chunk = piece.chunks[this.part] as Chunk;
    if (!this.marksOf(chunk).isNew[row]) return;
    const series = this.seriesOf(chunk, row);
    const { track } = series.recall;
    const moment = this.momentOf(chunk, row);
    series.walk ??= this.walkOver(series.recall, track.timeline);
    track.counts.empty += series.walk.upTo(moment);
    this.book.nth = moment.nth;
    this.book.replay.run(chunk, piece.issued[this.part] as Issued, row, row + 1);
    this.countsFor(piece).issued++;
  }

  /** Leaves in the journals what later runs will need. */
  end(): void {
    for (const { recall, previous, walk } of this.series.values()) {
      const { journal } = recall;
      journal.gaps = walk?.rest ?? distinct(journal.gaps);
      recall.end(this.part === 0 ? this.counts : this.ignored);
      if (this.untimed && previous && journal.latest && previous.time < journal.latest.time)
        throw needsTime("The input has fewer rows than the state has seen");
    }
  }

  private repeat(recall: Recall, entry: Entry, piece: Piece, row: number, speaks: boolean): void {
    const chunk = piece.chunks[this.part] as Chunk;
    const counts = this.countsFor(piece);
    const changed = speaks && entry.fingerprint !== fingerprintOf(chunk, row);
    if (speaks) recall.markGiven(entry);
    if (changed && this.untimed)
      throw needsTime(`${placeOf(chunk, row)}: these are not the forecasts that the state has for this row`);
    if (entry.width !== widthOf(chunk) || entry.form !== formOf(chunk)) {
      if (speaks) this.counts.otherLevels++;
      markLeftOut(piece, row);
      return;
    }
    counts.repeated++;
    if (changed) counts.changed++;
    repeat(entry, recall.track.roster, piece, this.part, row);
  }

  private leaveOut(piece: Piece, row: number): void {
    if (this.countsFor(piece) === this.ignored) return;
    this.counts.older++;
    markLeftOut(piece, row);
  }

  /** A row is counted once, by the first part that it holds. */
  private countsFor({ chunks }: Piece): DailyCounts {
    return chunks.findIndex(Boolean) === this.part ? this.counts : this.ignored;
  }

  private walkOver({ journal }: Recall, timeline: Timeline): GapWalk {
    return new GapWalk(timeline, distinct(journal.gaps), this.book.replay.engine.plan.settings.block);
  }

  private seriesOf(chunk: Chunk, row: number): Series {
    return this.named(chunk.series?.[row] ?? "");
  }

  private named(name: string): Series {
    let series = this.series.get(name);
    if (!series) {
      const { replay } = this.book;
      const track = replay.engine.track(name);
      series = { recall: new Recall(replay, track, this.book.journalOf(track)) };
      this.series.set(track.name, series);
    }
    return series;
  }

  private marksOf(chunk: Chunk): Marks {
    let marks = this.marks.get(chunk);
    if (!marks) {
      marks = { nth: new Int32Array(chunk.length), isNew: new Uint8Array(chunk.length) };
      this.marks.set(chunk, marks);
    }
    return marks;
  }

  private momentOf(chunk: Chunk, row: number): Moment {
    return momentAt(chunk, row, this.marksOf(chunk).nth[row]);
  }
}

function momentAt({ cutoff, time }: Chunk, row: number, nth: number): Moment {
  return { cutoff: cutoff?.[row] ?? Number.NaN, time: (time as Float64Array)[row], nth };
}

/** The row's moment, given the rows of its series that came before it in the input. */
function placeAmongRepeats(series: Series, chunk: Chunk, row: number, speaks: boolean): Moment {
  const { previous, recall } = series;
  const { cutoff, time } = momentAt(chunk, row, 0);
  let nth = 0;
  if (previous?.time === time && Object.is(previous.cutoff, cutoff)) nth = previous.nth + 1;
  else if (!previous && speaks && recall.track.timeline.state.repeats > 0)
    nth = recall.firstNth(time, fingerprintOf(chunk, row));
  series.previous = { cutoff, time, nth };
  return series.previous;
}

/** A hub gives each forecast its own outcome, which may depend on the horizon and on the version known then. */
function sharesOutcomes(chunk: Chunk): boolean {
  return chunk.known === undefined;
}

function copyOf({ state }: Timeline): Timeline {
  const copy = new Timeline();
  Object.assign(copy.state, state);
  return copy;
}

function markLeftOut(piece: Piece, row: number): void {
  piece.leftOut ??= new Uint8Array(piece.length);
  piece.leftOut[row] = 1;
}

function needsTime(cause: string): SafehedgeError {
  return new SafehedgeError(
    "input",
    `${cause}. Without a time column, give the whole history each time, unchanged. Better, add one and name it with --time.`,
  );
}

function checkCategories({ journal: { categories } }: Recall, chunk: Chunk, row: number): void {
  if (!categories || categories.join("\0") === chunk.categories?.join("\0")) return;
  throw new SafehedgeError(
    "input",
    `${placeOf(chunk, row)}: the categories are not those of earlier runs (${categories.map(quote).join(", ")}). Give a row for each of those.`,
  );
}

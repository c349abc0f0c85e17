import { SafehedgeError } from "../base/errors.ts";
import { copy } from "../base/vectors.ts";
import { type Chunk, type Issued, widthOf } from "./chunk.ts";
import type { Engine } from "./engine.ts";
import { hasForecast, type Intake } from "./intake.ts";
import type { Ticket } from "./round.ts";
import type { Track } from "./track.ts";

/** Rows came out of time order. The caller starts again with `inTimeOrder`. */
export class OutOfOrder extends Error {}

export function createIssued(chunk: Chunk): Issued {
  const size = chunk.length * widthOf(chunk);
  return { combined: new Float64Array(size).fill(Number.NaN), baseline: new Float64Array(size).fill(Number.NaN) };
}

/** The time loop: it forecasts rows in time order, and shows each outcome to the engine only once it would be known. */
export class Replay {
  /** When pooling: when the current forecasts were made, and how many such moments there have been. */
  readonly state = { origin: -Infinity, origins: 0 };
  /** When pooling: the series that may have outcomes to release at the next origin. */
  readonly active = new Set<Track>();

  private readonly block: number;
  private readonly delay: number;
  private readonly patience: number;
  private readonly pooled: boolean;
  private latest: Track | undefined = undefined;
  private latestTime = -Infinity;

  constructor(readonly engine: Engine) {
    ({ block: this.block, delay: this.delay, patience: this.patience, pool: this.pooled } = engine.plan.settings);
  }

  /** Forecasts the rows `from` up to `to`, into the same rows of `issued`. */
  run(chunk: Chunk, issued: Issued, from = 0, to = chunk.length): void {
    const { engine } = this;
    const { round } = engine;
    const { series, time: times, cutoff: cutoffs, known, horizon } = chunk;
    const width = widthOf(chunk);
    const plain = !cutoffs && !horizon && !chunk.activity && !chunk.levels && !chunk.categories;
    const prompt = plain && this.block === 1 && this.delay === 0 && !this.pooled && engine.watchers.length === 0;
    for (let row = from; row < to; row++) {
      const name = series === undefined ? "" : series[row];
      const track = this.latest?.name === name ? this.latest : engine.track(name);
      const { timeline } = track;
      const { state } = timeline;
      const time = times === undefined ? Number.NaN : times[row];
      const cutoff = cutoffs === undefined ? Number.NaN : cutoffs[row];
      if (timeline.isPast(time, cutoff)) throw new OutOfOrder();
      engine.intake.outcome(chunk, row);
      timeline.advance(time, cutoff, this.block);
      if (!hasForecast(chunk, row)) {
        track.counts.empty++;
        continue;
      }
      if (this.pooled) this.advancePool(track, time, cutoff);
      else {
        engine.clock = state.blocks;
        if (state.released < state.blocks) this.release(track, state.blocks - 1, state.start, cutoff);
      }
      state.released = state.blocks;
      this.latest = track;
      this.latestTime = time;

      const ticket = engine.issue(track, chunk, row, horizon === undefined ? state.rows - 1 : horizon[row]);
      timeline.waiting.push(ticket);
      copy(round.issued, 0, issued.combined, row * width, width);
      copy(round.baseline, 0, issued.baseline, row * width, width);
      if (prompt && row + 1 < to && (series === undefined || series[row + 1] === name)) {
        row = this.keepGoing(track, ticket, chunk, issued, row, to);
      }
      ticket.block = state.blocks - 1;
      ticket.time = state.time;
      ticket.cutoff = cutoff;
      ticket.known = known === undefined ? state.time : known[row];
      ticket.actual = chunk.actual[row];
      ticket.label = Number.isNaN(ticket.actual) ? chunk.label?.(row) : undefined;
    }
  }

  /**
   * The usual case is that each outcome is due before the next row. For as long as that holds, the one ticket passes
   * from row to row without queueing, which changes no result. Returns the row that holds it in the end.
   */
  private keepGoing(track: Track, ticket: Ticket, chunk: Chunk, issued: Issued, from: number, to: number): number {
    const { engine } = this;
    const { timeline, roster } = track;
    if (timeline.waiting.first !== ticket || timeline.overdue.first) return from;
    if (roster.lineUp(chunk.experts).outsiders.length > 0) return from;
    const last = lastUsualRow(chunk, from, to, engine.intake);
    if (last === from) return from;
    engine.passOn(track, chunk, from, last, issued);
    timeline.skip(last - from, chunk.time?.[last] ?? Number.NaN);
    return last;
  }

  /** Attaches an outcome that came after its row. It is scored when it is due, or at the next block if it is late. */
  supply(track: Track, ticket: Ticket, actual: number, known: number): void {
    ticket.actual = actual;
    ticket.known = known;
    if (ticket.due < 0) return;
    track.timeline.state.late = 1;
    if (this.pooled) this.active.add(track);
  }

  /** Scores every outcome that is known but not yet due, for a final account. No row may follow. */
  finish(): void {
    for (const track of this.engine.tracks.values()) this.finishSeries(track);
  }

  finishSeries(track: Track): void {
    const { waiting, overdue, state } = track.timeline;
    const pending = track.timeline.pending();
    for (const queue of [waiting, overdue]) queue.first = queue.last = undefined;
    this.engine.clock = (this.pooled ? this.state.origins : state.blocks) + 1;
    for (const ticket of pending) {
      if (Number.isNaN(ticket.actual)) (ticket.due < 0 ? waiting : overdue).push(ticket);
      else this.engine.score(track, ticket);
    }
  }

  /** All series share one clock: outcomes are released when it moves, before anything is forecast. */
  private advancePool(track: Track, time: number, cutoff: number): void {
    const { state, latest, active } = this;
    const untimed = Number.isNaN(time) && Number.isNaN(cutoff);
    if (untimed && this.engine.tracks.size > 1) {
      throw new SafehedgeError(
        "option",
        "Pooling needs to know when each row was forecast. Name a --time column, or use --no-pool.",
      );
    }
    const origin = untimed ? track.timeline.state.blocks : track.timeline.origin;
    const behind = time < this.latestTime || (time === this.latestTime && track.name < (latest?.name ?? ""));
    if (origin < state.origin || (origin === state.origin && behind)) throw new OutOfOrder();
    if (origin > state.origin) {
      state.origin = origin;
      state.origins++;
      this.engine.clock = state.origins;
      const first = Number.isNaN(cutoff) ? track.timeline.state.start : time;
      for (const other of active) {
        if (!this.release(other, other.timeline.state.released, first, cutoff)) active.delete(other);
      }
    }
    active.add(track);
  }

  /**
   * Scores what is known before block `next` of a series, whose first row has this time and cutoff.
   * Returns whether some outcome waits only for time to pass.
   */
  private release(track: Track, next: number, time: number, cutoff: number): boolean {
    const { waiting, overdue } = track.timeline;
    let held: Ticket | undefined;
    for (let ticket = waiting.first; ticket && ticket.block + this.delay < next; ) {
      const following: Ticket | undefined = ticket.next;
      if (isTooEarly(ticket, time, cutoff)) held = ticket;
      else {
        waiting.remove(ticket, held);
        if (Number.isNaN(ticket.actual)) {
          ticket.due = next;
          overdue.push(ticket);
        } else this.engine.score(track, ticket);
      }
      ticket = following;
    }
    if (overdue.first) this.releaseOverdue(track, next, time, cutoff);
    return held !== undefined || track.timeline.state.late === 1;
  }

  private releaseOverdue(track: Track, next: number, time: number, cutoff: number): void {
    const { overdue, state } = track.timeline;
    const searching = state.late === 1;
    state.late = 0;
    let kept: Ticket | undefined;
    for (let ticket = overdue.first; ticket; ) {
      const following: Ticket | undefined = ticket.next;
      const arrived = !Number.isNaN(ticket.actual);
      if (arrived ? isTooEarly(ticket, time, cutoff) : next - ticket.due < this.patience) {
        if (!searching) return;
        if (arrived) state.late = 1;
        kept = ticket;
      } else {
        overdue.remove(ticket, kept);
        if (arrived) this.engine.score(track, ticket);
        else this.engine.abandon(track, ticket);
      }
      ticket = following;
    }
  }
}

/** How far one series runs on from a row with later times, forecasts in each row, and outcomes that can be scored. */
function lastUsualRow(chunk: Chunk, from: number, to: number, intake: Intake): number {
  const { series, time, actual, forecasts } = chunk;
  const experts = chunk.experts.length;
  let row = from;
  for (; row < to && intake.isUsual(actual[row]); row++) {
    if (row === from) continue;
    if (series !== undefined && series[row] !== series[from]) break;
    if (time !== undefined && !(time[row] > time[row - 1])) break;
    if (Number.isNaN(forecasts[row * experts]) && !hasForecast(chunk, row)) break;
  }
  return Math.max(from, row - 1);
}

/** An outcome is hidden from cutoffs before it, and from any block that still forecasts its time. */
function isTooEarly(ticket: Ticket, time: number, cutoff: number): boolean {
  return ticket.time >= time || ticket.known > cutoff;
}

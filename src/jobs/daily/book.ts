import { copy } from "../../base/vectors.ts";
import type { Chunk } from "../../engine/chunk.ts";
import type { Watcher } from "../../engine/engine.ts";
import type { Replay } from "../../engine/replay.ts";
import type { Round, Ticket } from "../../engine/round.ts";
import { restorePool, restoreTrack, savePool, saveTrack } from "../../engine/snapshot.ts";
import type { Track } from "../../engine/track.ts";
import type { DailyCounts } from "../summary.ts";
import { fingerprintOf, formOf } from "./fingerprint.ts";
import { type Entry, Journal } from "./journal.ts";
import type { SavedPool, SavedSeries, State } from "./state-format.ts";

/** One part's series, each with its journal. It watches the engine to keep the journals up to date. */
export class Book implements Watcher {
  /** Of the row being forecast: its place among those at its time. */
  nth = 0;
  private readonly journals = new Map<Track, Journal>();
  private readonly forms = new WeakMap<Chunk, number>();

  constructor(
    readonly part: string,
    readonly replay: Replay,
    private readonly counts: Pick<DailyCounts, "givenUp">,
    private readonly keepWeights: boolean,
  ) {}

  journalOf(track: Track): Journal {
    const journal = this.journals.get(track) ?? new Journal();
    this.journals.set(track, journal);
    return journal;
  }

  issued(track: Track, round: Round, chunk: Chunk, row: number): void {
    const { width, experts } = round;
    const issued = new Float64Array(2 * width + (this.keepWeights ? 1 + experts : 0));
    copy(round.baseline, 0, issued, copy(round.issued, 0, issued, 0, width), width);
    if (this.keepWeights) {
      const weights = issued.subarray(2 * width + 1);
      issued[2 * width] = this.replay.engine.explain(track, round, weights);
      for (let i = 0; i < experts; i++) if (round.awake[i] === 0) weights[i] = Number.NaN;
    }
    const { cutoff, time } = track.timeline.state;
    const form = this.forms.get(chunk) ?? formOf(chunk);
    this.forms.set(chunk, form);
    const entry: Entry = {
      cutoff,
      time,
      nth: this.nth,
      actual: chunk.actual[row],
      fingerprint: fingerprintOf(chunk, row),
      form,
      width,
      issued,
      ticket: undefined,
    };
    const journal = this.journalOf(track);
    journal.add(entry, round.id);
    journal.categories = chunk.categories;
  }

  scored(track: Track, _round: Round, ticket: Ticket): void {
    this.journalOf(track).settle(ticket);
  }

  abandoned(track: Track, ticket: Ticket): void {
    this.journalOf(track).settle(ticket);
    this.counts.givenUp++;
  }

  save(): Pick<State, "pools" | "series"> {
    const { part, replay } = this;
    const { engine } = replay;
    const series = [...engine.tracks.values()].map(
      (track): SavedSeries => ({
        kind: "series",
        part,
        ...saveTrack(engine, track, track.timeline.pending()),
        journal: this.journalOf(track).save(),
      }),
    );
    const active = [...replay.active].map(({ name }) => name);
    const pools: SavedPool[] = engine.pool
      ? [{ kind: "pool", part, ...savePool(engine.pool, replay.state), active }]
      : [];
    return { pools, series };
  }

  restore({ pools, series }: State): void {
    const { replay } = this;
    const { engine } = replay;
    const pool = pools.find(({ part }) => part === this.part);
    if (engine.pool && pool) restorePool(engine, engine.pool, replay.state, pool);
    for (const saved of series) {
      if (saved.part !== this.part) continue;
      if (engine.tracks.has(saved.series) || (engine.pool && !pool)) throw new Error("a line is repeated or missing");
      const { track, tickets } = restoreTrack(engine, saved);
      const { waiting, overdue } = track.timeline;
      for (const ticket of tickets) if (ticket.due < 0) waiting.push(ticket);
      for (const ticket of tickets.filter(({ due }) => due >= 0).sort((a, b) => a.due - b.due)) overdue.push(ticket);
      this.journalOf(track).restore(saved.journal, tickets);
    }
    for (const name of pool?.active ?? []) replay.active.add(engine.tracks.get(name) as Track);
    engine.clock = replay.state.origins;
  }
}

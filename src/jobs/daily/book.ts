import { Scratch } from "../../base/vectors.ts";
import type { Chunk } from "../../engine/chunk.ts";
import type { Watcher } from "../../engine/engine.ts";
import type { Replay } from "../../engine/replay.ts";
import type { Round, Ticket } from "../../engine/round.ts";
import { restorePool, restoreTrack, restoring, savePool, saveTrack } from "../../engine/snapshot.ts";
import type { Track } from "../../engine/track.ts";
import type { DailyCounts } from "../summary.ts";
import type { Entry } from "./entries.ts";
import { fingerprintOf, formOf } from "./fingerprint.ts";
import { Journal } from "./journal.ts";
import { openSeries, type SavedPool, type SavedSeries, type State, sealLine } from "./state-format.ts";

const scratch = new Scratch();

/** One part's series, each with its journal. It watches the engine to keep the journals up to date. */
export class Book implements Watcher {
  /** Of the row being forecast: its place among those at its time. */
  nth = 0;
  private readonly journals = new Map<Track, Journal>();

  constructor(
    readonly part: string,
    readonly replay: Replay,
    private readonly counts: Pick<DailyCounts, "givenUp">,
    private readonly keepWeights: boolean,
  ) {}

  journalOf(track: Track): Journal {
    let journal = this.journals.get(track);
    if (!journal) {
      journal = new Journal();
      this.journals.set(track, journal);
    }
    return journal;
  }

  issued(track: Track, round: Round, chunk: Chunk, row: number): void {
    const { width, experts } = round;
    const issued: number[] = [];
    for (let k = 0; k < width; k++) issued.push(round.issued[k]);
    for (let k = 0; k < width; k++) issued.push(round.baseline[k]);
    if (this.keepWeights) {
      const weights = scratch.take(experts);
      issued.push(this.replay.engine.explain(track, round, weights));
      for (let i = 0; i < experts; i++) issued.push(round.awake[i] === 0 ? Number.NaN : weights[i]);
    }
    const { cutoff, time } = track.timeline.state;
    const entry: Entry = {
      cutoff,
      time,
      nth: this.nth,
      actual: chunk.actual[row],
      fingerprint: fingerprintOf(chunk, row),
      form: formOf(chunk),
      width,
      issued,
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
    const series = [...engine.tracks.values()].map((track) => {
      const saved = saveTrack(engine, track, track.timeline.pending());
      return sealLine({ kind: "series", part, ...saved, journal: this.journalOf(track).save() } satisfies SavedSeries);
    });
    const active = [...replay.active].map(({ name }) => name);
    const pools: SavedPool[] = engine.pool
      ? [{ kind: "pool", part, ...savePool(engine.pool, replay.state), active }]
      : [];
    return { pools, series };
  }

  /** Fills the empty books of all parts. */
  static restore(books: readonly Book[], { pools, series }: State, what: string): void {
    restoring(what, () => {
      const bookOf = (name: string): Book => books.find(({ part }) => part === name) ?? fail();
      const pooled = new Set(pools.map(({ part }) => part));
      for (const pool of pools) {
        const { engine, state } = bookOf(pool.part).replay;
        restorePool(engine, engine.pool ?? fail(), state, pool);
        engine.clock = state.origins;
      }
      for (const line of series) {
        const saved = openSeries(line);
        const book = bookOf(saved.part);
        const { pool, tracks } = book.replay.engine;
        if (tracks.has(saved.series) || (pool && !pooled.has(saved.part))) fail();
        book.restoreSeries(saved);
      }
      for (const pool of pools) {
        const { engine, active } = bookOf(pool.part).replay;
        for (const name of pool.active) active.add(engine.tracks.get(name) ?? fail());
      }
    });
  }

  private restoreSeries(saved: SavedSeries): void {
    const { track, tickets } = restoreTrack(this.replay.engine, saved);
    const { waiting, overdue } = track.timeline;
    for (const ticket of tickets) if (ticket.due < 0) waiting.push(ticket);
    for (const ticket of tickets.filter(({ due }) => due >= 0).sort((a, b) => a.due - b.due)) overdue.push(ticket);
    this.journalOf(track).restore(saved.journal, tickets);
  }
}

function fail(): never {
  throw new Error("a line is repeated or missing");
}

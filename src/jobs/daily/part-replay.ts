// Replays one part from its checkpoint through its recent and fresh rows, and moves the checkpoint on.
import { type Chunk, hasForecast, type RowList } from "../../engine/chunk.ts";
import type { Pool } from "../../engine/pool.ts";
import type { Round } from "../../engine/round.ts";
import { statedMoment } from "../../engine/schedule/order.ts";
import type { Scheduler, Watcher } from "../../engine/schedule/scheduler.ts";
import { type PoolRounds, type SeriesRounds, type Stretch, Timetable } from "../../engine/schedule/timetable.ts";
import type { Series } from "../../engine/series.ts";
import { compareKeys, type Entry, isPending, REMEMBERED_ROWS, type RowKey } from "./journal.ts";
import type { InputRows, SeriesMerge } from "./merge.ts";
import { entryOf, RecentRows } from "./recent-rows.ts";

/** Outcomes can be revised for this many moments of their pool. */
export const REPLAYED_MOMENTS = 16;
/** Later moments that have no outcome yet are replayed too, up to this many. */
const MOST_FUTURE_MOMENTS = 1000;

/** Takes a pool's checkpoint, with all of its series. */
export type Checkpoint = (pool: Pool, members: readonly Series[]) => void;

export class PartReplay implements Watcher {
  /** The entries of the rows that this run issued, where they are remembered. */
  readonly issuedNow = new Set<Entry>();
  private readonly list: RowList;
  private readonly timetable: Timetable;
  /** By entry of the list: its place in the input, or -1 for a remembered row. */
  private readonly inputAt: Int32Array;
  /** By chunk, for those of remembered rows. */
  private readonly remembered: (readonly Entry[])[] = [];
  /** By entry of the list: its row's number in its series, and the best lead when it was issued. */
  private readonly ids: Float64Array;
  private readonly bestLeads: Float64Array;
  private readonly givenUpIds = new Map<Series, Set<number>>();

  constructor(
    private readonly scheduler: Scheduler,
    private readonly input: InputRows,
    private readonly merges: ReadonlyMap<Series, SeriesMerge>,
    hasCutoffs: boolean,
    private readonly keepWeights: boolean,
  ) {
    const recent = new RecentRows(input.timed.length);
    const places = [...merges.values()].map(({ journal }) =>
      recent.add(
        journal,
        journal.entries.filter((entry) => isReplayed(entry, journal.latest)),
      ),
    );
    const built = recent.build(hasCutoffs);
    const chunks: Chunk[] = [...input.timed, ...built.map(({ chunk }) => chunk)];
    for (const [index, { entries }] of built.entries()) this.remembered[input.timed.length + index] = entries;

    const length = [...merges.values()].reduce(
      (total, { fresh }, index) => total + fresh.length + places[index].length,
      0,
    );
    const [chunk, row] = [new Uint32Array(length), new Uint32Array(length)];
    this.list = { chunks, issued: [...input.issued, ...built.map(({ issued }) => issued)], chunk, row };
    this.inputAt = new Int32Array(length).fill(-1);
    this.ids = new Float64Array(length);
    this.bestLeads = new Float64Array(length);
    const stretches: Stretch[] = [];
    let end = 0;
    [...merges].forEach(([series, { fresh }], index) => {
      const from = end;
      for (const place of places[index]) [chunk[end], row[end++]] = place;
      for (const at of fresh) [chunk[end], row[end], this.inputAt[end++]] = [input.chunk[at], input.row[at], at];
      if (end > from) stretches.push({ series, from, to: end });
      if (fresh.length > 0 && places[index].length > 0) this.sort(from, end);
    });
    for (const [series, merge] of merges) this.updateHeld(series, merge);
    this.timetable = new Timetable(scheduler, this.list, stretches);
    scheduler.watchers.push(this);
  }

  /** It pauses now and then, with the number of rows since the last pause. */
  *play(checkpoint: Checkpoint): Generator<number> {
    const byPool = new Map<Pool, Series[]>();
    for (const series of this.merges.keys()) {
      if (byPool.get(series.pool)?.push(series) === undefined) byPool.set(series.pool, [series]);
    }
    const played = new Map(this.timetable.pools.map((rounds) => [rounds.pool, rounds]));
    for (const [pool, members] of byPool) {
      const rounds = played.get(pool) ?? { pool, members: [], order: new Uint32Array(0) };
      const cut = this.cutOf(rounds);
      yield* this.timetable.play(rounds, 0, cut);
      checkpoint(pool, members);
      const held = new Map(members.map((series) => [series, pendingIds(series)]));
      yield* this.timetable.play(rounds, cut);
      const stretches = new Map(rounds.members.map((member) => [member.series, member]));
      const firstRecent = this.timetable.moment[rounds.order[cut]];
      for (const series of members)
        this.updateJournal(series, stretches.get(series), held.get(series) as Set<number>, firstRecent);
    }
  }

  issued({ length, source, firstRow, owner }: Round): void {
    for (let row = 0; row < length; row++) {
      this.ids[source[row]] = firstRow + row;
      this.bestLeads[source[row]] = owner.totals.bestLead;
    }
  }

  givenUp({ owner, firstRow }: Round, row: number): void {
    this.givenUpIds.set(owner, (this.givenUpIds.get(owner) ?? new Set()).add(firstRow + row));
  }

  /** Fresh rows go among the remembered ones by when they are forecast, which by the usual rules is no later than their time. */
  private sort(from: number, to: number): void {
    const { chunks, chunk, row } = this.list;
    const timeOf = (at: number): number => (chunks[chunk[at]].time as Float64Array)[row[at]];
    const momentOf = (at: number): number => {
      const stated = statedMoment(chunks[chunk[at]], row[at]);
      return Number.isNaN(stated) ? timeOf(at) : stated;
    };
    const order = Array.from({ length: to - from }, (_, i) => from + i);
    order.sort((a, b) => momentOf(a) - momentOf(b) || timeOf(a) - timeOf(b));
    for (const column of [chunk, row, this.inputAt])
      column.set(
        order.map((at) => column[at]),
        from,
      );
  }

  /** Gives the rows that are pending at the checkpoint their outcomes, and withdraws those that were replaced. */
  private updateHeld(series: Series, { journal, replaced }: SeriesMerge): void {
    const isHeld = ({ stage }: Entry): boolean => stage === "held";
    const held = new Map(journal.entries.filter(isHeld).map((entry) => [entry.id, entry]));
    const withdrawn = new Set(replaced.filter(isHeld).map(({ id }) => id));
    for (const round of series.pending.all()) {
      for (let row = 0; row < round.length; row++) {
        if (round.pending[row] === 0) continue;
        const entry = held.get(round.firstRow + row);
        if (withdrawn.has(round.firstRow + row)) this.scheduler.withdraw(round, row);
        else if (entry && !Object.is(entry.actual, round.actual[row])) {
          round.known[row] = entry.known;
          this.scheduler.supply(round, row, entry.actual);
        }
      }
    }
  }

  /** The place in a pool's order of the first round that later runs will replay. */
  private cutOf({ order }: PoolRounds): number {
    const { start, end, moment } = this.timetable;
    const { chunks, chunk, row } = this.list;
    let future = 0;
    let answered = 0;
    let cut = order.length;
    while (cut > 0 && answered < REPLAYED_MOMENTS) {
      let hasOutcome = false;
      for (const current = moment[order[cut - 1]]; cut > 0 && moment[order[cut - 1]] === current; cut--) {
        for (let at = start[order[cut - 1]]; at < end[order[cut - 1]] && !hasOutcome; at++) {
          hasOutcome = !Number.isNaN(chunks[chunk[at]].actual[row[at]]);
        }
      }
      if (hasOutcome || answered > 0 || ++future > MOST_FUTURE_MOMENTS) answered++;
    }
    return cut;
  }

  private updateJournal(
    series: Series,
    stretch: SeriesRounds | undefined,
    held: ReadonlySet<number>,
    firstRecent: number,
  ): void {
    const { input, list, timetable, ids } = this;
    const { journal } = this.merges.get(series) as SeriesMerge;
    const { firstRound = 0, endRound = 0, to = 0 } = stretch ?? {};
    const ahead = journal.entries.filter((entry) => entry.stage === "ahead" && !isReplayed(entry, journal.latest));
    const entries = journal.entries.filter(({ stage }) => stage === "settled" || stage === "held");
    for (const entry of entries) if (!held.has(entry.id)) entry.stage = "settled";
    const firstRemembered = this.firstRemembered(stretch?.from ?? 0, to);
    for (let round = firstRound; round < endRound; round++) {
      const moment = timetable.moment[round];
      for (let at = timetable.start[round]; at < timetable.end[round]; at++) {
        const [chunk, row] = [list.chunks[list.chunk[at]], list.row[at]];
        const speaks = hasForecast(chunk, row);
        const stage = moment >= firstRecent ? "recent" : speaks && held.has(ids[at]) ? "held" : "settled";
        const isFresh = this.inputAt[at] >= 0;
        if (isFresh && stage === "settled" && at < firstRemembered) {
          if (speaks) journal.forgotten.add((chunk.time as Float64Array)[row], chunk.actual[row]);
          if (speaks && this.givenUpIds.get(series)?.has(ids[at])) input.counts.givenUp++;
          continue;
        }
        const entry = isFresh ? entryOf(input, this.inputAt[at], journal) : this.remembered[list.chunk[at]][row];
        Object.assign(entry, { stage, moment, id: speaks ? ids[at] : Number.NaN });
        if (isFresh && speaks) {
          entry.bestLead = this.bestLeads[at];
          this.issuedNow.add(entry);
        }
        entries.push(entry);
      }
    }
    for (const entry of entries) {
      if (!isPending(entry) || !this.givenUpIds.get(series)?.has(entry.id)) continue;
      entry.givenUp = true;
      input.counts.givenUp++;
    }
    journal.entries = entries;
    journal.trim(this.keepWeights);
    journal.entries = journal.entries.concat(ahead);
  }

  /** Rows before this entry of the list are too far back to be remembered once they are settled. */
  private firstRemembered(from: number, to: number): number {
    const { chunks, chunk, row } = this.list;
    let at = to;
    for (let answered = 0; at > from && answered < REMEMBERED_ROWS; at--) {
      const own = chunks[chunk[at - 1]];
      if (!Number.isNaN(own.actual[row[at - 1]]) && hasForecast(own, row[at - 1])) answered++;
    }
    return at;
  }
}

/** An empty row that was ahead is passed over once a later row is forecast. */
function isReplayed(entry: Entry, latest: RowKey | undefined): boolean {
  if (entry.stage !== "ahead") return entry.stage === "recent";
  return latest !== undefined && compareKeys(entry, latest) < 0;
}

function pendingIds({ pending }: Series): Set<number> {
  const ids = new Set<number>();
  for (const round of pending.all()) {
    for (let row = 0; row < round.length; row++) if (round.pending[row] === 1) ids.add(round.firstRow + row);
  }
  return ids;
}

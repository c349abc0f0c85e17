import { type Chunk, createIssued, type Issued } from "../chunk.ts";
import type { Pool } from "../pool.ts";
import type { Series } from "../series.ts";
import { groupBySeries, isInTimeOrder, OutOfOrder, sortInTime } from "./order.ts";
import type { Scheduler } from "./scheduler.ts";
import { type PoolRounds, Timetable } from "./timetable.ts";

/** A series that has had no row while this many numbers were read is taken to have ended. */
const NUMBERS_UNTIL_ENDED = 8_000_000;

interface Held {
  readonly chunk: Chunk;
  readonly issued: Issued;
  readonly size: number;
  /** How many numbers had been read by its end. */
  readonly read: number;
  /** 1 for each row that was forecast, and how many were not. */
  taken: Uint8Array | undefined;
  left: number;
}

/**
 * Forecasts a history that comes chunk by chunk. Flushed only at the end, it takes rows in any order. Flushed on the way,
 * it forecasts the rounds that look complete and lets their chunks go, and throws `OutOfOrder` if one was not.
 */
export class Replay {
  private held: Held[] = [];
  private read = 0;
  private isStreaming = false;
  private readonly ended = new Set<Series>();
  private readonly latestMoments = new Map<Pool, number>();

  constructor(
    readonly scheduler: Scheduler,
    private readonly explained = false,
  ) {}

  /** How many numbers are in the chunks that it still holds. */
  get size(): number {
    return this.held.reduce((total, { size }) => total + size, 0);
  }

  /** Returns where the chunk's results will be. `size` is how many numbers stay in memory for as long as it does. */
  push(chunk: Chunk, size = chunk.forecasts.length): Issued {
    const issued = createIssued(chunk, this.explained);
    this.read += size;
    this.held.push({ chunk, issued, size, read: this.read, taken: undefined, left: chunk.length });
    return issued;
  }

  /** The earliest chunk's results that are not complete yet. */
  get firstIncomplete(): Issued | undefined {
    return this.held[0]?.issued;
  }

  /** Forecasts what can be, or at the end all. It pauses now and then, with the number of rows since the last pause. */
  *flush(isEnd: boolean): Generator<number> {
    const { scheduler, held } = this;
    const chunks = held.map(({ chunk }) => chunk);
    const rows = groupBySeries(
      chunks,
      held.map(({ taken }) => taken),
    );
    this.isStreaming ||= !isEnd;
    if (!this.isStreaming) sortInTime(chunks, rows);
    else if (!isInTimeOrder(chunks, rows)) throw new OutOfOrder();
    const stretches = rows.series.map(({ name, group, from, to }) => ({
      series: scheduler.seriesNamed(name, group),
      from,
      to,
    }));
    if (stretches.some(({ series }) => this.ended.has(series))) throw new OutOfOrder();
    const list = { chunks, issued: held.map(({ issued }) => issued), chunk: rows.chunk, row: rows.row };
    const timetable = new Timetable(scheduler, list, stretches);
    for (const rounds of timetable.pools) {
      if (timetable.moment[rounds.order[0]] <= (this.latestMoments.get(rounds.pool) ?? -Infinity))
        throw new OutOfOrder();
      yield* timetable.play(rounds, 0, isEnd ? rounds.order.length : this.takeComplete(timetable, rounds));
    }
    this.held = isEnd ? [] : held.filter(({ left }) => left > 0);
  }

  /** How many of a pool's rounds come before any that may still grow. Their rows are marked as taken. */
  private takeComplete({ list, start, end, moment }: Timetable, { pool, members, order }: PoolRounds): number {
    let limit = Infinity;
    for (const { to, endRound } of members) {
      const isRecent = this.read - this.held[list.chunk[to - 1]].read < NUMBERS_UNTIL_ENDED;
      if (isRecent) limit = Math.min(limit, moment[endRound - 1]);
    }
    let count = 0;
    for (; count < order.length && moment[order[count]] < limit; count++) {
      for (let at = start[order[count]]; at < end[order[count]]; at++) {
        const held = this.held[list.chunk[at]];
        held.taken ??= new Uint8Array(held.chunk.length);
        held.taken[list.row[at]] = 1;
        held.left--;
      }
    }
    if (count > 0) this.latestMoments.set(pool, moment[order[count - 1]]);
    for (const { series, endRound } of members) if (moment[endRound - 1] < limit) this.ended.add(series);
    return count;
  }
}

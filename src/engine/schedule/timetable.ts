import { hasForecast, type RowList } from "../chunk.ts";
import type { Pool } from "../pool.ts";
import type { Series } from "../series.ts";
import { periodOf } from "./calendar.ts";
import { statedMoment } from "./order.ts";
import type { Scheduler } from "./scheduler.ts";

/** About how many rows are forecast between two pauses, in which a job can report progress. */
const ROWS_PER_STEP = 32_768;

/** A series' entries in a list of rows, in time order. */
export interface Stretch {
  readonly series: Series;
  readonly from: number;
  readonly to: number;
}

/** The rounds of a stretch, by their numbers in the timetable. */
export interface SeriesRounds extends Stretch {
  readonly firstRound: number;
  readonly endRound: number;
}

/** A pool's series by name, and their rounds in the order of issue. */
export interface PoolRounds {
  readonly pool: Pool;
  readonly members: readonly SeriesRounds[];
  readonly order: Uint32Array;
}

/** Splits rows into rounds, puts each pool's rounds in order, and takes the scheduler through them. */
export class Timetable {
  readonly pools: PoolRounds[] = [];
  /** By round: its first entry in the list, the entry after its last, and its moment. */
  readonly start: Uint32Array;
  readonly end: Uint32Array;
  readonly moment: Float64Array;
  private readonly owner: Uint32Array;
  private readonly members: SeriesRounds[] = [];
  /** By member: its last round in which someone forecast. */
  private readonly lastSpoken: number[] = [];
  private count = 0;

  constructor(
    private readonly scheduler: Scheduler,
    readonly list: RowList,
    stretches: readonly Stretch[],
  ) {
    const { length } = list.row;
    [this.start, this.end, this.owner] = [0, 1, 2].map(() => new Uint32Array(length));
    this.moment = new Float64Array(length);
    const byPool = new Map<Pool, Stretch[]>();
    for (const stretch of stretches) {
      const others = byPool.get(stretch.series.pool);
      if (others) others.push(stretch);
      else byPool.set(stretch.series.pool, [stretch]);
    }
    for (const [pool, own] of byPool) {
      const first = this.count;
      const members = own.sort((a, b) => (a.series.name < b.series.name ? -1 : 1)).map((one) => this.split(one));
      this.pools.push({ pool, members, order: this.inOrder(first, members.length > 1) });
    }
  }

  /** Forecasts a pool's rounds from one place in its order up to another, both between moments. It pauses now and then. */
  *play(rounds: PoolRounds, from = 0, to = rounds.order.length): Generator<number> {
    for (let at = from; at < to; ) {
      const [next, rows] = this.playSome(rounds, at, to);
      at = next;
      yield rows;
    }
  }

  /** Whether an entry starts a new round, after one of this many rows. */
  private startsRound(at: number, rows: number): boolean {
    const { chunks, chunk: chunkOf, row: rowOf } = this.list;
    const chunk = chunks[chunkOf[at]];
    const before = chunks[chunkOf[at - 1]];
    const row = rowOf[at];
    const rowBefore = rowOf[at - 1];
    const stated = statedMoment(chunk, row);
    if (!Number.isNaN(stated)) return stated !== statedMoment(before, rowBefore);
    const { block } = this.scheduler.plan.settings;
    if (typeof block === "string") return periodOf(chunk, row, block) !== periodOf(before, rowBefore, block);
    return rows >= block && (chunk.time === undefined || chunk.time[row] !== before.time?.[rowBefore]);
  }

  private split({ series, from, to }: Stretch): SeriesRounds {
    const { list, start, end, moment, owner } = this;
    const { chunks, chunk: chunkOf, row: rowOf } = list;
    const { block, delay } = this.scheduler.plan.settings;
    const future = block === 1 && delay === 0 ? this.startOfFuture(from, to) : to;
    const firstRound = this.count;
    const offset = series.position - from;
    let round = firstRound - 1;
    for (let at = from; at < to; at++) {
      if (at === from || (start[round] < future && this.startsRound(at, at - start[round]))) {
        const chunk = chunks[chunkOf[at]];
        const stated = statedMoment(chunk, rowOf[at]);
        start[++round] = at;
        owner[round] = this.members.length;
        moment[round] = !Number.isNaN(stated) ? stated : chunk.time === undefined ? offset + at : chunk.time[rowOf[at]];
      }
      end[round] = at + 1;
    }
    this.count = round + 1;
    let last = to - 1;
    while (last > from && !hasForecast(chunks[chunkOf[last]], rowOf[last])) last--;
    while (start[round] > last) round--;
    this.lastSpoken.push(round);
    const member = { series, from, to, firstRound, endRound: this.count };
    this.members.push(member);
    return member;
  }

  /** Where the rows begin that have no outcome yet and no stated moment. From the next round on, they are all one. */
  private startOfFuture(from: number, to: number): number {
    const { chunks, chunk, row } = this.list;
    let at = to;
    for (; at > from; at--) {
      const own = chunks[chunk[at - 1]];
      if (!Number.isNaN(own.actual[row[at - 1]]) || !Number.isNaN(statedMoment(own, row[at - 1]))) break;
    }
    return at;
  }

  /** The rounds from `first` on, by moment. A counting sort keeps those of one moment in the order of their series. */
  private inOrder(first: number, mixed: boolean): Uint32Array {
    const moments = this.moment.subarray(first, this.count);
    const order = new Uint32Array(moments.length);
    if (!mixed) {
      for (let i = 0; i < order.length; i++) order[i] = first + i;
      return order;
    }
    const places = new Map<number, number>();
    for (const moment of moments) places.set(moment, (places.get(moment) ?? 0) + 1);
    let next = 0;
    for (const moment of Float64Array.from(places.keys()).sort()) {
      const count = places.get(moment) as number;
      places.set(moment, next);
      next += count;
    }
    moments.forEach((moment, i) => {
      const place = places.get(moment) as number;
      places.set(moment, place + 1);
      order[place] = first + i;
    });
    return order;
  }

  /** Returns where it stopped, and how many rows that took. */
  private playSome({ pool, order }: PoolRounds, from: number, to: number): [number, number] {
    const { scheduler, list, start, end, moment: moments, owner, members, lastSpoken } = this;
    const { chunks, chunk: chunkOf, row: rowOf } = list;
    let at = from;
    let rows = 0;
    while (at < to && rows < ROWS_PER_STEP) {
      const moment = moments[order[at]];
      const hasCutoff = chunks[chunkOf[start[order[at]]]].cutoff !== undefined;
      let firstTime = hasCutoff ? Infinity : moment;
      let next = at;
      for (; next < to && moments[order[next]] === moment; next++) {
        const first = start[order[next]];
        const { time } = chunks[chunkOf[first]];
        if (time !== undefined) firstTime = Math.min(firstTime, time[rowOf[first]]);
      }
      scheduler.advance(pool, moment, firstTime, hasCutoff ? moment : Number.NaN);
      for (; at < next; at++) {
        const round = order[at];
        const { series } = members[owner[round]];
        const added = scheduler.add(series, moment, list, start[round], end[round]);
        if (added !== undefined) added.isLast = round >= lastSpoken[owner[round]];
        rows += end[round] - start[round];
      }
      scheduler.issue(pool, list);
    }
    return [at, rows];
  }
}

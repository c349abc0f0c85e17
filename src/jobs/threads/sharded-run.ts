import { type Chunk, widthOf } from "../../engine/chunk.ts";
import { MOST_SERIES, tooManySeries } from "../../engine/options.ts";
import { createIssued, OutOfOrder } from "../../engine/replay.ts";
import { createExplained } from "../../engine/weights-recorder.ts";
import { addCoverage } from "../coverage.ts";
import { type Piece, unknownLabels } from "../pieces.ts";
import type { Closed, Combining } from "../run.ts";
import { type Forecasted, type Parcel, type Reply, Shard, type ShardSettings } from "./shard.ts";

/** A shard on another thread. Its calls are answered in order. */
export interface RemoteShard {
  forecast(parcel: Parcel): Promise<Reply>;
  close(): Promise<Closed[]>;
}

/** Where a job gets its threads. */
export interface Crew {
  /** Threads, counting the job's own. */
  readonly size: number;
  start(settings: ShardSettings): RemoteShard;
}

/** A thread refused some value. Only this thread knows where values came from, so it must run the job itself to say. */
export class Refused extends Error {}

interface Member {
  readonly shard: RemoteShard | Shard;
  /** How many series it has. */
  series: number;
  /** Series that it has not been told of yet. */
  newSeries: string[];
  readonly experts: (readonly string[])[];
  /** Parcels that it has not answered yet. */
  backlog: number;
}

/** Pieces under way. More would only give the garbage collector more to keep. */
const LOOKAHEAD = 6;
/** Reading and writing leave this thread time for about one series in this many, when there is one other. */
const KEPT_HERE = 6;

function pick<T extends Float64Array | Int32Array>(values: T, rows: readonly number[], width = 1): T {
  const picked = new (values.constructor as new (length: number) => T)(rows.length * width);
  for (let i = 0, at = 0; i < rows.length; i++) {
    for (let from = rows[i] * width, k = 0; k < width; k++) picked[at++] = values[from + k];
  }
  return picked;
}

function putBack(picked: Float64Array, rows: readonly number[], into: Float64Array): void {
  const width = picked.length / rows.length;
  for (let i = 0, at = 0; i < rows.length; i++) {
    for (let to = rows[i] * width, k = 0; k < width; k++) into[to + k] = picked[at++];
  }
}

/** Deals unpooled series out to threads. A series' result depends on its own rows alone, so nothing changes. */
export class ShardedRun implements Combining {
  readonly lookahead = LOOKAHEAD;
  /** The last is this thread's own. */
  private readonly members: Member[] = [];
  /** Each series' member, and its number there, as `number * crew.size + member`. */
  private readonly places = new Map<string, number>();

  constructor(
    private readonly crew: Crew,
    private readonly settings: ShardSettings,
  ) {}

  async take(piece: Piece): Promise<void> {
    const { size } = this.crew;
    const numbers = this.place(piece);
    const shares = Array.from({ length: size }, (): number[] => []);
    for (let row = 0; row < numbers.length; row++) {
      shares[numbers[row] % size].push(row);
      numbers[row] = Math.floor(numbers[row] / size);
    }
    const replies = shares.map((rows, index) =>
      rows.length > 0 ? send(this.members[index], piece, rows, numbers) : undefined,
    );
    const { chunks } = piece;
    for (const [part, chunk] of chunks.entries()) piece.issued[part] = chunk && createIssued(chunk);
    if (this.settings.weights && chunks[0]) piece.explained = createExplained(chunks[0]);
    // The rows' text must not stay alive while the threads work.
    for (const holder of [piece, ...chunks]) if (holder) Object.assign(holder, { place: undefined, label: undefined });
    for (const [index, reply] of (await Promise.all(replies)).entries()) {
      if (reply === "out of order") throw new OutOfOrder();
      if (reply === "refused") throw new Refused();
      if (reply) collect(reply, shares[index], piece);
    }
  }

  async close(): Promise<Closed[]> {
    const shards = await Promise.all(this.members.filter(Boolean).map(({ shard }) => shard.close()));
    const ranks = new Map([...this.places.keys()].map((name, rank) => [name, rank]));
    const rank = ({ summary }: Closed["accounts"][number]): number => ranks.get(summary.name) as number;
    return this.settings.parts.map((_, part) => ({
      accounts: shards.flatMap((closed) => closed[part].accounts).sort((a, b) => rank(a) - rank(b)),
      coverage: shards.map((closed) => closed[part].coverage).reduce((all, one) => all && one && addCoverage(all, one)),
    }));
  }

  private place({ length, series }: Piece): Int32Array {
    const places = new Int32Array(length);
    for (let row = 0; row < length; row++) {
      const name = series?.[row] ?? "";
      const same = row > 0 && name === (series?.[row - 1] ?? "");
      places[row] = same ? places[row - 1] : (this.places.get(name) ?? this.deal(name));
    }
    return places;
  }

  /** A new series goes to each other thread in turn, which starts when it is first needed, unless that one is behind. */
  private deal(name: string): number {
    const { crew, members, places, settings } = this;
    if (places.size >= MOST_SERIES) throw tooManySeries();
    const here = crew.size - 1;
    const next = places.size % here;
    const behind = members[next]?.backlog >= LOOKAHEAD - 1;
    const index = behind || (here === 1 && (places.size + 1) % KEPT_HERE === 0) ? here : next;
    members[index] ??= {
      shard: index === here ? new Shard(settings) : crew.start(settings),
      series: 0,
      newSeries: [],
      experts: [],
      backlog: 0,
    };
    members[index].newSeries.push(name);
    const place = members[index].series++ * crew.size + index;
    places.set(name, place);
    return place;
  }
}

async function send(member: Member, piece: Piece, rows: readonly number[], numbers: Int32Array): Promise<Reply> {
  member.backlog++;
  const reply = await member.shard.forecast(parcelOf(piece, rows, numbers, member));
  member.backlog--;
  return reply;
}

function parcelOf(
  { time, cutoff, known, horizon, chunks }: Piece,
  rows: readonly number[],
  numbers: Int32Array,
  member: Member,
): Parcel {
  const { newSeries } = member;
  member.newSeries = [];
  const parts = chunks.map((chunk, part) => {
    if (!chunk) return undefined;
    const { experts, levels, categories, forecasts, actual } = chunk;
    const isNew = member.experts[part] !== experts;
    member.experts[part] = experts;
    const picked = { forecasts: pick(forecasts, rows, experts.length * widthOf(chunk)), actual: pick(actual, rows) };
    return { experts: isNew ? experts : undefined, levels, categories, ...picked };
  });
  return {
    length: rows.length,
    numbers: pick(numbers, rows),
    newSeries,
    time: time && pick(time, rows),
    cutoff: cutoff && pick(cutoff, rows),
    known: known && pick(known, rows),
    horizon: horizon && pick(horizon, rows),
    parts,
    labels: unknownLabels(chunks.find(Boolean) as Chunk, rows),
  };
}

function collect({ issued, explained }: Forecasted, rows: readonly number[], piece: Piece): void {
  issued.forEach((some, part) => {
    const whole = piece.issued[part];
    if (!some || !whole) return;
    putBack(some.combined, rows, whole.combined);
    putBack(some.baseline, rows, whole.baseline);
  });
  if (!explained || !piece.explained) return;
  putBack(explained.weights, rows, piece.explained.weights);
  putBack(explained.offset, rows, piece.explained.offset);
}

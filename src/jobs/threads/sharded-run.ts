import { type Chunk, widthOf } from "../../engine/chunk.ts";
import { MOST_SERIES, tooManySeries } from "../../engine/options.ts";
import { createIssued, OutOfOrder } from "../../engine/replay.ts";
import { addCoverage } from "../coverage.ts";
import { type Piece, unknownLabels } from "../pieces.ts";
import type { Closed, Combining } from "../run.ts";
import type { Forecasted, Parcel, Reply, ShardSettings } from "./shard.ts";

/** A shard on another thread. Its calls are answered in order. */
export interface RemoteShard {
  forecast(parcel: Parcel): Promise<Reply>;
  close(): Promise<Closed[]>;
}

/** Where a job gets its threads. */
export interface Crew {
  readonly size: number;
  start(settings: ShardSettings): RemoteShard;
}

/** A thread refused some value. Only this thread knows where values came from, so it must run the job itself to say. */
export class Refused extends Error {}

interface Member {
  readonly shard: RemoteShard;
  /** Series that it has not been told of yet. */
  newSeries: string[];
  readonly experts: (readonly string[])[];
}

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

/** Deals unpooled series out to threads in turn. A series' result depends on its own rows alone, so nothing changes. */
export class ShardedRun implements Combining {
  readonly lookahead = 32;
  private readonly members: Member[] = [];
  private readonly numbers = new Map<string, number>();

  constructor(
    private readonly crew: Crew,
    private readonly settings: ShardSettings,
  ) {}

  async take(piece: Piece): Promise<void> {
    const numbers = this.number(piece);
    const shares = this.members.map((): number[] => []);
    for (let row = 0; row < numbers.length; row++) {
      shares[numbers[row] % this.crew.size].push(row);
      numbers[row] = Math.floor(numbers[row] / this.crew.size);
    }
    const replies = this.members.map((member, index) =>
      shares[index].length > 0 ? member.shard.forecast(parcelOf(piece, shares[index], numbers, member)) : undefined,
    );
    const { length, chunks } = piece;
    for (const [part, chunk] of chunks.entries()) piece.issued[part] = chunk && createIssued(chunk);
    if (this.settings.weights && chunks[0]) {
      piece.explained = {
        weights: new Float64Array(length * chunks[0].experts.length),
        offset: new Float64Array(length),
      };
    }
    // The rows' text must not stay alive while the threads work.
    for (const chunk of chunks) if (chunk) Object.assign(chunk, { place: undefined, label: undefined });
    for (const [index, reply] of (await Promise.all(replies)).entries()) {
      if (reply === "out of order") throw new OutOfOrder();
      if (reply === "refused") throw new Refused();
      if (reply) collect(reply, shares[index], piece);
    }
  }

  async close(): Promise<Closed[]> {
    // One at a time, so that each thread's memory is free before the next makes its accounts.
    const shards: Closed[][] = [];
    for (const { shard } of this.members) shards.push(await shard.close());
    const rank = ({ summary }: Closed["accounts"][number]): number => this.numbers.get(summary.name) as number;
    return this.settings.parts.map((_, part) => ({
      accounts: shards.flatMap((closed) => closed[part].accounts).sort((a, b) => rank(a) - rank(b)),
      coverage: shards.map((closed) => closed[part].coverage).reduce((all, one) => all && one && addCoverage(all, one)),
    }));
  }

  /** Numbers each row's series, and starts a thread when the first series falls to it. */
  private number({ length, series }: Piece): Int32Array {
    const numbers = new Int32Array(length);
    for (let row = 0; row < length; row++) {
      const name = series?.[row] ?? "";
      numbers[row] =
        row > 0 && name === (series?.[row - 1] ?? "") ? numbers[row - 1] : (this.numbers.get(name) ?? this.meet(name));
    }
    return numbers;
  }

  private meet(name: string): number {
    const number = this.numbers.size;
    if (number >= MOST_SERIES) throw tooManySeries();
    this.numbers.set(name, number);
    this.members[number % this.crew.size] ??= { shard: this.crew.start(this.settings), newSeries: [], experts: [] };
    this.members[number % this.crew.size].newSeries.push(name);
    return number;
  }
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

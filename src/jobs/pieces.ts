import { detached } from "../base/text.ts";
import type { Chunk, Issued } from "../engine/chunk.ts";
import { textOf } from "../formats/cells.ts";
import type { Rows } from "../layouts/dataset.ts";

/** A run of rows on its way through a job. Its arrays are indexed like the dataset's parts. */
export interface Piece {
  readonly rows: Rows;
  readonly chunks: (Chunk | undefined)[];
  readonly issued: (Issued | undefined)[];
  /** 1 for each row that stays out of the outputs. */
  leftOut?: Uint8Array;
}

/** Each part of the rows as a chunk for the engine. */
export function toPiece(rows: Rows, timeColumn: string | undefined): Piece {
  const { length, series, group, time, cutoff, origin, zoneOffset, known, horizon } = rows;
  const times = rows.keys.find(({ name }) => name === timeColumn)?.values;
  const timing = { length, series, group, time, cutoff, origin, zoneOffset, known, horizon };
  const words = {
    place: (row: number) => rows.place(row),
    label: times && ((row: number) => detached(textOf(times[row]))),
  };
  return { rows, chunks: rows.parts.map((part) => part && { ...part, ...timing, ...words }), issued: [] };
}

/** What a row's keys and outcome count as, beside its forecasts. */
const NUMBERS_IN_KEYS = 4;

/** About how many numbers a piece keeps in memory. */
export function sizeOf({ rows, chunks }: Piece): number {
  return chunks.reduce((total, chunk) => total + (chunk?.forecasts.length ?? 0), NUMBERS_IN_KEYS * rows.length);
}

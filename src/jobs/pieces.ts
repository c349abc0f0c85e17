import { detached } from "../base/text.ts";
import type { Chunk, Issued, Timing } from "../engine/chunk.ts";
import type { Explained } from "../engine/weights-recorder.ts";
import { textOf } from "../formats/cells.ts";
import type { Rows } from "../layouts/dataset.ts";

/** A run of rows on its way through a job. Its arrays are indexed like the dataset's parts. */
export interface Piece extends Timing {
  readonly chunks: readonly (Chunk | undefined)[];
  readonly issued: (Issued | undefined)[];
  /** The headline part's weights, if they are wanted. */
  explained?: Explained;
  /** 1 for each row that stays out of the outputs. */
  leftOut?: Uint8Array;
}

/** Each part of the rows as a chunk for the replay. */
export function toPiece(rows: Rows, timeColumn: string | undefined): Piece {
  const { length, series, time, cutoff, known, horizon } = rows;
  const times = rows.keys.find(({ name }) => name === timeColumn)?.values;
  const timing = { length, series, time, cutoff, known, horizon };
  const words = {
    place: (row: number) => rows.place(row),
    label: (row: number) => times && detached(textOf(times[row])),
  };
  return {
    ...timing,
    place: words.place,
    chunks: rows.parts.map((part) => part && { ...part, ...timing, ...words }),
    issued: [],
  };
}

/**
 * The same piece without the text that it was read from, so that millions of rows can wait to be sorted.
 * Messages can no longer name its rows, so its values must have been checked.
 */
export function withoutText(piece: Piece, seriesNames: Map<string, string>): Piece {
  const series = piece.series?.map((name) => {
    const own = seriesNames.get(name) ?? detached(name);
    seriesNames.set(own, own);
    return own;
  });
  return {
    ...piece,
    series,
    place: undefined,
    chunks: piece.chunks.map((chunk) => chunk && { ...chunk, series, ...labelsOf(chunk) }),
  };
}

function labelsOf(chunk: Chunk): Pick<Chunk, "place" | "label"> {
  return { place: undefined, label: Map.prototype.get.bind(unknownLabels(chunk, [...chunk.actual.keys()])) };
}

/** The spelled times of those among these rows whose outcome is unknown, by their place in the list. */
export function unknownLabels(chunk: Chunk, rows: readonly number[]): Map<number, string | undefined> {
  const labels = new Map<number, string | undefined>();
  for (let i = 0; i < rows.length; i++) if (Number.isNaN(chunk.actual[rows[i]])) labels.set(i, chunk.label?.(rows[i]));
  return labels;
}

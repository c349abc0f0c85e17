import type { Chunk, Issued } from "../../engine/chunk.ts";
import type { Roster } from "../../engine/roster.ts";
import type { Piece } from "../pieces.ts";
import type { Entry } from "./entries.ts";

/** Writes an earlier round into its row of the outputs as it was issued, with its weights if they were kept. */
export function repeat({ issued, width }: Entry, roster: Roster, piece: Piece, part: number, row: number): void {
  const { combined, baseline } = piece.issued[part] as Issued;
  for (let k = 0; k < width; k++) {
    combined[row * width + k] = issued[k];
    baseline[row * width + k] = issued[width + k];
  }
  const [offset, ...weights] = issued.slice(2 * width);
  if (part > 0 || !piece.explained || offset === undefined) return;
  const { experts } = piece.chunks[part] as Chunk;
  const { columns } = roster.lineUp(experts);
  piece.explained.offset[row] = offset;
  for (let i = 0; i < weights.length; i++) {
    if (columns[i] >= 0) piece.explained.weights[row * experts.length + columns[i]] = weights[i];
  }
}

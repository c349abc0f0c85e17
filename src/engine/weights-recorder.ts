import { Scratch } from "../base/vectors.ts";
import type { Chunk } from "./chunk.ts";
import type { Engine, Watcher } from "./engine.ts";
import type { Round } from "./round.ts";
import type { Track } from "./track.ts";

/** The weights played in the rows of a chunk, by row and column, NaN for an absent expert; and each row's offset. */
export interface Explained {
  readonly weights: Float64Array;
  readonly offset: Float64Array;
}

export function createExplained({ length, experts }: Chunk): Explained {
  return {
    weights: new Float64Array(length * experts.length).fill(Number.NaN),
    offset: new Float64Array(length).fill(Number.NaN),
  };
}

const scratch = new Scratch();

/** Writes the weights of each forecast as it is issued, back in the order of the input's columns. */
export class WeightsRecorder implements Watcher {
  private readonly targets = new WeakMap<Chunk, Explained>();

  constructor(private readonly engine: Engine) {}

  /** Where this chunk's weights will go. */
  open(chunk: Chunk): Explained {
    const explained = createExplained(chunk);
    this.targets.set(chunk, explained);
    return explained;
  }

  issued(track: Track, round: Round, chunk: Chunk, row: number): void {
    const target = this.targets.get(chunk);
    if (!target) return;
    const weights = scratch.take(round.experts);
    target.offset[row] = this.engine.explain(track, round, weights);
    const { columns } = track.roster.lineUp(chunk.experts);
    const start = row * chunk.experts.length;
    for (let i = 0; i < round.experts; i++) if (round.awake[i] > 0) target.weights[start + columns[i]] = weights[i];
  }
}

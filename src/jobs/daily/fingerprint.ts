import { checksumOf } from "../../base/encoding.ts";
import { type Chunk, widthOf } from "../../engine/chunk.ts";

const float = new DataView(new ArrayBuffer(8));

/** Folds a number into a hash of 32 bits. */
export function mix(hash: number, value: number): number {
  float.setFloat64(0, value + 0);
  const half = Math.imul(hash ^ float.getInt32(0), 0x85ebca6b);
  const whole = Math.imul(half ^ (half >>> 15) ^ float.getInt32(4), 0xc2b2ae35);
  return whole ^ (whole >>> 13);
}

/** Tells whether a row that comes again says what it said before. States store these hashes, so they must not change. */
export class Fingerprints {
  private readonly seeds = new WeakMap<readonly string[], number[]>();

  /** `firstNames` has the name that each renamed expert first had, by its present one. */
  constructor(private readonly firstNames: ReadonlyMap<string, string>) {}

  /** Stands for who said what in a row, whatever the order of the columns. */
  of(chunk: Chunk, row: number): number {
    const { experts, forecasts } = chunk;
    const seeds =
      this.seeds.get(experts) ??
      experts.map((name) => Number.parseInt(checksumOf(this.firstNames.get(name) ?? name), 16));
    this.seeds.set(experts, seeds);
    const width = widthOf(chunk);
    let total = 0;
    for (let expert = 0, at = row * experts.length * width; expert < experts.length; expert++, at += width) {
      if (Number.isNaN(forecasts[at])) continue;
      let hash = seeds[expert];
      for (let k = 0; k < width; k++) hash = mix(hash, forecasts[at + k]);
      total = (total + hash) >>> 0;
    }
    return total;
  }
}

/** The same for a chunk's levels. */
export function formOf({ levels }: Chunk): number {
  return levels ? levels.reduce(mix, 0) >>> 0 : 0;
}

/**
 * The `index`-th draw, from 1, of Mulberry32 for a seed: a number in [0, 1).
 * A draw needs no earlier one, so a seeded rule stays free of side effects.
 */
export function drawAt(seed: number, index: number): number {
  let bits = (seed + Math.imul(index, 0x6d2b79f5)) | 0;
  bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
  bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
  return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
}

/** A seeded stream of numbers in [0, 1). */
export function randomStream(seed: number): () => number {
  let index = 0;
  return () => drawAt(seed, ++index);
}

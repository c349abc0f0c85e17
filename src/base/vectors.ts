/** A vector with nothing in it, shared by everything that has no experts yet. */
export const EMPTY: Float64Array = new Float64Array(0);

const SLAB_LENGTH = 8192;
let slab = EMPTY;
let used = 0;

/** A new vector for state. Short ones are cut from a shared buffer, since a buffer each would outweigh their numbers. */
export function zeros(length: number): Float64Array {
  if (length > SLAB_LENGTH / 8) return new Float64Array(length);
  if (used + length > slab.length) [slab, used] = [new Float64Array(SLAB_LENGTH), 0];
  used += length;
  return slab.subarray(used - length, used);
}

/** A longer copy, for state that grows as experts join. */
export function extended(vector: Float64Array, length: number, fill = 0): Float64Array {
  const longer = zeros(length).fill(fill, vector.length);
  longer.set(vector);
  return longer;
}

/** The same vector if it has room for `length` numbers, else a new one. The content is not kept. */
export function withRoom(vector: Float64Array, length: number): Float64Array {
  return vector.length >= length ? vector : zeros(length);
}

/** Working space that all series share, since 100,000 copies would cost more than their state. */
export class Scratch {
  private space = EMPTY;

  /** At least `length` numbers, valid until the next call. */
  take(length: number): Float64Array {
    if (this.space.length < length) this.space = new Float64Array(length);
    return this.space;
  }
}

/** A loop beats `set` on the short vectors of a round, and needs no view. Returns the end in `into`. */
export function copy(from: Float64Array, start: number, into: Float64Array, at: number, count: number): number {
  for (let i = 0; i < count; i++) into[at + i] = from[start + i];
  return at + count;
}

/** Sorts a short stretch in place, in linear time when it is nearly sorted. */
export function sortStretch(values: Float64Array, start: number, count: number): void {
  for (let i = start + 1; i < start + count; i++) {
    const value = values[i];
    let at = i;
    for (; at > start && values[at - 1] > value; at--) values[at] = values[at - 1];
    values[at] = value;
  }
}

/** Scales a stretch to sum to 1. If it is all zeros, its places share equally. */
export function normalise(values: Float64Array, start: number, count: number): void {
  let total = 0;
  for (let k = start; k < start + count; k++) total += values[k];
  for (let k = start; k < start + count; k++) values[k] = total > 0 ? values[k] / total : 1 / count;
}

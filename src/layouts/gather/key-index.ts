type Numbers = Float64Array | Int32Array | Uint16Array;

/** The same array if it has a place at `index`, else a copy at least twice as long, with `fill` in the new places. */
export function reaching<T extends Numbers>(array: T, index: number, fill = 0): T {
  if (index < array.length) return array;
  const longer = new (array.constructor as new (length: number) => T)(Math.max(1024, 2 * index));
  longer.set(array);
  return (fill === 0 ? longer : longer.fill(fill, array.length)) as T;
}

/** Numbers things from 0 in the order in which they first appear. */
export class Numbering<T> {
  readonly items: T[] = [];
  private readonly numbers = new Map<T, number>();

  of(item: T): number {
    const known = this.numbers.get(item);
    if (known !== undefined) return known;
    this.numbers.set(item, this.items.length);
    return this.items.push(item) - 1;
  }
}

const FIELDS = 4;
const floats = new Float64Array(2);
const bits = new Int32Array(floats.buffer);

function hashOf(series: number, cutoff: number, time: number, nth: number): number {
  // Adding 0 turns -0 into 0, which is the same time.
  floats[0] = cutoff + 0;
  floats[1] = time + 0;
  let hash = Math.imul(series, 0x9e3779b1) ^ nth;
  for (let i = 0; i < 4; i++) {
    hash = Math.imul(hash ^ bits[i], 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  return hash;
}

/**
 * Numbers rounds by their keys: a series' number, a cutoff, a time, and which of the rows at that time it is.
 * It is a hash table on typed arrays, since a `Map` of ten million keys would fill the heap.
 */
export class KeyIndex {
  length = 0;
  private keys = new Float64Array(0);
  /** Each holds a round's number plus 1, or 0. */
  private slots = new Int32Array(1024);

  series(round: number): number {
    return this.keys[round * FIELDS];
  }

  cutoff(round: number): number {
    return this.keys[round * FIELDS + 1];
  }

  time(round: number): number {
    return this.keys[round * FIELDS + 2];
  }

  nth(round: number): number {
    return this.keys[round * FIELDS + 3];
  }

  /** The round's number, or -1. */
  find(series: number, cutoff: number, time: number, nth = 0): number {
    return this.slots[this.slotOf(series, cutoff, time, nth)] - 1;
  }

  /** The round's number. A new one gets the next. */
  add(series: number, cutoff: number, time: number, nth = 0): number {
    const slot = this.slotOf(series, cutoff, time, nth);
    if (this.slots[slot] > 0) return this.slots[slot] - 1;
    const at = this.length * FIELDS;
    this.keys = reaching(this.keys, at + FIELDS);
    this.keys[at] = series;
    this.keys[at + 1] = cutoff;
    this.keys[at + 2] = time;
    this.keys[at + 3] = nth;
    this.slots[slot] = ++this.length;
    if (2 * this.length > this.slots.length) this.spread();
    return this.length - 1;
  }

  private slotOf(series: number, cutoff: number, time: number, nth: number): number {
    const { slots, keys } = this;
    const mask = slots.length - 1;
    for (let slot = hashOf(series, cutoff, time, nth) & mask; ; slot = (slot + 1) & mask) {
      const at = (slots[slot] - 1) * FIELDS;
      if (at < 0 || (keys[at + 2] === time && keys[at] === series && keys[at + 1] === cutoff && keys[at + 3] === nth))
        return slot;
    }
  }

  private spread(): void {
    this.slots = new Int32Array(4 * this.slots.length);
    for (let round = 0; round < this.length; round++) {
      this.slots[this.slotOf(this.series(round), this.cutoff(round), this.time(round), this.nth(round))] = round + 1;
    }
  }
}

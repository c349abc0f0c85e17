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

/** Places a few out of many numbers in the order in which they first appear. Replacing `items` starts it afresh. */
export class Subset {
  items: number[] = [];
  private places = new Int32Array(0);

  has(item: number): boolean {
    if (item >= this.places.length) this.places = reaching(this.places, item);
    return this.places[item] < this.items.length && this.items[this.places[item]] === item;
  }

  placeOf(item: number): number {
    if (this.has(item)) return this.places[item];
    this.places[item] = this.items.length;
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
 * Numbers rows by their keys: a series' number, a cutoff, a time, and which of the rows at that time it is.
 * It is a hash table on typed arrays, since a `Map` of ten million keys would fill the heap.
 */
export class KeyIndex {
  length = 0;
  private keys = new Float64Array(0);
  /** Each holds an entry's number plus 1, or 0. */
  private slots = new Int32Array(1024);

  series(entry: number): number {
    return this.keys[entry * FIELDS];
  }

  cutoff(entry: number): number {
    return this.keys[entry * FIELDS + 1];
  }

  time(entry: number): number {
    return this.keys[entry * FIELDS + 2];
  }

  nth(entry: number): number {
    return this.keys[entry * FIELDS + 3];
  }

  /** The entry's number, or -1. */
  find(series: number, cutoff: number, time: number, nth = 0): number {
    return this.slots[this.slotOf(series, cutoff, time, nth)] - 1;
  }

  /** The entry's number. A new one gets the next. */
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
    for (let entry = 0; entry < this.length; entry++) {
      this.slots[this.slotOf(this.series(entry), this.cutoff(entry), this.time(entry), this.nth(entry))] = entry + 1;
    }
  }
}

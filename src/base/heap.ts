/** A binary heap: the item with the least key comes out first. */
export class Heap<T> {
  private readonly keys: number[] = [];
  private readonly items: T[] = [];
  private size = 0;

  /** Infinity while it is empty. */
  get least(): number {
    return this.size === 0 ? Infinity : this.keys[0];
  }

  push(key: number, item: T): void {
    const { keys, items } = this;
    let at = this.size++;
    for (let parent = (at - 1) >> 1; at > 0 && keys[parent] > key; at = parent, parent = (at - 1) >> 1) {
      keys[at] = keys[parent];
      items[at] = items[parent];
    }
    keys[at] = key;
    items[at] = item;
  }

  pop(): T {
    const { keys, items } = this;
    const first = items[0];
    const size = --this.size;
    let at = 0;
    for (let child = 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && keys[child + 1] < keys[child]) child++;
      if (keys[child] >= keys[size]) break;
      keys[at] = keys[child];
      items[at] = items[child];
    }
    keys[at] = keys[size];
    items[at] = items[size];
    return first;
  }
}

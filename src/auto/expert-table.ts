import { EMPTY, extended } from "../base/vectors.ts";

/** A few numbers for each expert of a pool, side by side. They start as zeros. */
export class ExpertTable {
  /** Indexed `fields * id + field`, with room to spare. */
  values = EMPTY;
  private used = 0;

  constructor(private readonly fields: number) {}

  get state(): Float64Array {
    return this.values.subarray(0, this.used);
  }

  enrol(ids: Int32Array): void {
    for (let i = 0; i < ids.length; i++) this.used = Math.max(this.used, this.fields * (ids[i] + 1));
    const room = this.values.length;
    if (this.used > room) this.values = extended(this.values, Math.max(this.used, 2 * room));
  }
}

/**
 * One batch's sums, laid out like a table, and the places of the experts who took part: a batch must not cost more
 * because the pool has other experts. Whoever reads a sum sets it back to 0.
 */
export class BatchSums {
  values = EMPTY;
  places = new Int32Array(0);
  count = 0;

  begin({ values }: ExpertTable): void {
    this.count = 0;
    if (this.values.length >= values.length) return;
    this.values = new Float64Array(values.length);
    this.places = new Int32Array(values.length);
  }
}

import type { Row } from "../forecaster.ts";

/** The experts who are awake, in the order of some value of theirs. It allocates only when it must grow. */
export class Ordering {
  experts = new Int32Array(0);
  count = 0;

  reset({ experts, awake }: Row): void {
    if (this.experts.length < experts) this.experts = new Int32Array(experts);
    this.count = 0;
    for (let i = 0; i < experts; i++) if (awake[i] > 0) this.experts[this.count++] = i;
  }

  /** Sorts by `values[expert * stride + offset]`. A Shell sort is quick on the order that the previous level left. */
  sort(values: Float64Array, stride: number, offset: number): void {
    const { experts, count } = this;
    let gap = 1;
    while (gap * 64 < count) gap = 3 * gap + 1;
    for (; gap >= 1; gap = ((gap - 1) / 3) | 0) {
      for (let i = gap; i < count; i++) {
        const expert = experts[i];
        const value = values[expert * stride + offset];
        let at = i;
        for (; at >= gap && values[experts[at - gap] * stride + offset] > value; at -= gap)
          experts[at] = experts[at - gap];
        experts[at] = expert;
      }
    }
  }

  /** The end of the run of equal values that begins at `start`. Equals are treated alike, whatever their names. */
  endOfTie(start: number, values: Float64Array, stride: number, offset: number): number {
    const { experts, count } = this;
    const value = values[experts[start] * stride + offset];
    let end = start + 1;
    while (end < count && values[experts[end] * stride + offset] === value) end++;
    return end;
  }
}

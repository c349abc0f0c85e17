import type { Timeline } from "../../engine/timeline.ts";
import { compareMoments, type Moment } from "./entries.ts";

/** In order, each once. */
export function distinct(moments: readonly Moment[]): Moment[] {
  return moments.toSorted(compareMoments).filter((one, i, all) => i === 0 || compareMoments(all[i - 1], one) < 0);
}

/** Moves a timeline over a series' rows without forecasts, which count towards blocks and delays as in a backtest. */
export class GapWalk {
  private next = 0;

  constructor(
    readonly timeline: Timeline,
    private readonly gaps: readonly Moment[],
    private readonly block: number,
  ) {}

  get rest(): Moment[] {
    return this.gaps.slice(this.next);
  }

  /** Passes the gaps before a row, and returns their number. A gap that the row has filled is dropped. */
  upTo(row: Moment): number {
    const { gaps, next: from } = this;
    while (this.next < gaps.length && compareMoments(gaps[this.next], row) < 0) {
      const { time, cutoff } = gaps[this.next++];
      this.timeline.advance(time, cutoff, this.block);
    }
    const passed = this.next - from;
    if (this.next < gaps.length && compareMoments(gaps[this.next], row) === 0) this.next++;
    return passed;
  }
}

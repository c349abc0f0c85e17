import { lowerMiddle, select } from "../base/select.ts";
import { Scratch } from "../base/vectors.ts";
import { awakeValues } from "../learners/plain.ts";
import type { Round } from "./round.ts";

/** Nothing is judged until the series has had this many outcomes. */
const LEAST_OUTCOMES = 3;
/** A forecast is absurd beyond this many times the largest size so far. A real spike of ten times the usual passes. */
const LARGEST_FACTOR = 20;
/** A forecast of exactly 0 is absurd if nothing so far was below this share of its row's median. */
const SMALLEST_SHARE = 0.1;

const scratch = new Scratch();

/** Finds the point forecasts that nobody can have meant, from a series' past and from their own row. */
export class Screen {
  outcomes = 0;
  /** The range of the outcomes and of the rows' medians so far. */
  lowest = Infinity;
  highest = -Infinity;

  observe(outcome: number): void {
    this.outcomes++;
    this.widen(outcome);
  }

  /** Counts a row's absurd forecasts as absent, and reports each. The median itself always stays. */
  apply(round: Round, row: number, report: (round: Round, row: number, expert: number, value: number) => void): void {
    const { experts, forecasts, awake } = round;
    const { lowest, highest } = this;
    const first = row * experts;
    if (this.isUsual(round, first)) return;

    const values = scratch.take(experts);
    const count = awakeValues(round, row, 0, values);
    const upper = select(values, count, count >> 1);
    const lower = lowerMiddle(values, count);
    const size = Math.max(Math.abs(lower), Math.abs(upper));
    const isKnown = this.outcomes >= LEAST_OUTCOMES;
    const zeroIsAbsurd = isKnown && size > 0 && Math.max(lowest, -highest) >= SMALLEST_SHARE * size;
    // Of two middle values, either may be the absurd one.
    const [nearer, further] = Math.abs(lower) < Math.abs(upper) ? [lower, upper] : [upper, lower];
    const middle = zeroIsAbsurd && nearer === 0 ? further : nearer;
    this.widen(middle);
    if (!isKnown) return;
    const limit = LARGEST_FACTOR * Math.max(-this.lowest, this.highest) || Infinity;
    for (let cell = first; cell < first + experts; cell++) {
      const value = forecasts[cell];
      if (awake[cell] === 0 || !(value === 0 ? zeroIsAbsurd : Math.abs(value) > limit)) continue;
      forecasts[cell] = 0;
      awake[cell] = 0;
      report(round, row, cell - first, value);
    }
  }

  /** Whether nothing in a row can be absurd, and its median lies within the range so far. This spares finding the median. */
  private isUsual({ experts, forecasts, awake }: Round, first: number): boolean {
    const { lowest, highest } = this;
    const limit = LARGEST_FACTOR * Math.max(-lowest, highest);
    let present = 0;
    let below = 0;
    let above = 0;
    for (let cell = first; cell < first + experts; cell++) {
      if (awake[cell] === 0) continue;
      present++;
      const value = forecasts[cell];
      if (value >= lowest && value <= highest) continue;
      if (value === 0 || Math.abs(value) > limit) return false;
      if (value < lowest) below++;
      else above++;
    }
    return 2 * Math.max(below, above) < present;
  }

  private widen(value: number): void {
    if (value < this.lowest) this.lowest = value;
    if (value > this.highest) this.highest = value;
  }
}

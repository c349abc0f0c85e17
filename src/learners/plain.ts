import { lowerMiddle, select } from "../base/select.ts";
import { copy, Scratch } from "../base/vectors.ts";
import type { Batch, Learner, RoundView } from "./learner.ts";

/** A way to combine a row that learns nothing. It serves as a baseline, or as a method. */
export interface Aggregator {
  /** Writes the row's forecast to its place in `into`, which is indexed like the round's mean. */
  combine(round: RoundView, row: number, into: Float64Array): void;
  /** Writes the weights behind it, by the round's experts. Where they differ between levels, it gives their mean. */
  weigh(round: RoundView, row: number, weights: Float64Array): void;
}

const scratch = new Scratch();

export const average: Aggregator = {
  combine({ mean, width }, row, into) {
    copy(mean, row * width, into, row * width, width);
  },
  weigh({ experts, awake }, row, weights) {
    let present = 0;
    for (let i = 0; i < experts; i++) present += Math.ceil(awake[row * experts + i]);
    for (let i = 0; i < experts; i++) weights[i] = Math.ceil(awake[row * experts + i]) / present;
  },
};

/** Copies what those awake said at place k of a row, and returns their count. */
export function awakeValues(round: RoundView, row: number, k: number, into: Float64Array): number {
  const { experts, width, forecasts, awake } = round;
  let count = 0;
  for (let cell = row * experts, end = cell + experts; cell < end; cell++) {
    if (awake[cell] > 0) into[count++] = forecasts[cell * width + k];
  }
  return count;
}

export const median: Aggregator = {
  combine(round, row, into) {
    copy(round.medians(), row * round.width, into, row * round.width, round.width);
  },
  weigh(round, row, weights) {
    const { experts, forecasts, awake } = round;
    const { width } = round.target(row);
    const values = scratch.take(experts);
    weights.fill(0, 0, experts);
    for (let k = 0; k < width; k++) {
      const count = awakeValues(round, row, k, values);
      // Each middle value carries half of its level, split between the experts who said it.
      for (const value of [select(values, count, count >> 1), lowerMiddle(values, count)]) {
        const said = (i: number): boolean =>
          awake[row * experts + i] > 0 && forecasts[(row * experts + i) * round.width + k] === value;
        let equal = 0;
        for (let i = 0; i < experts; i++) if (said(i)) equal++;
        for (let i = 0; i < experts; i++) if (said(i)) weights[i] += 1 / (2 * equal * width);
      }
    }
  },
};

/** Given weights, by a series' experts. Where all who have any are absent, the others share equally. */
export function fixedWeights(shares: Float64Array): Aggregator {
  function weigh({ experts, awake }: RoundView, row: number, weights: Float64Array): void {
    let mass = 0;
    let present = 0;
    for (let i = 0; i < experts; i++) {
      mass += awake[row * experts + i] * shares[i];
      present += awake[row * experts + i];
    }
    for (let i = 0; i < experts; i++)
      weights[i] = awake[row * experts + i] * (mass > 0 ? shares[i] / mass : 1 / present);
  }
  return {
    weigh,
    combine(round, row, into) {
      const { experts, width, forecasts } = round;
      const weights = scratch.take(experts);
      weigh(round, row, weights);
      for (let k = 0; k < width; k++) {
        let total = 0;
        for (let i = 0; i < experts; i++) total += weights[i] * forecasts[(row * experts + i) * width + k];
        into[row * width + k] = total;
      }
    },
  };
}

/** An aggregator as a learner. */
export class PlainLearner implements Learner {
  readonly state = {};
  readonly memoWidth = 0;

  constructor(private readonly aggregator: Aggregator) {}

  enrol(): void {
    // Each round says who its experts are.
  }

  learn(): void {
    // There is nothing to learn.
  }

  propose({ length, rounds, rows }: Batch): void {
    for (let j = 0; j < length; j++) this.aggregator.combine(rounds[j], rows[j], rounds[j].proposal);
  }

  explain(round: RoundView, row: number, weights: Float64Array): number {
    this.aggregator.weigh(round, row, weights);
    return 0;
  }
}

import { normalise, Scratch } from "../../base/vectors.ts";
import type { Forecaster, Row } from "../forecaster.ts";
import { Ordering } from "./ordering.ts";
import type { Records } from "./records.ts";

/** One way to pool a row of forecasts. */
export type Pool = Pick<Forecaster, "propose" | "explain">;

const [whole, kept] = [new Scratch(), new Scratch()];
const ordering = new Ordering();

/** The mean of the experts, weighted by their records. */
export class WeightedPool implements Pool {
  constructor(
    private readonly records: Records,
    private readonly sharpness: number,
  ) {}

  propose(row: Row, into: Float64Array): void {
    const weights = whole.take(row.experts);
    this.explain(row, weights);
    for (let k = 0; k < row.width; k++) into[k] = meanAt(row, k, weights);
  }

  explain(row: Row, weights: Float64Array): number {
    this.records.weigh(row, this.sharpness, weights);
    return 0;
  }
}

/** At each level, the mean of the middle half of another pool's weight: safe from a wild expert with a good record. */
export class TrimmedPool implements Pool {
  constructor(private readonly pool: WeightedPool) {}

  propose(row: Row, into: Float64Array): void {
    const weights = this.begin(row);
    for (let k = 0; k < row.width; k++) into[k] = meanAt(row, k, middleHalf(row, k, weights));
  }

  explain(row: Row, into: Float64Array): number {
    const weights = this.begin(row);
    into.fill(0, 0, row.experts);
    for (let k = 0; k < row.width; k++) {
      const middle = middleHalf(row, k, weights);
      for (let i = 0; i < row.experts; i++) into[i] += middle[i] / row.width;
    }
    return 0;
  }

  private begin(row: Row): Float64Array {
    const weights = whole.take(row.experts);
    this.pool.explain(row, weights);
    ordering.reset(row);
    kept.take(row.experts).fill(0, 0, row.experts);
    return weights;
  }
}

function meanAt({ experts, width, forecasts }: Row, k: number, weights: Float64Array): number {
  let total = 0;
  for (let i = 0; i < experts; i++) total += weights[i] * forecasts[i * width + k];
  return total;
}

/** The weights left once a quarter is cut from each end of level k, scaled to sum to 1. */
function middleHalf({ experts: size, width, forecasts }: Row, k: number, weights: Float64Array): Float64Array {
  ordering.sort(forecasts, width, k);
  const { experts, count } = ordering;
  const middle = kept.take(size);
  let below = 0;
  for (let start = 0; start < count; ) {
    const end = ordering.endOfTie(start, forecasts, width, k);
    let mass = 0;
    for (let at = start; at < end; at++) mass += weights[experts[at]];
    const inside = Math.min(below + mass, 0.75) - Math.max(below, 0.25);
    const factor = inside > 0 ? (2 * inside) / mass : 0;
    for (; start < end; start++) middle[experts[start]] = factor * weights[experts[start]];
    below += mass;
  }
  return middle;
}

/** Another pool as a distribution: medians and trimmed means of probabilities need not sum to 1. */
export class NormalisedPool implements Pool {
  constructor(private readonly pool: Pool) {}

  propose(row: Row, into: Float64Array): void {
    this.pool.propose(row, into);
    normalise(into, 0, row.width);
  }

  explain(row: Row, weights: Float64Array): number {
    return this.pool.explain(row, weights);
  }
}

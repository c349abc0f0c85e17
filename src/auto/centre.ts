import type { RoundView } from "../learners/learner.ts";
import { within } from "./limits.ts";

/** A distance between forecasts is usual up to this many standard deviations of our error. */
const MOST_DISTANCE = 6;
/** And the experts' standard deviation up to this many. */
const MOST_SPREAD = 15;

/**
 * The centre of a row of points: their weighted mean, winsorised at one standard deviation against an expert who is
 * off just this once. One object serves row after row.
 */
export class Centre {
  value = 0.5;
  /** The experts' weighted variance. It is 0 where they all agree. */
  spread = 0.5;
  /** How many are awake. */
  awake = 0;
  /** The largest usual distance. */
  limit = 0.5;
  /** Beyond the usual, about the distance of an expert who stands alone. It is 0 if as many stand on the other side. */
  spike = 0.5;
  private mean = 0.5;
  private mass = 0.5;
  private near = 0.5;
  private usual = 0.5;

  /** `deviation` is that of the series' errors. Before it has any, the experts' own serves. */
  find({ experts, forecasts, awake }: RoundView, row: number, weights: Float64Array, deviation: number): void {
    const first = row * experts;
    // Measured from one expert, the mean of equal values is exact.
    let origin = first;
    while (awake[origin] === 0) origin++;
    const base = forecasts[origin];
    let count = 0;
    let mass = 0;
    let total = 0;
    for (let i = 0; i < experts; i++) {
      const weight = awake[first + i] * weights[i];
      if (weight > 0) count++;
      mass += weight;
      total += weight * (forecasts[first + i] - base);
    }
    const mean = base + total / mass;
    let squares = 0;
    for (let i = 0; i < experts; i++) {
      const distance = forecasts[first + i] - mean;
      squares += awake[first + i] * weights[i] * distance * distance;
    }
    const spread = squares / mass;
    const near = Math.sqrt(spread);
    const unit = deviation || near;
    let pull = 0;
    for (let i = 0; i < experts; i++) pull += awake[first + i] * weights[i] * within(forecasts[first + i] - mean, near);
    // Experts who differ by far more than our errors may have seen a spike, and then winsorising could lose it.
    const usual = near > MOST_SPREAD * unit ? (MOST_SPREAD * unit) / near : 1;
    this.value = mean + (usual * pull) / mass;
    this.spike = ((usual - 1) * pull * count) / mass;
    this.near = near;
    this.usual = usual;
    this.spread = spread;
    this.awake = count;
    this.limit = MOST_DISTANCE * unit;
    this.mean = mean;
    this.mass = mass;
  }

  /** Writes each expert's share in the centre that was just found. */
  share({ experts, forecasts, awake }: RoundView, row: number, weights: Float64Array, shares: Float64Array): void {
    const { mean, mass, near, usual } = this;
    let rest = 1;
    for (let i = 0, at = row * experts; i < experts; i++, at++) {
      const distance = Math.abs(forecasts[at] - mean);
      const counted = distance > near ? 1 - usual * (1 - near / distance) : 1;
      shares[i] = counted;
      rest -= (awake[at] * weights[i] * counted) / mass;
    }
    for (let i = 0; i < experts; i++) shares[i] = (awake[row * experts + i] * weights[i] * (shares[i] + rest)) / mass;
  }
}

import type { Target } from "../losses/loss.ts";

/** Tukey's lambda distribution with these values is close to the standard normal, and finite at the levels 0 and 1. */
const LAMBDA = 0.14;
const SCALE = 4.91;

/** What a normal distribution says about a row's quantile levels. Rows seldom differ in them, so the last are kept. */
export class Levels {
  width = 0;
  values = new Float64Array(0);
  /** The place of the level nearest to 0.5. */
  middle = 0;
  /** Each level's standard score less the middle level's, and the density there. */
  scores = new Float64Array(0);
  densities = new Float64Array(0);
  totalDensity = 0;

  read({ width, levels }: Target): void {
    let same = width === this.width;
    for (let k = 0; same && k < width; k++) same = levels[k] === this.values[k];
    if (same) return;
    const values = levels.slice(0, width);
    const score = (p: number) => SCALE * (p ** LAMBDA - (1 - p) ** LAMBDA);
    const middle = values.reduce((best, p, k) => (Math.abs(p - 0.5) < Math.abs(values[best] - 0.5) ? k : best), 0);
    this.width = width;
    this.values = values;
    this.middle = middle;
    this.scores = values.map((p) => score(p) - score(values[middle]));
    this.densities = values.map((p) => 1 / (SCALE * LAMBDA * (p ** (LAMBDA - 1) + (1 - p) ** (LAMBDA - 1))));
    this.totalDensity = this.densities.reduce((total, density) => total + density, 0);
  }

  /** The standard deviation that the outer quantiles imply, of the forecast that starts at `forecast[at]`. */
  deviation(forecast: Float64Array, at: number): number {
    const last = this.width - 1;
    return last > 0 ? Math.max(0, forecast[at + last] - forecast[at]) / (this.scores[last] - this.scores[0]) : 0;
  }
}

import { normalise, Scratch } from "../base/vectors.ts";
import type { RoundView } from "../learners/learner.ts";

/** An expert keeps half its weight at this many widths from the median forecast. */
const REACH = 4;
/** And again at this share of the experts' mean distance from their average, if they are many. */
const NEAR = 0.5;
/** No distance takes all of a weight, so that a row is never left with none. */
const LEAST_SHARE = 1e-200;

const averages = new Scratch();
const distances = new Scratch();

/** Writes the weighted mean at each of a row's first `width` levels, from `into[at]` on. The weights sum to 1. */
export function averageQuantiles(
  round: RoundView,
  row: number,
  width: number,
  weights: Float64Array,
  into: Float64Array,
  at: number,
): void {
  const { experts, forecasts } = round;
  // Measured from one expert, the mean of equal values is exact.
  let heaviest = 0;
  for (let i = 1; i < experts; i++) if (weights[i] > weights[heaviest]) heaviest = i;
  const origin = (row * experts + heaviest) * round.width;
  for (let k = 0; k < width; k++) into[at + k] = 0;
  for (let i = 0; i < experts; i++) {
    const weight = weights[i];
    if (weight === 0) continue;
    const from = (row * experts + i) * round.width;
    for (let k = 0; k < width; k++) into[at + k] += weight * (forecasts[from + k] - forecasts[origin + k]);
  }
  for (let k = 0; k < width; k++) into[at + k] += forecasts[origin + k];
}

/**
 * Writes a row's weights, which sum to 1: each expert's skill, cut twice for standing apart. The first cut shuts out
 * wild experts, by their distance from the median forecast in units of its width plus its latest `miss`. The second is
 * a step of a robust mean, which favours the experts who are near the weighted average of those left.
 */
export function weighQuantiles(
  round: RoundView,
  row: number,
  width: number,
  skill: Float64Array,
  miss: number,
  weights: Float64Array,
): void {
  const { experts, forecasts, awake } = round;
  const medians = round.medians();
  const low = medians[row * round.width];
  const high = medians[row * round.width + width - 1];
  const distance = distances.take(experts);
  let nearest = Infinity;
  let count = 0;
  for (let i = 0, at = row * experts; i < experts; i++, at++) {
    const from = at * round.width;
    distance[i] = Math.max(Math.abs(forecasts[from] - low), Math.abs(forecasts[from + width - 1] - high));
    if (awake[at] === 0) continue;
    count++;
    if (distance[i] < nearest) nearest = distance[i];
  }
  const reach = REACH * (Math.max(high - low, nearest) + miss);
  for (let i = 0; i < experts; i++) {
    const far = distance[i] > 0 ? distance[i] / reach : 0;
    weights[i] = awake[row * experts + i] * skill[i] * Math.max(LEAST_SHARE, 1 / (1 + far * far * far * far));
  }
  normalise(weights, 0, experts);
  // Of two experts neither stands apart, and among a few it means little.
  if (count <= 2) return;

  const average = averages.take(width);
  averageQuantiles(round, row, width, weights, average, 0);
  let usual = 0;
  for (let i = 0; i < experts; i++) {
    const from = (row * experts + i) * round.width;
    let total = 0;
    if (weights[i] > 0) for (let k = 0; k < width; k++) total += Math.abs(forecasts[from + k] - average[k]);
    distance[i] = total;
    usual += weights[i] * total;
  }
  if (usual === 0) return;
  const near = (NEAR * usual * count) / (count - 2);
  for (let i = 0; i < experts; i++) weights[i] /= 1 + (distance[i] / near) ** 2;
  normalise(weights, 0, experts);
}

/** Whether all who are awake in a row give the same quantiles. */
export function allAgree(round: RoundView, row: number, width: number): boolean {
  const { experts, forecasts, awake } = round;
  const medians = round.medians();
  for (let at = row * experts; at < (row + 1) * experts; at++) {
    if (awake[at] === 0) continue;
    for (let k = 0; k < width; k++)
      if (forecasts[at * round.width + k] !== medians[row * round.width + k]) return false;
  }
  return true;
}

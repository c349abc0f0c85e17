import { interpolate } from "../../losses/curve.ts";
import { quantileLoss } from "../../losses/quantile.ts";
import type { Row } from "../forecaster.ts";
import { Dial } from "./dial.ts";
import type { Correction } from "./panel.ts";

/** One standard error of evidence changes the logarithm of the width by this much. */
const WIDENING_STEP = 0.2;
/** It moves the forecast by this share of its spread. Leads and lags often reverse, so this is the warier step. */
const SHIFT_STEP = 0.1;

/** Widens or narrows quantiles about their middle, and shifts them. Both are in units of their own spread. */
export class Recalibration implements Correction {
  readonly state = { widening: new Dial(), shift: new Dial(), negativeSeen: 0 };

  constructor(private readonly range: readonly [number, number] | undefined) {}

  apply(row: Row, forecast: Float64Array): void {
    const { state, range } = this;
    const middle = middleOf(row, forecast);
    const factor = Math.exp(WIDENING_STEP * state.widening.turns);
    const centre = middle + SHIFT_STEP * state.shift.turns * spreadOf(row, forecast, middle);
    // Counts and sales are never negative, and nobody should have to say so.
    const low = range?.[0] ?? (state.negativeSeen === 0 && forecast[0] >= 0 ? 0 : -Infinity);
    const high = range?.[1] ?? Infinity;
    for (let k = 0; k < row.width; k++) {
      forecast[k] = Math.min(high, Math.max(low, centre + factor * (forecast[k] - middle)));
    }
  }

  learn(row: Row, pooled: Float64Array): void {
    const { width, proposal, outcome, clock } = row;
    const { state } = this;
    if (outcome[0] < 0) state.negativeSeen = 1;
    const middle = middleOf(row, pooled);
    const spread = spreadOf(row, pooled, middle);
    // Quantiles that differ by rounding alone have no width to learn from.
    if (!(spread > 1e-12 * Math.abs(middle))) return;
    let widening = 0;
    let shift = 0;
    for (let k = 0; k < width; k++) {
      // An exact hit, which is common at 0, pulls neither way.
      const slope = outcome[0] === proposal[k] ? 0 : quantileLoss.slope(proposal, k, row);
      widening += (slope * (pooled[k] - middle)) / spread;
      shift += slope;
    }
    state.widening.learn(widening, clock);
    state.shift.learn(shift, clock);
  }
}

/** The quantile at 0.5, read between its neighbours if need be, or the nearest one. */
function middleOf({ width, levels }: Row, forecast: Float64Array): number {
  let k = 0;
  while (k < width - 1 && levels[k] < 0.5) k++;
  if (k === 0 || levels[k] <= 0.5) return forecast[k];
  return interpolate(0.5, levels[k - 1], levels[k], forecast[k - 1], forecast[k]);
}

/** The mean distance from the middle, in which the tails count as little as they do in the loss. */
function spreadOf({ width, levels }: Row, forecast: Float64Array, middle: number): number {
  let total = 0;
  let mass = 0;
  for (let k = 0; k < width; k++) {
    const weight = Math.min(levels[k], 1 - levels[k]);
    total += weight * Math.abs(forecast[k] - middle);
    mass += weight;
  }
  return total / mass;
}

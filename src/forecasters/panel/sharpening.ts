import { normalise } from "../../base/vectors.ts";
import type { Loss } from "../../losses/loss.ts";
import type { Row } from "../forecaster.ts";
import { Dial } from "./dial.ts";
import type { Correction } from "./panel.ts";

/** One standard error of evidence changes the logarithm of the power by this much. */
const STEP = 0.1;
/** The share of the plain mean that is always kept, so that nothing which an expert thinks possible is ruled out. */
const HEDGE = 0.02;

/** Raises probabilities to a learned power: a mean of forecasts is often too timid, and sometimes too sure. */
export class Sharpening implements Correction {
  readonly state = new Dial();

  constructor(private readonly loss: Loss) {}

  apply({ width, mean }: Row, forecast: Float64Array): void {
    const power = Math.exp(STEP * this.state.turns);
    let largest = 0;
    for (let k = 0; k < width; k++) largest = Math.max(largest, forecast[k]);
    for (let k = 0; k < width; k++) forecast[k] = (forecast[k] / largest) ** power;
    normalise(forecast, 0, width);
    for (let k = 0; k < width; k++) forecast[k] = (1 - HEDGE) * forecast[k] + HEDGE * mean[k];
  }

  learn(row: Row, pooled: Float64Array): void {
    const { width, proposal } = row;
    // A higher power moves probability to the categories whose logarithm is above the mean one.
    let meanLog = 0;
    for (let k = 0; k < width; k++) if (pooled[k] > 0) meanLog += proposal[k] * Math.log(pooled[k]);
    let slope = 0;
    for (let k = 0; k < width; k++) {
      if (pooled[k] > 0) slope += this.loss.slope(proposal, k, row) * proposal[k] * (Math.log(pooled[k]) - meanLog);
    }
    this.state.learn(slope, row.clock);
  }
}

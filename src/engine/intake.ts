import { quote, SafehedgeError } from "../base/errors.ts";
import { normalise, sortStretch } from "../base/vectors.ts";
import type { Loss } from "../losses/loss.ts";
import type { Shape } from "../losses/shape.ts";
import { type Chunk, widthOf } from "./chunk.ts";
import { LARGEST_VALUE } from "./options.ts";
import type { Lineup } from "./roster.ts";
import type { Round } from "./round.ts";
import type { Plan } from "./settings.ts";

/** Published probabilities are rounded, so their sum may miss 1 by this much. */
export const SUM_TOLERANCE = 0.05;

export function placeOf(chunk: Chunk, row: number): string {
  return chunk.place?.(row) ?? `Row ${row + 1}`;
}

/** Whether an expert is active in a row and gave a whole forecast. */
export function speaks(chunk: Chunk, row: number, column: number): boolean {
  const cell = row * chunk.experts.length + column;
  const width = widthOf(chunk);
  for (let k = 0; k < width; k++) if (Number.isNaN(chunk.forecasts[cell * width + k])) return false;
  return chunk.activity === undefined || chunk.activity[cell] !== 0;
}

export function hasForecast(chunk: Chunk, row: number): boolean {
  for (let column = 0; column < chunk.experts.length; column++) if (speaks(chunk, row, column)) return true;
  return false;
}

/** The boundary where values are checked, and rows of input become rounds. */
export class Intake {
  private readonly shape: Shape;
  private readonly loss: Loss;
  private readonly low: number;
  private readonly high: number;
  private readonly remedy: string;
  private readonly takesPoints: boolean;
  /** Values have narrower bounds than the limit on their size. */
  private readonly bounded: boolean;

  constructor({ context: { shape, loss, range } }: Plan) {
    this.shape = shape;
    this.loss = loss;
    const probabilities = shape === "event" || shape === "category";
    this.takesPoints = shape === "point" || shape === "event";
    this.bounded = probabilities || range !== undefined;
    this.low = probabilities ? 0 : Math.max(range?.[0] ?? -Infinity, -LARGEST_VALUE);
    this.high = probabilities ? 1 : Math.min(range?.[1] ?? Infinity, LARGEST_VALUE);
    if (probabilities) this.remedy = "is not a probability. Give a number from 0 to 1";
    else if (range) this.remedy = `is outside the range ${this.low} to ${this.high}. Widen --range, or correct it`;
    else this.remedy = `is beyond the limit of ±${LARGEST_VALUE}. Correct it, or leave it empty`;
  }

  /** Why an outcome cannot be scored, if it cannot. */
  objectionTo(outcome: number, width: number): string | undefined {
    if (this.shape === "category") {
      const listed = Number.isInteger(outcome) && outcome >= 0 && outcome < width;
      return listed
        ? undefined
        : `the outcome ${outcome} is not one of the ${width} categories. Give its index, from 0`;
    }
    const inRange = outcome >= this.low && outcome <= this.high;
    return this.loss.refuses?.(outcome) ?? (inRange ? undefined : `the outcome ${outcome} ${this.remedy}`);
  }

  /** Whether a single outcome is known and can be scored. */
  isUsual(outcome: number): boolean {
    return outcome >= this.low && outcome <= this.high && this.loss.refuses?.(outcome) === undefined;
  }

  /** The row's outcome, checked; NaN if it is not known. */
  outcome(chunk: Chunk, row: number): number {
    const outcome = chunk.actual[row];
    const objection = Number.isNaN(outcome) ? undefined : this.objectionTo(outcome, widthOf(chunk));
    if (objection !== undefined) throw new SafehedgeError("input", `${placeOf(chunk, row)}: ${objection}.`);
    return outcome;
  }

  /** Refuses exactly what `gather` would, before anything has changed. */
  check(chunk: Chunk, row: number): void {
    for (let column = 0; column < chunk.experts.length; column++) {
      if (speaks(chunk, row, column)) this.checkExpert(chunk, row, column);
    }
  }

  /** Refuses now whatever a replay of the chunk would refuse later. */
  checkChunk(chunk: Chunk): void {
    for (let row = 0; row < chunk.length; row++) {
      this.outcome(chunk, row);
      this.check(chunk, row);
    }
  }

  /** Copies a row into the round, each expert from its column, and takes the mean. */
  gather(chunk: Chunk, row: number, lineup: Lineup, round: Round): void {
    if (round.allAwake === true && lineup.complete === true && this.gatherAll(chunk, row, lineup.columns, round))
      return;
    this.gatherChecking(chunk, row, lineup.columns, round);
  }

  /** Usually everyone speaks, as in the round before, and one test of the whole row shows every value to be in bounds. */
  private gatherAll(chunk: Chunk, row: number, columns: Int32Array, round: Round): boolean {
    if (this.bounded === true) return false;
    const { length } = columns;
    const { forecasts } = round;
    const source = chunk.forecasts;
    const start = row * length;
    let total = 0;
    let size = 0;
    const odd = length & 1;
    if (odd === 1) {
      forecasts[0] = source[start + columns[0]];
      total += forecasts[0];
      size = Math.abs(total);
    }
    // Two at a time, since each pass through a loop checks its arrays anew.
    for (let i = odd; i < length; i += 2) {
      const one = source[start + columns[i]];
      const other = source[start + columns[i + 1]];
      forecasts[i] = one;
      forecasts[i + 1] = other;
      total = total + one + other;
      size += Math.abs(one) + Math.abs(other);
    }
    round.mean[0] = total / length;
    return size <= LARGEST_VALUE;
  }

  private gatherChecking(chunk: Chunk, row: number, columns: Int32Array, round: Round): void {
    if (!this.takesPoints || chunk.activity !== undefined) {
      this.gatherVectors(chunk, row, columns, round);
      return;
    }
    const { forecasts, awake } = round;
    const { low, high } = this;
    const source = chunk.forecasts;
    const start = row * chunk.experts.length;
    let total = 0;
    let present = columns.length;
    for (let i = 0; i < columns.length; i++) {
      const column = columns[i];
      const value = column < 0 ? Number.NaN : source[start + column];
      if (value >= low && value <= high) {
        forecasts[i] = value;
        awake[i] = 1;
        total += value;
      } else {
        if (!Number.isNaN(value)) this.checkExpert(chunk, row, column);
        forecasts[i] = 0;
        awake[i] = 0;
        present--;
      }
    }
    round.present = present;
    round.allAwake = present === columns.length;
    round.mean[0] = total / present;
  }

  /** Makes a forecast valid for its shape: quantiles sorted and around their anchor, probabilities and weights a distribution. */
  tidy(forecast: Float64Array, { width, levels }: Round, anchor: number): void {
    if (this.shape === "quantile") {
      sortStretch(forecast, 0, width);
      for (let k = 0; k < width; k++) {
        if (levels[k] < 0.5 ? forecast[k] > anchor : levels[k] > 0.5 && forecast[k] < anchor) forecast[k] = anchor;
      }
    } else if (this.shape !== "point") {
      for (let k = 0; k < width; k++) forecast[k] = Math.min(1, Math.max(0, forecast[k]));
      if (this.shape !== "event") normalise(forecast, 0, width);
    }
  }

  private gatherVectors(chunk: Chunk, row: number, columns: Int32Array, round: Round): void {
    const { forecasts, awake, mean, width } = round;
    let present = 0;
    round.allAwake = false;
    mean.fill(0, 0, width);
    for (let i = 0, at = 0; i < columns.length; i++, at += width) {
      if (columns[i] < 0 || !speaks(chunk, row, columns[i])) {
        awake[i] = 0;
        forecasts.fill(0, at, at + width);
        continue;
      }
      this.checkExpert(chunk, row, columns[i]);
      const cell = row * chunk.experts.length + columns[i];
      for (let k = 0; k < width; k++) forecasts[at + k] = chunk.forecasts[cell * width + k];
      if (this.shape === "category") normalise(forecasts, at, width);
      else sortStretch(forecasts, at, width);
      for (let k = 0; k < width; k++) mean[k] += forecasts[at + k];
      awake[i] = chunk.activity?.[cell] ?? 1;
      present++;
    }
    for (let k = 0; k < width; k++) mean[k] /= present;
    round.present = present;
  }

  private checkExpert(chunk: Chunk, row: number, column: number): void {
    const cell = row * chunk.experts.length + column;
    const width = widthOf(chunk);
    let total = 0;
    for (let k = 0; k < width; k++) {
      const value = chunk.forecasts[cell * width + k];
      if (!(value >= this.low && value <= this.high)) refuse(chunk, row, column, `${value} ${this.remedy}`);
      total += value;
    }
    if (this.shape === "category" && Math.abs(total - 1) > SUM_TOLERANCE) {
      refuse(chunk, row, column, `the probabilities sum to ${total}, not 1. Give one for every category`);
    }
    const activity = chunk.activity?.[cell] ?? 1;
    if (!(activity >= 0 && activity <= 1)) refuse(chunk, row, column, `the activity ${activity} must be from 0 to 1`);
  }
}

function refuse(chunk: Chunk, row: number, column: number, cause: string): never {
  throw new SafehedgeError("input", `${placeOf(chunk, row)}, expert ${quote(chunk.experts[column])}: ${cause}.`);
}

import { type Problem, quote, SafehedgeError } from "../base/errors.ts";
import { normalise, sortStretch } from "../base/vectors.ts";
import type { Loss } from "../losses/loss.ts";
import { type Chunk, placeOf, type Shape, speaks, widthOf } from "./chunk.ts";
import { LARGEST_VALUE, SUM_TOLERANCE } from "./options.ts";
import type { Round } from "./round.ts";
import type { Plan } from "./settings.ts";

/** The boundary where values are checked, and rows of input are copied into rounds. */
export class RowValidator {
  private readonly shape: Shape;
  private readonly loss: Loss;
  private readonly low: number;
  private readonly high: number;
  /** What is wrong with a value beyond those bounds. */
  private readonly outOfBounds: Problem;

  constructor({ context: { shape, loss, range } }: Plan) {
    this.shape = shape;
    this.loss = loss;
    const probabilities = shape === "event" || shape === "category";
    this.low = probabilities ? 0 : Math.max(range?.[0] ?? -Infinity, -LARGEST_VALUE);
    this.high = probabilities ? 1 : Math.min(range?.[1] ?? Infinity, LARGEST_VALUE);
    if (probabilities) this.outOfBounds = { cause: "is not a probability. Give a number from 0 to 1" };
    else if (!range)
      this.outOfBounds = { cause: `is beyond the limit of ±${LARGEST_VALUE}. Correct it, or leave it empty` };
    else {
      this.outOfBounds = {
        cause: `is outside the range ${this.low} to ${this.high}`,
        remedies: [{ advice: "Correct it, or widen the range", choose: { option: "range" } }],
      };
    }
  }

  /** Why an outcome cannot be scored, if it cannot. NaN is an outcome that is not known. */
  objectionTo(outcome: number, width: number): Problem | undefined {
    if (Number.isNaN(outcome)) return undefined;
    if (this.shape === "category") {
      if (Number.isInteger(outcome) && outcome >= 0 && outcome < width) return undefined;
      return { cause: `the outcome ${outcome} is not one of the ${width} categories. Give its index, from 0` };
    }
    const inBounds = outcome >= this.low && outcome <= this.high;
    return this.loss.refuses?.(outcome) ?? (inBounds ? undefined : this.beyond(`the outcome ${outcome}`));
  }

  checkOutcome(chunk: Chunk, row: number): void {
    const objection = this.objectionTo(chunk.actual[row], widthOf(chunk));
    if (objection !== undefined) throw new SafehedgeError("input", { place: placeOf(chunk, row), ...objection });
  }

  /** Refuses now whatever forecasting the chunk would refuse later. */
  checkChunk(chunk: Chunk): void {
    for (let row = 0; row < chunk.length; row++) {
      this.checkOutcome(chunk, row);
      for (let column = 0; column < chunk.experts.length; column++) {
        if (speaks(chunk, row, column)) this.checkExpert(chunk, row, column);
      }
    }
  }

  /** Copies a chunk's row into a round's, each expert from its column or, for -1, as absent. */
  copyRow(chunk: Chunk, from: number, columns: Int32Array, round: Round, row: number): void {
    const { forecasts, awake, experts, width: stride } = round;
    const { forecasts: source, activity } = chunk;
    const { low, high } = this;
    const width = widthOf(chunk);
    const start = from * chunk.experts.length;
    for (let i = 0, cell = row * experts; i < experts; i++, cell++) {
      const column = columns[i];
      let valid = column >= 0;
      for (let k = 0; k < width && valid; k++) {
        const value = source[(start + column) * width + k];
        forecasts[cell * stride + k] = value;
        valid = value >= low && value <= high;
      }
      awake[cell] = 1;
      if (valid && activity === undefined && width === 1) continue;
      const present = column >= 0 && speaks(chunk, from, column);
      forecasts.fill(0, cell * stride + (present ? width : 0), (cell + 1) * stride);
      awake[cell] = present ? (activity?.[start + column] ?? 1) : 0;
      if (!present) continue;
      this.checkExpert(chunk, from, column);
      if (this.shape === "category") normalise(forecasts, cell * stride, width);
      else sortStretch(forecasts, cell * stride, width);
    }
  }

  /** Makes a row's forecast valid: quantiles sorted and around their anchor, probabilities and weights a distribution. */
  tidy(forecast: Float64Array, round: Round, row: number, anchor: number): void {
    const { width, levels } = round.target(row);
    const at = row * round.width;
    if (this.shape === "quantile") {
      sortStretch(forecast, at, width);
      for (let k = 0; k < width; k++) {
        const value = forecast[at + k];
        if (levels[k] < 0.5 ? value > anchor : levels[k] > 0.5 && value < anchor) forecast[at + k] = anchor;
      }
    } else {
      for (let k = at; k < at + width; k++) forecast[k] = Math.min(1, Math.max(0, forecast[k]));
      if (this.shape !== "event") normalise(forecast, at, width);
    }
  }

  private checkExpert(chunk: Chunk, row: number, column: number): void {
    const cell = row * chunk.experts.length + column;
    const width = widthOf(chunk);
    let total = 0;
    for (let k = 0; k < width; k++) {
      const value = chunk.forecasts[cell * width + k];
      if (!(value >= this.low && value <= this.high)) refuse(chunk, row, column, this.beyond(`${value}`));
      total += value;
    }
    if (this.shape === "category" && Math.abs(total - 1) > SUM_TOLERANCE) {
      refuse(chunk, row, column, { cause: `the probabilities sum to ${total}, not 1. Give one for every category` });
    }
    const activity = chunk.activity?.[cell] ?? 1;
    if (!(activity >= 0 && activity <= 1)) {
      refuse(chunk, row, column, { cause: `the activity ${activity} must be from 0 to 1` });
    }
  }

  private beyond(value: string): Problem {
    return { ...this.outOfBounds, cause: `${value} ${this.outOfBounds.cause}` };
  }
}

function refuse(chunk: Chunk, row: number, column: number, problem: Problem): never {
  const expert = chunk.experts[column];
  throw new SafehedgeError("input", {
    place: `${placeOf(chunk, row)}, expert ${quote(expert)}`,
    column: expert,
    ...problem,
  });
}

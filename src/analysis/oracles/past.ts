import { copy, EMPTY, extended } from "../../base/vectors.ts";
import type { Round } from "../../engine/round.ts";
import type { Loss, Target } from "../../losses/loss.ts";

/** One scored row. Where an expert was absent, the average of those present stands in for it. */
export interface PastRound extends Target {
  readonly baseline: Float64Array;
  /** Indexed `expert * width + k`. */
  readonly forecasts: Float64Array;
}

/** The scored rows of a series, packed into one vector so that millions of them fit. */
export class Past {
  experts: readonly string[] = [];
  length = 0;
  /** Numbers in all rounds' forecasts by one expert. */
  cells = 0;
  private packed = EMPTY;
  private end = 0;
  private readonly levels: Float64Array[] = [];

  add(round: Round, row: number): void {
    const { mean, baseline, forecasts, awake, experts, width: stride } = round;
    const { width, levels, outcome } = round.target(row);
    const size = 3 + (2 + experts) * width;
    if (this.end + size > this.packed.length) this.packed = extended(this.packed, 2 * (this.end + size));
    const { packed } = this;
    packed[this.end++] = width;
    packed[this.end++] = experts;
    packed[this.end++] = outcome[0];
    this.end = copy(baseline, row * stride, packed, this.end, width);
    this.end = copy(mean, row * stride, packed, this.end, width);
    for (let cell = row * experts; cell < (row + 1) * experts; cell++) {
      for (let k = 0; k < width; k++)
        packed[this.end++] = awake[cell] * forecasts[cell * stride + k] + (1 - awake[cell]) * mean[row * stride + k];
    }
    this.levels.push(levels);
    this.experts = round.owner.roster.names;
    this.length++;
    this.cells += width;
  }

  /** Visits the rounds in order. The round that it passes is reused. */
  forEach(visit: (round: PastRound, index: number) => void): void {
    const { packed } = this;
    const experts = this.experts.length;
    const round = { width: 0, levels: EMPTY, baseline: EMPTY, forecasts: EMPTY, outcome: new Float64Array(1) };
    for (let index = 0, at = 0; index < this.length; index++) {
      const width = packed[at++];
      const joined = packed[at++];
      if (width !== round.width) {
        Object.assign(round, {
          width,
          baseline: new Float64Array(width),
          forecasts: new Float64Array(experts * width),
        });
      }
      round.levels = this.levels[index];
      round.outcome[0] = packed[at++];
      for (let k = 0; k < width; k++) round.baseline[k] = packed[at++];
      const mean = at;
      at += width;
      for (let cell = 0; cell < joined * width; cell++) round.forecasts[cell] = packed[at++];
      for (let cell = joined * width; cell < experts * width; cell++)
        round.forecasts[cell] = packed[mean + (cell % width)];
      visit(round, index);
    }
  }

  /** Each expert's total loss. */
  losses(loss: Loss): Float64Array {
    const totals = new Float64Array(this.experts.length);
    this.forEach((round) => {
      for (let i = 0; i < totals.length; i++) totals[i] += loss.value(round.forecasts, i * round.width, round);
    });
    return totals;
  }
}

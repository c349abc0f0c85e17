import { EMPTY, extended } from "../base/vectors.ts";
import type { TrackRecord } from "../learners/learner.ts";
import type { Loss } from "../losses/loss.ts";
import type { Totals } from "../net/totals.ts";
import type { Round } from "./round.ts";

/** Per expert: the rows scored, its loss, and the baseline's loss on those same rows. */
export const CARD_WIDTH = 3;

/** How often outcomes fell inside a central interval: ours, and the baseline's. */
export interface IntervalHits {
  readonly nominal: number;
  rows: number;
  combined: number;
  baseline: number;
}

/** How each expert, and the plain ways to combine them, did in one series. */
export class Scorecard {
  experts = EMPTY;
  /** The sums below cover this many rows: all that were scored, unless the account is older than they are. */
  rows = 0;
  loss = 0;
  averageLoss = 0;
  medianLoss = 0;
  /** For points: the outcome less the baseline. */
  baselineError = 0;
  /** For quantiles: weighted interval scores, which are twice the mean pinball loss over a row's levels. */
  intervalScore = 0;
  baselineIntervalScore = 0;
  intervals: IntervalHits[] | undefined = undefined;

  resize(experts: number): void {
    this.experts = extended(this.experts, experts * CARD_WIDTH);
  }

  add(round: Round, row: number, loss: Loss, ours: number, baseline: number): void {
    const { experts, width, forecasts, awake } = round;
    const medians = round.medians();
    const target = round.target(row);
    const sums = this.experts;
    for (let cell = row * experts, at = 0; at < experts * CARD_WIDTH; cell++, at += CARD_WIDTH) {
      if (awake[cell] === 0) continue;
      sums[at]++;
      sums[at + 1] += loss.value(forecasts, cell * width, target);
      sums[at + 2] += baseline;
    }
    this.rows++;
    this.loss += ours;
    this.averageLoss += loss.value(round.mean, row * width, target);
    this.medianLoss += loss.value(medians, row * width, target);
    if (round.levels !== undefined) this.addQuantiles(round, row, ours, baseline);
    else if (width === 1) this.baselineError += round.actual[row] - round.baseline[row];
  }

  /** What a new learner starts from. */
  recordOf(rounds: number, { rows: scored, baselineLoss }: Totals): TrackRecord {
    const { experts } = this;
    const byExpert = (value: (at: number) => number): Float64Array =>
      Float64Array.from({ length: experts.length / CARD_WIDTH }, (_, i) => value(i * CARD_WIDTH));
    return {
      rounds,
      scored,
      meanLoss: baselineLoss / scored || 0,
      bias: this.baselineError / this.rows || 0,
      rows: byExpert((at) => experts[at]),
      relativeLoss: byExpert((at) => (experts[at + 2] > 0 ? experts[at + 1] / experts[at + 2] : 1)),
    };
  }

  private addQuantiles(round: Round, row: number, ours: number, baseline: number): void {
    const { levels, width } = round.target(row);
    const outcome = round.actual[row];
    const at = row * round.width;
    this.intervalScore += (2 * ours) / width;
    this.baselineIntervalScore += (2 * baseline) / width;
    this.intervals ??= [];
    for (let low = 0, high = width - 1; low < high; ) {
      const skew = levels[low] + levels[high] - 1;
      if (Math.abs(skew) < 1e-9) {
        const hits = hitsAt(this.intervals, Math.round(1e9 * (levels[high] - levels[low])) / 1e9);
        hits.rows++;
        if (round.issued[at + low] <= outcome && outcome <= round.issued[at + high]) hits.combined++;
        if (round.baseline[at + low] <= outcome && outcome <= round.baseline[at + high]) hits.baseline++;
      }
      if (skew < 1e-9) low++;
      else high--;
    }
  }
}

/** The entry for an interval, which is added if need be. */
export function hitsAt(intervals: IntervalHits[], nominal: number): IntervalHits {
  for (const hits of intervals) if (hits.nominal === nominal) return hits;
  intervals.push({ nominal, rows: 0, combined: 0, baseline: 0 });
  return intervals[intervals.length - 1];
}

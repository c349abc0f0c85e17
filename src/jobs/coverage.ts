import type { Watcher } from "../engine/engine.ts";
import type { Round } from "../engine/round.ts";
import type { Track } from "../engine/track.ts";
import { quantileLoss } from "../losses/quantile.ts";
import type { QuantileScores } from "./summary.ts";

/** Sums behind the quantile scores. */
export interface QuantileTotals {
  /** By series: rounds, our weighted interval score and the baseline's. Kept apart, they add up alike on any threads. */
  readonly scores: Map<string, number[]>;
  /** By nominal coverage: rounds, our hits and the baseline's. */
  readonly intervals: Map<number, number[]>;
}

function tally<K>(totals: Map<K, number[]>, key: K, rounds: number, ours: number, baseline: number): void {
  const sums = totals.get(key);
  if (!sums) totals.set(key, [rounds, ours, baseline]);
  else {
    sums[0] += rounds;
    sums[1] += ours;
    sums[2] += baseline;
  }
}

/** Adds the totals of other series to the first. */
export function addCoverage(totals: QuantileTotals, more: QuantileTotals): QuantileTotals {
  for (const [series, sums] of more.scores) totals.scores.set(series, sums);
  for (const [nominal, [rounds, ours, baseline]] of more.intervals)
    tally(totals.intervals, nominal, rounds, ours, baseline);
  return totals;
}

/** Counts how often outcomes fall inside each central interval whose two levels are present. */
export class CoverageWatcher implements Watcher {
  readonly totals: QuantileTotals = { scores: new Map(), intervals: new Map() };

  scored({ name }: Track, round: Round): void {
    const { totals } = this;
    const { levels, width, issued, baseline } = round;
    const outcome = round.outcome[0];
    const score = (forecast: Float64Array): number => (2 * quantileLoss.value(forecast, 0, round)) / width;
    tally(totals.scores, name, 1, score(issued), score(baseline));
    for (let low = 0, high = width - 1; low < high; ) {
      const skew = levels[low] + levels[high] - 1;
      if (Math.abs(skew) < 1e-9) {
        const nominal = Math.round(1e9 * (levels[high] - levels[low])) / 1e9;
        const hit = (forecast: Float64Array): number => Number(forecast[low] <= outcome && outcome <= forecast[high]);
        tally(totals.intervals, nominal, 1, hit(issued), hit(baseline));
      }
      if (skew < 1e-9) low++;
      else high--;
    }
  }
}

export function quantileScores({ scores, intervals }: QuantileTotals): QuantileScores | undefined {
  if (scores.size === 0) return undefined;
  const bySeries = [...scores.keys()].sort().map((series) => scores.get(series) as number[]);
  const [rounds, wis, baselineWis] = [0, 1, 2].map((field) => bySeries.reduce((sum, sums) => sum + sums[field], 0));
  const coverage = [...intervals]
    .map(([nominal, [count, ours, baseline]]) => ({ nominal, combined: ours / count, baseline: baseline / count }))
    .sort((a, b) => a.nominal - b.nominal);
  return { wis: wis / rounds, baselineWis: baselineWis / rounds, coverage };
}

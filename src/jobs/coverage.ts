import type { Watcher } from "../engine/engine.ts";
import type { Round } from "../engine/round.ts";
import type { Track } from "../engine/track.ts";
import { quantileLoss } from "../losses/quantile.ts";
import type { QuantileScores } from "./summary.ts";

/** Sums behind the quantile scores. */
export interface QuantileTotals {
  rounds: number;
  wis: number;
  baselineWis: number;
  /** By nominal coverage: rounds, our hits and the baseline's. */
  readonly intervals: Map<number, [number, number, number]>;
}

/** Counts how often outcomes fall inside each central interval whose two levels are present. */
export class CoverageWatcher implements Watcher {
  readonly totals: QuantileTotals = { rounds: 0, wis: 0, baselineWis: 0, intervals: new Map() };

  scored(_track: Track, round: Round): void {
    const { totals } = this;
    const { levels, width, issued, baseline } = round;
    const outcome = round.outcome[0];
    totals.rounds++;
    totals.wis += (2 * quantileLoss.value(issued, 0, round)) / width;
    totals.baselineWis += (2 * quantileLoss.value(baseline, 0, round)) / width;
    for (let low = 0, high = width - 1; low < high; ) {
      const skew = levels[low] + levels[high] - 1;
      if (Math.abs(skew) < 1e-9) {
        const nominal = Math.round(1e9 * (levels[high] - levels[low])) / 1e9;
        const counts = totals.intervals.get(nominal) ?? [0, 0, 0];
        counts[0]++;
        if (issued[low] <= outcome && outcome <= issued[high]) counts[1]++;
        if (baseline[low] <= outcome && outcome <= baseline[high]) counts[2]++;
        totals.intervals.set(nominal, counts);
      }
      if (skew < 1e-9) low++;
      else high--;
    }
  }
}

export function quantileScores({ rounds, wis, baselineWis, intervals }: QuantileTotals): QuantileScores | undefined {
  if (rounds === 0) return undefined;
  const coverage = [...intervals]
    .map(([nominal, [count, ours, baseline]]) => ({ nominal, combined: ours / count, baseline: baseline / count }))
    .sort((a, b) => a.nominal - b.nominal);
  return { wis: wis / rounds, baselineWis: baselineWis / rounds, coverage };
}

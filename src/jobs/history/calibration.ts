import type { Round } from "../../engine/round.ts";

const BINS = 10;

/** Forecasts of about the same probability: their mean, and how often the event then happened. */
export interface Bin {
  readonly said: number;
  readonly happened: number;
  readonly rounds: number;
}

export interface Calibration {
  readonly combined: readonly Bin[];
  readonly baseline: readonly Bin[];
}

function tally(bins: Float64Array, probability: number, outcome: number): void {
  const at = 3 * Math.min(BINS - 1, Math.floor(BINS * probability));
  bins[at] += probability;
  bins[at + 1] += outcome;
  bins[at + 2]++;
}

function binsOf(totals: Float64Array): Bin[] {
  return Array.from({ length: BINS }, (_, bin) => totals.subarray(3 * bin))
    .map(([said, happened, rounds]) => ({ said: said / rounds, happened: happened / rounds, rounds }))
    .filter(({ rounds }) => rounds > 0);
}

/** Checks probabilities of an event against how often it happened. Square loss takes them as points, so the numbers decide. */
export class CalibrationTally {
  private readonly combined = new Float64Array(3 * BINS);
  private readonly baseline = new Float64Array(3 * BINS);
  private fits = true;

  add({ issued, baseline, actual }: Round, row: number): void {
    this.fits &&=
      (actual[row] === 0 || actual[row] === 1) &&
      Math.min(issued[row], baseline[row]) >= 0 &&
      Math.max(issued[row], baseline[row]) <= 1;
    if (!this.fits) return;
    tally(this.combined, issued[row], actual[row]);
    tally(this.baseline, baseline[row], actual[row]);
  }

  /** Nothing, unless every outcome was 0 or 1 and every forecast a probability. */
  result(): Calibration | undefined {
    const combined = binsOf(this.combined);
    return this.fits && combined.length > 0 ? { combined, baseline: binsOf(this.baseline) } : undefined;
  }
}

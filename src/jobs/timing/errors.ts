// What a baseline's errors say about when the forecasts were made. Rows that were forecast at once miss the same news, so
// their errors are alike and grow. Where the next forecast starts, they jump.
import { median } from "../../base/select.ts";
import type { Period } from "../../engine/options.ts";

/** By series, then by row in time order. NaN where a row was not scored. */
export type BySeries = readonly Float64Array[];

/** Rows that seem to have been forecast at once. A block of N rows starts `phase` rows into each series. */
export interface Cycle {
  readonly block: number | Period;
  readonly phase: number;
  /** Otherwise it is only the best guess. */
  readonly isClear: boolean;
}

/** In mean absolute errors. One wild row then hides nothing. */
const LARGEST_ERROR = 4;
/** A correlation counts from this size, and from this many standard errors. */
const LEAST_CORRELATION = 0.15;
const STANDARD_ERRORS = 2.5;
/** Two weeks of hours, or a year of days. */
const LONGEST_CYCLE = 366;
/** The log likelihood ratio that makes a cycle clear, beyond its price. */
const CLEAR_EVIDENCE = 2;
/** Of a cycle that does not start with the series. One that does needs half as many. */
const LEAST_REPEATS = 8;
const NORMAL_QUARTILE = 0.6745;

/** Of the values that are not NaN. */
export function meanOf(all: BySeries): number {
  let [total, count] = [0, 0];
  for (const values of all) {
    for (const value of values) {
      if (Number.isNaN(value)) continue;
      total += value;
      count++;
    }
  }
  return total / count;
}

/** Each series' errors in units of their mean size, so that series count alike. */
export function standardised(errors: BySeries): BySeries {
  return errors.map((own) => {
    const size = meanOf([own.map(Math.abs)]);
    return own.map((error) => Math.max(-LARGEST_ERROR, Math.min(LARGEST_ERROR, error / size)));
  });
}

export function lessOwnBias(errors: BySeries): BySeries {
  return errors.map((own) => {
    const bias = meanOf([own]);
    return own.map((error) => error - bias);
  });
}

/** Up to how many rows apart errors are correlated, beyond a bias that all series share. */
export function memoryOf(errors: BySeries, most: number): number {
  const bias = meanOf(errors);
  const centred = errors.map((own) => own.map((error) => error - bias));
  const products = (lag: number): BySeries => centred.map((own) => own.subarray(lag).map((error, i) => error * own[i]));
  const variance = meanOf(products(0));
  const count = centred.reduce((total, own) => total + own.filter(Number.isFinite).length, 0);
  const least = Math.max(LEAST_CORRELATION, STANDARD_ERRORS / Math.sqrt(count));
  let lag = 0;
  while (lag < most && meanOf(products(lag + 1)) > least * variance) lag++;
  return lag;
}

/** The size of errors in the last third of each series, over that in the first. */
export function growthOf(errors: BySeries): number {
  const sizes = errors.map((own) => own.map(Math.abs));
  const third = ({ length }: Float64Array): number => Math.ceil(length / 3);
  return (
    meanOf(sizes.map((own) => own.subarray(-third(own)))) / meanOf(sizes.map((own) => own.subarray(0, third(own))))
  );
}

/** Each change of error from the row before, scored by its rank so that the scores are exponential with mean 1. */
function jumpsOf(errors: BySeries): BySeries {
  const jumps = errors.map((own) => own.map((error, i) => Math.abs(error - own[i - 1])));
  const sorted = Float64Array.from(jumps.flatMap((own) => [...own.filter(Number.isFinite)])).sort();
  // Equal jumps all get the lowest of their ranks.
  const ranks = new Map<number, number>();
  for (let rank = sorted.length - 1; rank >= 0; rank--) ranks.set(sorted[rank], rank);
  return jumps.map((own) => own.map((jump) => -Math.log(1 - ((ranks.get(jump) ?? Number.NaN) + 0.5) / sorted.length)));
}

/** The log likelihood ratio that `count` exponential scores with this total have a mean above 1. */
function evidenceOf(total: number, count: number): number {
  return total > count ? total - count - count * Math.log(total / count) : 0;
}

/** Series that jump together are less evidence than their number. This is by what factor, from each row's total score. */
function dispersionOf(totals: Float64Array, counts: Float64Array): number {
  const scores = totals.map((total, row) => (total - counts[row]) / Math.sqrt(counts[row])).filter(Number.isFinite);
  if (scores.length === 0) return 1;
  const centre = median(scores, scores.length);
  const distances = scores.map((score) => Math.abs(score - centre));
  return Math.max(1, (median(distances, distances.length) / NORMAL_QUARTILE) ** 2);
}

/** The correlation of errors with those of the row before, over some rows, and its standard error. */
function correlationAt(errors: BySeries, isTaken: (series: number, row: number) => boolean): [number, number] {
  const bias = meanOf(errors);
  let [product, now, before, count] = [0, 0, 0, 0];
  errors.forEach((own, series) => {
    for (let row = 1; row < own.length; row++) {
      const [one, other] = [own[row] - bias, own[row - 1] - bias];
      if (Number.isNaN(one + other) || !isTaken(series, row)) continue;
      product += one * other;
      now += one * one;
      before += other * other;
      count++;
    }
  });
  return [product / Math.sqrt(now * before), 1 / Math.sqrt(count)];
}

/** The cycle at whose starts errors jump most clearly, if any. `calendar` numbers each row's day, week or month. */
export function cycleOf(errors: BySeries, calendar: ReadonlyMap<Period, BySeries>): Cycle | undefined {
  const jumps = jumpsOf(errors);
  const longest = Math.max(...jumps.map(({ length }) => length));
  const [totals, counts] = [new Float64Array(longest), new Float64Array(longest)];
  for (const own of jumps) {
    own.forEach((jump, row) => {
      if (Number.isNaN(jump)) return;
      totals[row] += jump;
      counts[row]++;
    });
  }
  const dispersion = dispersionOf(totals, counts);
  const [usual] = correlationAt(errors, () => true);
  let best: Cycle | undefined;
  let most = 0;
  const consider = (
    block: Cycle["block"],
    phase: number,
    evidence: number,
    starts: (s: number, row: number) => boolean,
  ) => {
    if (evidence <= most) return;
    // Errors also jump at a busy hour, but there they stay correlated.
    const [correlation, standardError] = correlationAt(errors, starts);
    if (correlation > usual / 2 + standardError) return;
    [best, most] = [{ block, phase, isClear: evidence >= CLEAR_EVIDENCE }, evidence];
  };
  for (const [period, numbers] of calendar) {
    const starts = (s: number, row: number): boolean => numbers[s][row] !== numbers[s][row - 1];
    const scores = jumps.flatMap((own, s) => [...own.filter((jump, row) => jump >= 0 && starts(s, row))]);
    const total = scores.reduce((sum, jump) => sum + jump, 0);
    consider(period, 0, evidenceOf(total, scores.length) / dispersion - 1, starts);
  }
  const days = calendar.get("day")?.[0];
  const rowsInDay = days?.filter((day) => day === days[days.length >> 1]).length;
  for (let block = 2; block < Math.min(longest, LONGEST_CYCLE + 1); block++) {
    // Few repeats could be a few shocks that all series shared, unless they fill the series exactly.
    if (longest % block > 0 && LEAST_REPEATS * block > 2 * longest) continue;
    // Within days, any other length that starts at some hour is an echo of that hour.
    const mayShift = LEAST_REPEATS * block <= longest && (rowsInDay === undefined || block === rowsInDay);
    for (let phase = 0; phase < (mayShift ? block : 1); phase++) {
      let total = 0;
      let count = 0;
      for (let row = phase; row < longest; row += block) {
        total += totals[row];
        count += counts[row];
      }
      // Each pays for being one of many. Few cycles both start and end with the series.
      const price = phase > 0 ? 2 + 2 * Math.log(block) : longest % block > 0 ? 2 + Math.log(block) : 1.25;
      consider(block, phase, evidenceOf(total, count) / dispersion - price, (_, row) => row % block === phase);
    }
  }
  return best;
}

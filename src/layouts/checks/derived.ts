import { quote } from "../../base/errors.ts";
import { roundingOf, SINGLE_PRECISION } from "../rounding.ts";
import { byStretch, type Sample, type SampledExpert } from "./row-sample.ts";

// Columns that were computed from the outcome. They match a formula to the last digit, which no forecast does however
// good it is. Evidence is counted in bits, as the digits that matched and could not have been guessed.

const ENOUGH_BITS = 12;
const MOST_BITS_IN_A_ROW = 5;
/** Errors stand beside their forecasts, or in a block of columns after them. */
const NEIGHBOURS = 32;
const FIRST_ROWS = 6;

const TRANSFORMS: readonly [string, (actual: number) => number][] = [
  ["the outcome, shifted or scaled", (y) => y],
  ["the outcome's logarithm", Math.log],
  ["the outcome's logarithm", Math.log1p],
  ["the outcome's square root", Math.sqrt],
];

/** Measures of error, whatever their sign. */
const ERRORS: readonly ((actual: number, forecast: number) => number)[] = [
  (y, f) => y - f,
  (y, f) => (y - f) ** 2,
  ...[1, 100].flatMap((whole) => [
    (y: number, f: number) => (whole * (y - f)) / y,
    (y: number, f: number) => (whole * (y - f)) / f,
    (y: number, f: number) => (2 * whole * (y - f)) / (Math.abs(y) + Math.abs(f)),
    (y: number, f: number) => (whole * f) / y,
    (y: number, f: number) => whole * (1 - Math.abs((y - f) / y)),
  ]),
];

function bitsOf(size: number, rounding: number): number {
  return Math.min(MOST_BITS_IN_A_ROW, Math.log2(1 + size / (2 * rounding)));
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export class DerivedColumns {
  private readonly outcomeRounding: number;
  private readonly roundings: Map<SampledExpert, number>;

  /** Among many columns, chance matches more. */
  private readonly enough: number;

  constructor(private readonly sample: Sample) {
    this.enough = ENOUGH_BITS + 2 * Math.max(0, Math.log2(sample.experts.length / 8));
    this.outcomeRounding = roundingOf(sample.actual);
    this.roundings = new Map(sample.experts.map((expert) => [expert, roundingOf(expert.values)]));
  }

  /** What the expert at this place in the sample really is, if it was computed from the outcome. */
  explain(index: number): string | undefined {
    const { experts, actual } = this.sample;
    const expert = experts[index];
    const rows = expert.rows.filter((row) => !Number.isNaN(actual[row]));
    if (this.isCopy(expert, rows)) return "a copy of the outcome";
    // Each series may have a scale of its own.
    const groupings = [byStretch(this.sample, rows), [rows]];
    const [what] = TRANSFORMS.find(([, of]) => groupings.some((groups) => this.follows(expert, groups, of))) ?? [];
    if (what) return what;
    const neighbours = experts.slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS);
    const forecast = neighbours.find((other) => other !== expert && this.isErrorOf(expert, other, rows));
    if (!forecast) return undefined;
    const isOtherWayRound = this.isErrorOf(forecast, expert, rows) && !this.isLikelierError(expert, forecast, rows);
    return isOtherWayRound ? undefined : `the error of ${quote(forecast.name)}`;
  }

  private rounding(expert: SampledExpert): number {
    return this.roundings.get(expert) as number;
  }

  /** The bits of the outcome of `rows[i]` that neither the last outcome nor a straight line foretells. */
  private surprise(rows: readonly number[], i: number, rounding = 0): number {
    if (i === 0) return 0;
    const { actual } = this.sample;
    const step = actual[rows[i]] - actual[rows[i - 1]];
    const bend = i === 1 ? step : step - (actual[rows[i - 1]] - actual[rows[i - 2]]);
    const noise = Math.max(rounding, this.outcomeRounding, SINGLE_PRECISION * Math.abs(actual[rows[i]]), 1e-12);
    return bitsOf(Math.min(Math.abs(step), Math.abs(bend)), noise);
  }

  private isCopy(expert: SampledExpert, rows: readonly number[]): boolean {
    const { actual } = this.sample;
    const rounding = this.rounding(expert);
    let [matched, missed, changes] = [0, 0, 0];
    for (let i = 1; i < rows.length && 2 * missed < rows.length; i++) {
      const [value, outcome] = [expert.values[rows[i]], actual[rows[i]]];
      const bits = this.surprise(rows, i, rounding);
      if (bits > 0.01) changes++;
      if (Math.abs(value - outcome) <= rounding + SINGLE_PRECISION * Math.abs(outcome)) matched += bits;
      else missed += bits;
    }
    // A few cells of a copy may have been corrected. But events and small counts can be forecast right nearly always.
    return matched >= this.enough && (missed === 0 ? matched >= changes : matched >= Math.max(3 * changes, 9 * missed));
  }

  private follows(expert: SampledExpert, groups: readonly number[][], transform: (actual: number) => number): boolean {
    const allowed = groups.length / 10;
    let [bits, misses] = [0, 0];
    for (const rows of groups) {
      // Nearly every column fails on its first few rows.
      const failsEarly = rows.length > FIRST_ROWS && this.misfit(expert, rows.slice(0, FIRST_ROWS), transform) > 2;
      const misfit = failsEarly ? Infinity : rows.length > 2 ? this.misfit(expert, rows, transform) : Number.NaN;
      const fits = Number.isNaN(misfit) ? undefined : misfit <= 1;
      if (fits === false && ++misses > allowed) return false;
      // Any two points lie on a line.
      for (let i = 2; fits && i < rows.length; i++) bits += this.surprise(rows, i);
      if (fits === false) bits -= MOST_BITS_IN_A_ROW * rows.length;
    }
    return bits >= this.enough;
  }

  /** What a line through the transformed outcomes leaves, over what rounding would. Equal outcomes cannot tell, and give NaN. */
  private misfit(expert: SampledExpert, rows: readonly number[], transform: (actual: number) => number): number {
    const { actual } = this.sample;
    if (rows.every((row) => actual[row] === actual[rows[0]])) return Number.NaN;
    const [xs, ys] = [rows.map((row) => transform(actual[row])), rows.map((row) => expert.values[row])];
    const [xMean, yMean] = [mean(xs), mean(ys)];
    const slope = mean(xs.map((x, i) => (x - xMean) * (ys[i] - yMean))) / mean(xs.map((x) => (x - xMean) ** 2));
    const rest = Math.sqrt(mean(xs.map((x, i) => (ys[i] - yMean - slope * (x - xMean)) ** 2)));
    const spread = Math.sqrt(mean(ys.map((y) => (y - yMean) ** 2)));
    if (!(spread > SINGLE_PRECISION * Math.abs(yMean) && rest < spread)) return Infinity;
    // It may come from outcomes with more digits. On the outcome's own scale, that could not be told from a fine forecast.
    const unseen = Math.abs(slope * mean(rows.map((row, i) => transform(actual[row] + this.outcomeRounding) - xs[i])));
    const rounding = this.rounding(expert) + (Math.abs(unseen / this.outcomeRounding - 1) > 0.1 ? unseen : 0);
    // Rounding errors have a root mean square of 0.58 times their bound.
    return rest / Math.max(SINGLE_PRECISION * spread, 0.75 * Math.min(rounding, spread / 20));
  }

  private isErrorOf(error: SampledExpert, forecast: SampledExpert, rows: readonly number[]): boolean {
    const { actual } = this.sample;
    // Whole numbers are taken as exact.
    const [dy, df] = [this.outcomeRounding % 0.5, this.rounding(forecast) % 0.5];
    return ERRORS.some((measure) => {
      const sizes = new Set<number>();
      let [bits, matches, misses, before] = [0, 0, 0, Number.NaN];
      for (const row of rows) {
        const [y, f, size] = [actual[row], forecast.values[row], Math.abs(error.values[row])];
        const expected = measure(y, f);
        // Beside an outcome or forecast of 0, the error is just the other one.
        if (y === 0 || f === 0 || !Number.isFinite(expected)) continue;
        const slack = this.rounding(error) + Math.abs(measure(y + dy, f - df) - expected) + SINGLE_PRECISION * size;
        if (Math.abs(size - Math.abs(expected)) > slack) {
          if (++misses > 1 + matches / 10) return false;
        } else {
          matches++;
          // Near the outcome, where forecasts are, only its changes tell.
          const telling = Math.abs(error.values[row] - y) > Math.abs(y) / 2 ? size : Math.abs(size - before);
          bits += bitsOf(telling, slack) || 0;
          before = size;
          sizes.add(size);
        }
      }
      // A second forecast that mirrors a regular outcome matches too, so the outcomes must also hold surprises.
      const surprises = rows.reduce((sum, _, i) => sum + this.surprise(rows, i), 0);
      const isClear = matches >= Math.max(4, 9 * misses) && sizes.size > 1 && bits >= this.enough;
      return isClear && 2 * surprises >= ENOUGH_BITS;
    });
  }

  /** A forecast and its error sum to the outcome, so each is the other's error. The smaller is, or else the later. */
  private isLikelierError(one: SampledExpert, other: SampledExpert, rows: readonly number[]): boolean {
    const { actual, experts } = this.sample;
    const both = rows.filter((row) => !Number.isNaN(other.values[row]));
    const level = ({ values }: Pick<SampledExpert, "values">): number => Math.abs(mean(both.map((row) => values[row])));
    const hasLevel = 2 * level({ values: actual }) > mean(both.map((row) => Math.abs(actual[row])));
    return hasLevel ? level(one) < level(other) : experts.indexOf(one) > experts.indexOf(other);
  }
}

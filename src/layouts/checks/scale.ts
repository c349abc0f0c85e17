import { median, select } from "../../base/select.ts";
import { figure } from "../../base/text.ts";
import { isCounting, isPatterned } from "../detect/patterns.ts";
import { EXPERT_LIKE, plainName } from "../names.ts";
import { byStretch, type Sample, type SampledExpert } from "./row-sample.ts";

// Columns that measure something else than the outcome: they lie on another scale, or run as codes do.

/** Fewer rows say little about a range or a pattern. */
const TELLING_ROWS = 8;
/** How many times beyond the usual outcomes another scale lies. */
const FACTORS = {
  usual: 3,
  /** For a column that moves with the outcome one for one, as a biased model does. */
  shifted: 8,
  /** For a column with few values. */
  few: 15,
  /** For a column that is hardly worse than the best, as in an ensemble whose members share a bias. */
  alike: 50,
};
/** The share of a column's values that must lie there. A model with some absurd cells has fewer. */
const MOSTLY = 0.75;

/** The first and last deciles of outcomes. */
type Range = readonly [low: number, high: number];

function typical(values: readonly number[]): number {
  const known = Float64Array.from(values.filter((value) => !Number.isNaN(value)));
  return known.length > 0 ? median(known, known.length) : Number.NaN;
}

function rangeOf(values: readonly number[]): Range {
  const sorted = Float64Array.from(values);
  const tenth = Math.floor(values.length / 10);
  return [select(sorted, sorted.length, tenth), select(sorted, sorted.length, sorted.length - 1 - tenth)];
}

/** Where outcomes reach 0 or change sign, no forecast is too small. Where they stay at 0, they set no scale. */
function isBeyond(value: number, [low, high]: Range, factor: number): boolean {
  const largest = Math.max(-low, high);
  if (largest > 0 && Math.abs(value) > factor * largest) return true;
  const smallest = Math.max(low, -high, 0);
  const hasOtherSign = value * low < 0 && factor === FACTORS.usual;
  return smallest > 0 && (Math.abs(value) < smallest / factor || hasOtherSign);
}

export class Scales {
  /** The outcomes or, where there are none at all, what most experts say. */
  private readonly targets: number[];
  /** By stretch. */
  private readonly ranges: Range[] = [];
  private leastError: number | undefined;

  constructor(private readonly sample: Sample) {
    const { actual, experts, stretch } = sample;
    const byVote = experts.length > 2 && actual.every(Number.isNaN);
    this.targets = Array.from(actual, (y, row) => (byVote ? typical(experts.map(({ values }) => values[row])) : y));
    const known = (rows: readonly number[]): number[] =>
      rows.map((row) => this.targets[row]).filter((target) => !Number.isNaN(target));
    const all = [...actual.keys()];
    const everywhere = rangeOf(known(all));
    for (const rows of byStretch(sample, all))
      this.ranges[stretch[rows[0]]] = known(rows).length < TELLING_ROWS ? everywhere : rangeOf(known(rows));
  }

  /** Why a column seems to measure something else, if it does. */
  explain(expert: SampledExpert): string | undefined {
    const { rows, values } = expert;
    const hasMany = rows.length >= Math.max(TELLING_ROWS, values.length / 2);
    // Measurements fill their column. One that is mostly empty is a forecaster who seldom takes part, however wild.
    if (2 * rows.length < values.length && !Number.isNaN(this.errorOf(expert))) return undefined;
    const kind = (): keyof typeof FACTORS =>
      !this.isWorse(expert, 2) ? "alike" : !hasMany ? "few" : this.isShifted(expert) ? "shifted" : "usual";
    if (this.liesBeyond(expert, FACTORS.usual) && this.liesBeyond(expert, FACTORS[kind()])) {
      const [its, theirs] = [values, this.targets].map((all) => figure(typical(rows.map((row) => all[row]))));
      return `is on another scale: it is typically ${its}${theirs === "-" ? "" : `, where ${theirs} is expected`}`;
    }
    return hasMany && this.runsAsCodes(expert) ? "runs like row numbers, ids or parts of the calendar" : undefined;
  }

  private errorOf({ rows, values }: SampledExpert): number {
    return typical(rows.map((row) => Math.abs(values[row] - this.targets[row])));
  }

  /** Whether its typical error is more than so many times the least. One that has no outcomes to miss is. */
  private isWorse(expert: SampledExpert, times: number): boolean {
    this.leastError ??= Math.min(...this.sample.experts.map((one) => this.errorOf(one)).filter(Number.isFinite));
    return !(this.errorOf(expert) <= times * this.leastError);
  }

  private isShifted({ rows, values }: SampledExpert): boolean {
    const spread = (numbers: number[]): number => {
      const middle = typical(numbers);
      return typical(numbers.map((number) => Math.abs(number - middle)));
    };
    return (
      spread(rows.map((row) => values[row] - this.targets[row])) < 0.7 * spread(rows.map((row) => this.targets[row]))
    );
  }

  /** Zeros are on every scale. */
  private liesBeyond({ rows, values }: SampledExpert, factor: number): boolean {
    let [beyond, within] = [0, 0];
    for (let i = 0; i < rows.length && within <= (1 - MOSTLY) * rows.length; i++) {
      const value = values[rows[i]];
      if (isBeyond(value, this.ranges[this.sample.stretch[rows[i]]], factor)) beyond += Number(value !== 0);
      else within += Number(value !== 0);
    }
    return beyond >= Math.max(3, MOSTLY * (beyond + within));
  }

  private runsAsCodes(expert: SampledExpert): boolean {
    const { name, rows, values } = expert;
    if (!rows.every((row) => Number.isInteger(values[row])) || EXPERT_LIKE.test(plainName(name))) return false;
    const numbers = rows.map((row) => values[row]);
    const [error, distinct] = [this.errorOf(expert), new Set(numbers).size];
    if (Number.isNaN(error) || !this.isWorse(expert, 5)) return false;
    if (4 * distinct <= numbers.length && numbers.every((year) => year > 1950 && year < 2050 && year !== 2000))
      return true;
    const isFar = error > typical(this.targets.map(Math.abs)) / 2;
    return isFar && distinct > 1 && (isPatterned(numbers) || (isCounting(numbers) && !isCounting(this.targets)));
  }
}

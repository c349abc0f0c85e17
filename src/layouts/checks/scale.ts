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
  /** Where all columns lie beyond them, as the members of one biased ensemble may. */
  all: 50,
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
  return (low > 0 && value < low / factor) || (high < 0 && value > high / factor);
}

export class Scales {
  /** The outcomes or, where there are none at all, what most experts say. */
  private readonly targets: number[];
  /** By stretch. */
  private readonly ranges: Range[] = [];
  private readonly leastError: number;
  private readonly allBeyond: boolean;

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
    this.leastError = Math.min(...experts.map((expert) => this.errorOf(expert)).filter(Number.isFinite));
    this.allBeyond = experts.every((expert) => this.liesBeyond(expert, FACTORS.usual));
  }

  /** Why a column seems to measure something else, if it does. */
  explain(expert: SampledExpert): string | undefined {
    const { rows, values } = expert;
    const hasMany = rows.length >= Math.max(TELLING_ROWS, values.length / 2);
    const kind = (): keyof typeof FACTORS =>
      this.allBeyond ? "all" : !hasMany ? "few" : this.isShifted(expert) ? "shifted" : "usual";
    if (this.liesBeyond(expert, FACTORS.usual) && this.liesBeyond(expert, FACTORS[kind()])) {
      const [its, theirs] = [values, this.targets].map((all) => figure(typical(rows.map((row) => all[row]))));
      return `is on another scale: it is typically ${its}${theirs === "-" ? "" : `, where ${theirs} is expected`}`;
    }
    return hasMany && this.runsAsCodes(expert) ? "runs like row numbers, ids or parts of the calendar" : undefined;
  }

  private errorOf({ rows, values }: SampledExpert): number {
    return typical(rows.map((row) => Math.abs(values[row] - this.targets[row])));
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
    const sized = rows.filter((row) => values[row] !== 0);
    const beyond = sized.filter((row) => isBeyond(values[row], this.ranges[this.sample.stretch[row]], factor));
    return beyond.length >= Math.max(3, MOSTLY * sized.length);
  }

  private runsAsCodes(expert: SampledExpert): boolean {
    const numbers = expert.rows.map((row) => expert.values[row]);
    if (!numbers.every(Number.isInteger) || EXPERT_LIKE.test(plainName(expert.name))) return false;
    const [error, distinct] = [this.errorOf(expert), new Set(numbers).size];
    if (!(error > 5 * this.leastError)) return false;
    if (4 * distinct <= numbers.length && numbers.every((year) => year > 1950 && year < 2050 && year !== 2000))
      return true;
    const isFar = error > typical(this.targets.map(Math.abs)) / 2;
    return isFar && distinct > 1 && (isPatterned(numbers) || (isCounting(numbers) && !isCounting(this.targets)));
  }
}

import type { Header } from "../header.ts";
import { type ForecastColumn, roundLevel } from "../intervals.ts";
import { plainName, VALUE } from "../names.ts";

// Columns that each hold one quantile of a model, or one end of its interval. A name may start with the model's.

/** Nixtla's `ETS-lo-90`. */
const NIXTLA = /^(?<expert>.+)-(?<side>lo|hi)-(?<coverage>\d+(?:\.\d+)?)$/is;
const MODEL = "(?:(?<expert>.+?)[-_ .]+)?";
const BOUNDS = [
  // fable's `80%_lower`, which `read.csv` makes `X80._lower`.
  new RegExp(`^${MODEL}x?(?<coverage>\\d\\d(?:\\.\\d)?)[%.]?[_ .](?<side>lower|upper)$`, "is"),
  // The forecast package's `Lo 80`.
  new RegExp(`^${MODEL}(?<side>lo|hi|lower|upper)[_ .]?(?<coverage>\\d\\d(?:\\.\\d)?)%?$`, "is"),
];
const QUANTILES = [
  // AutoGluon's and Chronos's `0.1`, and R's `10%`.
  /^x?(?<level>0?[.,]\d+)$|^(?<percent>[\d.]+)%$/i,
  // GluonTS's `p10`, darts's `y_q0.050`, and Nixtla's `TimeGPT-q-10` and `NHITS_ql0.1`.
  new RegExp(
    `^${MODEL}(?:[pq]|ql|quantile|percentile)[-_ ]?(?:(?<level>0\\.\\d+)|(?<percent>\\d+(?:\\.\\d+)?))$`,
    "is",
  ),
];

export interface LevelColumn extends ForecastColumn {
  readonly level: number;
  /** A bound goes with a point forecast. Quantiles are a forecast by themselves. */
  readonly isBound: boolean;
}

function asBound(header: Header, column: number, forms: readonly RegExp[]): LevelColumn | undefined {
  const name = header.names[column];
  const { expert = "", side, coverage } = forms.map((form) => form.exec(name)?.groups).find(Boolean) ?? {};
  if (!(Number(coverage) < 100)) return undefined;
  const isLower = /^lo/i.test(side);
  const level = roundLevel(0.5 + (isLower ? -1 : 1) * (Number(coverage) / 200));
  return { expert, column, level, suffix: `-${isLower ? "lo" : "hi"}-${coverage}`, isBound: true };
}

function asQuantile(header: Header, column: number): LevelColumn | undefined {
  const found = QUANTILES.map((form) => form.exec(header.names[column])?.groups).find(Boolean);
  if (!found) return undefined;
  const { expert = "", level: share, percent } = found;
  // `q025` and `q975` are in thousandths.
  const whole = /^(?!100)\d{3}$/.test(percent) ? 1000 : 100;
  const level = roundLevel(share ? Number(share.replace(",", ".")) : Number(percent) / whole);
  return level <= 1 ? { expert, column, level, suffix: `-q-${roundLevel(100 * level)}`, isBound: false } : undefined;
}

/** Whether one model's columns lie on both sides of the median and mostly rise, as experts called `p1` to `p60` do not. */
function areLevels(header: Header, columns: readonly LevelColumn[]): boolean {
  const sorted = columns.toSorted((a, b) => a.level - b.level);
  const levels = sorted.map(({ level }) => level);
  if (!(levels[0] < 0.5 && levels[levels.length - 1] > 0.5) || new Set(levels).size < levels.length) return false;
  if (sorted[0].isBound) return levels.every((level) => levels.includes(roundLevel(1 - level)));
  const numbers = sorted.map(({ column }) =>
    Array.from(header.table.sampleNumbers(column), (value) => (Number.isFinite(value) ? value : Number.NaN)),
  );
  const steps = numbers.slice(1).flatMap((higher, i) => higher.map((value, row) => value - numbers[i][row]));
  const spans = numbers[numbers.length - 1].map((value, row) => value - numbers[0][row]);
  const falls = (changes: number[]): number => changes.filter((change) => change < 0).length / changes.length;
  return falls(steps) <= 0.25 && falls(spans) <= Math.min(0.25, 0.05 + 1 / spans.length);
}

/** Takes the columns of levels, each with its model's name if it has one. */
export function takeLevelColumns(header: Header, isExpert: (column: number) => boolean): LevelColumn[] {
  const free = header.free().filter((column) => !isExpert(column) && !header.is(column, "text", "date"));
  const taken: LevelColumn[] = [];
  const possible = new Map<string, LevelColumn[]>();
  for (const column of free) {
    const sure = asBound(header, column, [NIXTLA]);
    const one = sure ?? asBound(header, column, BOUNDS) ?? asQuantile(header, column);
    const key = `${one?.isBound} ${one?.expert}`;
    if (sure) taken.push(sure);
    else if (one && !possible.get(key)?.push(one)) possible.set(key, [one]);
  }
  for (const columns of possible.values()) if (areLevels(header, columns)) taken.push(...columns);
  // Of a model with both, such as TimeGPT, the bounds are used.
  const bounded = new Set(taken.filter(({ isBound }) => isBound).map(({ expert }) => expert));
  for (const column of free) {
    const [, expert, suffix] = /^(.+)(-median)$/is.exec(header.names[column]) ?? [];
    if (bounded.has(expert)) taken.push({ expert, column, level: 0.5, suffix, isBound: true });
  }
  for (const { column, expert, isBound } of taken) {
    if (isBound || !bounded.has(expert)) header.take(column);
    else header.leave(column, "its model's intervals are used");
  }
  return taken.filter(({ expert, isBound }) => isBound || !bounded.has(expert)).sort((a, b) => a.column - b.column);
}

/** Whether a column is the point that goes with a model's levels, as `mean` or `deepar_mean` is. */
export function isPointOf(name: string, expert: string): boolean {
  return name.startsWith(expert) && VALUE.includes(plainName(name.slice(expert.length)));
}

/** The same forecasts, with the median as the point of each model that gives none. */
export function withMedians(forecasts: readonly ForecastColumn[]): ForecastColumn[] {
  const pointed = new Set(forecasts.filter(({ level }) => level === undefined).map(({ expert }) => expert));
  return forecasts.flatMap((one) =>
    one.level === 0.5 && !pointed.has(one.expert)
      ? [{ expert: one.expert, column: one.column, standsIn: true }, one]
      : [one],
  );
}

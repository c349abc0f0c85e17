import { median } from "../base/select.ts";
import { type DateOrder, readDate } from "../formats/dates.ts";
import type { Header } from "./header.ts";
import { type KeyColumns, keysRepeat } from "./key-columns.ts";
import { EXPERT_LIKE, HORIZON } from "./names.ts";
import { isCounting, isPatterned, movesBy, numbersOf, wholeNumbersOf } from "./patterns.ts";

// Columns under unknown names whose values raise a doubt. Outcomes are evidence here, so a doubt ends in a refusal,
// never in a choice.

/** Fewer rows say too little about a column's pattern. */
const TELLING_ROWS = 8;

function typical(values: readonly number[]): number {
  const known = Float64Array.from(values.filter((value) => !Number.isNaN(value)));
  return known.length > 0 ? median(known, known.length) : Number.NaN;
}

function typicalError(header: Header, column: number, targets: readonly number[]): number {
  return typical(numbersOf(header, column).map((value, row) => Math.abs(value - targets[row])));
}

/** What a column of whole numbers is judged against. */
interface Setting {
  /** The typical size of the outcomes. */
  readonly level: number;
  readonly outcomesCount: boolean;
  readonly timesRepeat: boolean;
  /** All other forecasts have decimals. */
  readonly aloneWhole: boolean;
}

function looksLikeCodes(
  numbers: readonly number[],
  { level, outcomesCount, timesRepeat, aloneWhole }: Setting,
): boolean {
  const distinct = new Set(numbers).size;
  if (distinct === 1) return false;
  const rowNumbers = isCounting(numbers) && !outcomesCount;
  const seriesIds = isPatterned(numbers) && (timesRepeat || (aloneWhole && movesBy(1, numbers)));
  const flags =
    2 * distinct <= numbers.length && numbers.every((value) => value >= 0 && value < Math.min(60, level / 4));
  const serials = aloneWhole && !outcomesCount && distinct === numbers.length && typical(numbers) > 200 * level;
  return rowNumbers || seriesIds || flags || serials;
}

/** Refuses a would-be expert whose whole numbers are far from the outcomes, and run as row numbers, ids or flags do. */
export function refuseFalseExperts(header: Header, columns: readonly number[], keys: KeyColumns): void {
  if (columns.length < 2 || header.table.sample[0].length < TELLING_ROWS) return;
  const fractional = columns.filter((column) => header.is(column, "number") && !wholeNumbersOf(header, column));
  const hasOutcomes = keys.actual !== undefined && !header.is(keys.actual, "empty");
  const yardstick = hasOutcomes ? keys.actual : fractional[0];
  if (yardstick === undefined || fractional.length === columns.length) return;
  const targets = numbersOf(header, yardstick);
  const setting = {
    level: typical(targets.map(Math.abs)),
    outcomesCount: isCounting(targets),
    timesRepeat: keysRepeat(header, keys),
    aloneWhole: fractional.length === columns.length - 1,
  };
  const errors = columns.map((column) => typicalError(header, column, targets));
  const far = Math.max(5 * Math.min(...errors.filter((error) => !Number.isNaN(error))), setting.level / 2);
  const doubtful = columns.find((column, i) => {
    const suspect = errors[i] > far && !header.isLettered(column) && !EXPERT_LIKE.test(header.plain[column]);
    const numbers = suspect && wholeNumbersOf(header, column);
    return numbers && looksLikeCodes(numbers, setting);
  });
  if (doubtful === undefined) return;
  const name = header.show(doubtful);
  header.refuse(
    `column ${name} looks like a row number, id, weekday or flag rather than a forecast. Give --exclude ${name}, or --series ${name}, or list the forecasts with --experts`,
  );
}

/** Refuses unused dates that may be cutoffs, where ignoring them would let forecasts see later outcomes. */
export function refuseHiddenCutoff(header: Header, { series, cutoff, time }: KeyColumns): void {
  if (cutoff !== undefined || time === undefined || !header.is(time, "date")) return;
  const { sample } = header.table;
  const ids = sample[time].map((_, row) => series.map((column) => sample[column][row]).join("\0"));
  const actsAsCutoff = (column: number, order: DateOrder): boolean => {
    const [made, times] = [column, time].map((one) => sample[one].map((text) => readDate(text, order)));
    const somePair = (test: (row: number, other: number) => boolean): boolean =>
      ids.some((id, row) => ids.some((otherId, other) => id === otherId && test(row, other)));
    return (
      times.every((moment, row) => made[row] < moment) &&
      somePair((row, other) => made[row] !== made[other]) &&
      somePair((row, other) => made[row] < times[other] && times[other] < times[row])
    );
  };
  const hidden = header
    .free()
    .find((column) => header.is(column, "date") && (actsAsCutoff(column, "dmy") || actsAsCutoff(column, "mdy")));
  if (hidden === undefined) return;
  const name = header.show(hidden);
  header.refuse(
    `column ${name} may say when each forecast was made. If so, give --cutoff ${name}; if not, --exclude ${name}`,
  );
}

/** Refuses a column of horizons without cutoffs, since forecasts made steps ahead would see the outcomes in between. */
export function refuseLoneHorizon(header: Header, { cutoff }: KeyColumns, isExpert: (column: number) => boolean): void {
  if (cutoff !== undefined) return;
  const horizon = header.free().find((column) => {
    const plain = header.plain[column];
    const named = plain.length > 1 && HORIZON.test(plain) && !isExpert(column);
    const steps = (named && wholeNumbersOf(header, column)) || [];
    return steps.some((step) => step > 1) && new Set(steps).size < steps.length;
  });
  if (horizon === undefined) return;
  const name = header.show(horizon);
  header.refuse(
    `column ${name} shows forecasts made several steps ahead, but not when. Add a cutoff column, or give --exclude ${name} with the --block or --delay that says when outcomes were known`,
  );
}

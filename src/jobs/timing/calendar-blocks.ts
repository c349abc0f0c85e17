import type { Problem } from "../../base/errors.ts";
import { median } from "../../base/select.ts";
import { figure } from "../../base/text.ts";
import { PERIODS, type Period } from "../../engine/options.ts";
import { DAY, periodOf } from "../../engine/schedule/calendar.ts";
import type { BySeries } from "./errors.ts";
import type { OrderedRows } from "./replays.ts";

/** In milliseconds. A month is at least this long. */
const LENGTHS = { day: DAY, week: 7 * DAY, month: 28 * DAY };

/** The usual time from one row of a series to its next. */
function stepOf(rows: OrderedRows): number {
  const times = rows.map(({ time }, row) => (time as Float64Array)[row]);
  const steps = times.flatMap((own) => [...own.subarray(1, 1000).map((time, i) => time - own[i])]);
  const rising = Float64Array.from(steps.filter((step) => step > 0));
  return rising.length > 0 ? median(rising, rising.length) : Infinity;
}

function numbered(rows: OrderedRows, period: Period): BySeries {
  return rows.map((chunk, row) => periodOf(chunk, row, period));
}

/** The number of each dated row's period, for the periods that hold several rows. */
export function calendarOf(rows: OrderedRows): Map<Period, BySeries> {
  const step = stepOf(rows);
  return new Map(PERIODS.filter((one) => 2 * step <= LENGTHS[one]).map((one) => [one, numbered(rows, one)]));
}

/** Asks where blocks of dated rows are as long as a day or a week, but do not keep to the calendar's. */
export function straddlingBlocks(rows: OrderedRows, block: number): Problem | undefined {
  const span = block * stepOf(rows);
  const period = PERIODS.find((one) => one !== "month" && LENGTHS[one] === span);
  if (period === undefined) return undefined;
  let [blocks, straddling] = [0, 0];
  const weekdays = new Set<number>();
  const days = period === "week" ? numbered(rows, "day") : [];
  for (const own of days)
    for (let first = 0; first < own.length; first += block) weekdays.add(((own[first] % 7) + 7) % 7);
  // A week may start on any day, as long as it is always the same one.
  if (weekdays.size === 1) return undefined;
  for (const numbers of numbered(rows, period)) {
    for (let first = 0; first < numbers.length; first += block, blocks++) {
      if (numbers[first] !== numbers[Math.min(first + block, numbers.length) - 1]) straddling++;
    }
  }
  if (straddling === 0 || blocks < 2) return undefined;
  const monday = period === "week" ? ", from Monday" : "";
  return {
    option: "block",
    cause:
      `makes rounds of ${block} rows, as long as a ${period}, but ${figure(straddling)} of the ${figure(blocks)} that ` +
      `were checked straddle two ${period}s. Outcomes would then reach forecasts that were made before them`,
    remedies: [
      { advice: `If each ${period} of the calendar was forecast at once${monday}`, set: { block: period } },
      { advice: `If rounds really are ${block} rows each, from the first`, set: { delay: 0 } },
    ],
  };
}

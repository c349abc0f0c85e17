import type { Timing } from "../chunk.ts";
import type { Period } from "../options.ts";

export const DAY = 86_400_000;
/** The first day of 1970 was a Thursday, and weeks start on Monday. */
const DAYS_SINCE_MONDAY = 3;

/** Numbers the day, week or month of a row's time, on the clock that the input spelled. */
export function periodOf({ time, zoneOffset }: Timing, row: number, period: Period): number {
  const day = Math.floor(((time as Float64Array)[row] + (zoneOffset?.[row] || 0)) / DAY);
  if (period === "day") return day;
  if (period === "week") return Math.floor((day + DAYS_SINCE_MONDAY) / 7);
  const date = new Date(day * DAY);
  return 12 * date.getUTCFullYear() + date.getUTCMonth();
}

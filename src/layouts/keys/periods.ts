import { DAY } from "../../formats/cells.ts";
import type { Period } from "../dataset.ts";

export const HOUR = DAY / 24;
export const WEEK = 7 * DAY;
/** 5 January 1970 was a Monday. */
const FIRST_MONDAY = 4 * DAY;

export function startOf(period: Period, time: number): number {
  if (period === "day") return DAY * Math.floor(time / DAY);
  if (period === "week") return FIRST_MONDAY + WEEK * Math.floor((time - FIRST_MONDAY) / WEEK);
  const date = new Date(time);
  const month = date.getUTCMonth();
  return Date.UTC(date.getUTCFullYear(), period === "month" ? month : month - (month % 3));
}

/** The same time so many months earlier. A month's last day stays its last. */
export function monthsBefore(time: number, months: number): number {
  const date = new Date(time);
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()];
  const lengthOf = (which: number): number => new Date(Date.UTC(year, which + 1, 0)).getUTCDate();
  const kept = day === lengthOf(month) ? lengthOf(month - months) : Math.min(day, lengthOf(month - months));
  return Date.UTC(year, month - months, kept) + (time - startOf("day", time));
}

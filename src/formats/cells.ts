import type { TimestampType } from "./column-types.ts";
import type { Cell } from "./table.ts";
import { offsetIn, spellOffset } from "./zones.ts";

/** In milliseconds. */
export const DAY = 86_400_000;

/** A date without a time of day. A plain `Date` is a local time, held as if it were UTC. */
export class Day extends Date {}

/** A time from a typed column, with what a `Date` cannot hold. Without a zone it is a local time. */
export class Timestamp extends Date {
  constructor(
    milliseconds: number,
    /** Beyond the last whole millisecond. */
    readonly nanoseconds: number,
    readonly type: TimestampType,
  ) {
    super(milliseconds);
  }
}

/** Milliseconds since 1970, with their fraction. */
export function timeOf(date: Date): number {
  return date.getTime() + (date instanceof Timestamp ? date.nanoseconds / 1e6 : 0);
}

/** Milliseconds ahead of UTC, or NaN for a local time. */
export function zoneOffsetOf(date: Date): number {
  const zone = date instanceof Timestamp ? date.type.zone : undefined;
  return zone === undefined ? Number.NaN : offsetIn(zone, date.getTime());
}

const MISSING = /^(?:|na|n\/a|#n\/a|#na|<na>|-?nan|nat|null|none|nil|missing|\\n|[.?\-–—]|--|#nv|#n\/[bd])$/i;

/** Whether trimmed text is one of the usual ways to say that there is no value. */
export function isMissing(text: string): boolean {
  return MISSING.test(text);
}

/** A cell as text that pandas and R read back as the same value. */
export function spell(cell: Cell): string {
  if (!(cell instanceof Date)) return cell === null || Number.isNaN(cell) ? "" : String(cell);
  if (Number.isNaN(cell.getTime())) return "Invalid date";
  const offset = zoneOffsetOf(cell);
  const [day, clock] = new Date(cell.getTime() + (offset || 0)).toISOString().slice(0, -1).split("T");
  if (cell instanceof Day) return day;
  const finer = cell instanceof Timestamp ? String(cell.nanoseconds).padStart(6, "0") : "";
  const time = (clock + finer).replace(/\.0+$|(?:000)+$/, "");
  return Number.isNaN(offset) ? `${day} ${time}` : `${day}T${time}${spellOffset(offset)}`;
}

/** A cell's text without the spaces around it, or the quotes that a space after the separator leaves in place. */
export function textOf(cell: Cell): string {
  const text = (typeof cell === "string" ? cell : spell(cell)).trim();
  const padded = typeof cell === "string" && cell.startsWith(' "') && text.length > 1 && text.endsWith('"');
  return padded ? text.slice(1, -1) : text;
}

/** What stands for a cell that holds more than one value. */
export const NESTED: readonly Cell[] = ["(a list)", "(an object)"];

/** What stands for a workbook's formula that was never worked out. */
export const UNCALCULATED = "#UNCALCULATED";

/** Any value of a program or of JSON as a cell. */
export function cellOf(value: unknown): Cell {
  if (typeof value !== "object" || value === null) return (value ?? null) as Cell;
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? null : value;
  return NESTED[Symbol.iterator in value ? 0 : 1];
}

export function isBlank(cell: Cell | undefined): boolean {
  return cell === null || cell === undefined || (typeof cell === "string" && cell.trim() === "");
}

/** A name in one Unicode form, without the differences that cannot be seen. */
export function tidyName(name: string): string {
  return name
    .normalize()
    .replace(/[\u200b\u2060\ufeff]/g, "")
    .replace(/\p{Zs}/gu, " ")
    .trim();
}

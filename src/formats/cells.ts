import type { Cell } from "./table.ts";

/** In milliseconds. */
export const DAY = 86_400_000;

/** A date without a time of day. A plain `Date` is a local time, held as if it were UTC. */
export class Day extends Date {}

/** A time that its file marks as UTC. */
export class Instant extends Date {}

const MISSING = /^(?:|na|n\/a|#n\/a|#na|<na>|-?nan|nat|null|none|nil|missing|\\n|[.?\-–—]|--|#nv|#n\/[bd])$/i;

/** Whether trimmed text is one of the usual ways to say that there is no value. */
export function isMissing(text: string): boolean {
  return MISSING.test(text);
}

/** A cell as text that pandas and R read back as the same value. */
export function spell(cell: Cell): string {
  if (!(cell instanceof Date)) return cell === null || Number.isNaN(cell) ? "" : String(cell);
  if (Number.isNaN(cell.getTime())) return "Invalid date";
  const iso = cell.toISOString().replace(".000Z", "Z");
  if (cell instanceof Day) return iso.slice(0, iso.indexOf("T"));
  return cell instanceof Instant ? iso : iso.replace("T", " ").slice(0, -1);
}

/** A cell's text without the spaces around it, or the quotes that a space after the separator leaves in place. */
export function textOf(cell: Cell): string {
  const text = (typeof cell === "string" ? cell : spell(cell)).trim();
  const padded = typeof cell === "string" && cell.startsWith(' "') && text.length > 1 && text.endsWith('"');
  return padded ? text.slice(1, -1) : text;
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

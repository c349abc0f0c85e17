import { fromHex, toHex } from "@exodus/bytes/hex.js";
import { DAY, Day, isMissing, spell, Timestamp, textOf } from "./cells.ts";
import { readDate } from "./dates.ts";
import { readNumber, UNREADABLE } from "./numbers.ts";
import { periodsOf } from "./periods.ts";
import type { Cell } from "./table.ts";

// The types that Parquet and Arrow share, and the way from what they store to a cell and back.

export interface TimestampType {
  readonly kind: "timestamp";
  readonly unit: keyof typeof NANOSECONDS;
  readonly zone?: string;
}

export type ColumnType =
  | "text"
  /** Text from a list of categories: a factor in R. */
  | "category"
  | "binary"
  | "boolean"
  | "float"
  | "double"
  | "int32"
  | "int64"
  | "uint64"
  | "date"
  | TimestampType
  | { readonly kind: "decimal"; readonly precision: number; readonly scale: number }
  /** A Period of pandas. */
  | { readonly kind: "period"; readonly frequency: string };

/** A value as the formats hold it: days for a date, a count of units for a timestamp, the digits of a decimal. */
export type Stored = string | number | bigint | boolean | Uint8Array;

const NANOSECONDS = { s: 1_000_000_000n, ms: 1_000_000n, us: 1000n, ns: 1n };
/** A double keeps this many decimal digits. */
const DOUBLE_DIGITS = 15;

export function holdsText(type: ColumnType): boolean {
  return type === "text" || type === "category" || type === "binary";
}

/** What makes cells of a type's stored values. Undefined where they are cells as they stand. */
export function cellMaker(type: ColumnType | undefined): ((stored: Stored) => Cell) | undefined {
  if (type === "date") return (days) => new Day(Number(days) * DAY);
  if (type === "binary") return (bytes) => spellBytes(bytes as Uint8Array);
  if (typeof type !== "object") return undefined;
  if (type.kind === "period") {
    const periods = periodsOf(type.frequency);
    return (count) => periods.textOf(Number(count));
  }
  if (type.kind === "decimal") return (digits) => decimalOf(BigInt(digits as bigint), type);
  return (count) => {
    const nanoseconds = (count as bigint) * NANOSECONDS[type.unit];
    const beyond = ((nanoseconds % NANOSECONDS.ms) + NANOSECONDS.ms) % NANOSECONDS.ms;
    return new Timestamp(Number((nanoseconds - beyond) / NANOSECONDS.ms), Number(beyond), type);
  };
}

export function cellsOfStored(stored: ArrayLike<Stored | null>, make: ReturnType<typeof cellMaker>): ArrayLike<Cell> {
  if (!make) return stored as ArrayLike<Cell>;
  const cells = new Array<Cell>(stored.length);
  for (let row = 0; row < cells.length; row++) {
    const value = stored[row];
    cells[row] = value === null ? null : row > 0 && value === stored[row - 1] ? cells[row - 1] : make(value);
  }
  return cells;
}

/** Some writers store text as bare bytes. Other bytes are spelled as PostgreSQL does, such as `\x00ff`. */
function spellBytes(bytes: Uint8Array): string {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const isText = !/^\\x|^\s|\s$|[\p{C}\ufffd]/u.test(text) && text === text.normalize("NFKC");
  return isText ? text : `\\x${toHex(bytes)}`;
}

/** One with more digits than a double keeps may be an id, so it stays exact. */
function decimalOf(digits: bigint, { precision, scale }: { precision: number; scale: number }): Cell {
  if (scale <= 0) return digits * 10n ** BigInt(-scale);
  if (precision <= DOUBLE_DIGITS) return Number(digits) / 10 ** scale;
  const text = String(digits < 0n ? -digits : digits).padStart(scale + 1, "0");
  return `${digits < 0n ? "-" : ""}${text.slice(0, -scale)}.${text.slice(-scale)}`;
}

/** A decimal's digits up to `scale` places, if it has no others. */
function digitsOf(cell: Cell, scale: number): bigint | undefined {
  if (typeof cell === "bigint" && scale === 0) return cell;
  const [, whole, part = "", power = "0"] = /^(-?\d+)(?:\.(\d*))?(?:e([-+]?\d{1,3}))?$/i.exec(textOf(cell)) ?? [];
  if (whole === undefined) return undefined;
  const shift = scale + Number(power) - part.length;
  const [digits, factor] = [BigInt(whole + part), 10n ** BigInt(Math.abs(shift))];
  if (shift >= 0) return digits * factor;
  return digits % factor === 0n ? digits / factor : undefined;
}

function millisecondsOf(cell: Cell): number {
  return cell instanceof Date ? cell.getTime() : readDate(textOf(cell), "ymd");
}

function countOf(cell: Cell, { unit }: TimestampType): bigint | undefined {
  const time = millisecondsOf(cell);
  if (!Number.isFinite(time)) return undefined;
  const beyond = cell instanceof Timestamp ? cell.nanoseconds : 1000 * Math.round(1000 * (time - Math.floor(time)));
  const nanoseconds = BigInt(Math.floor(time)) * NANOSECONDS.ms + BigInt(beyond);
  return nanoseconds % NANOSECONDS[unit] === 0n ? nanoseconds / NANOSECONDS[unit] : undefined;
}

function whole(value: number): number | undefined {
  return Number.isInteger(value) ? value : undefined;
}

function within(value: bigint | undefined, wrap: (value: bigint) => bigint): bigint | undefined {
  return value !== undefined && wrap(value) === value ? value : undefined;
}

function numberOf(cell: Cell): number | undefined {
  if (typeof cell === "number") return cell;
  const value = readNumber(cell, ".");
  return value === UNREADABLE ? undefined : value;
}

const STORERS: Record<Extract<ColumnType, string>, (cell: Cell) => Stored | undefined> = {
  text: spell,
  category: spell,
  binary(cell) {
    const text = spell(cell);
    return /^\\x(?:[\da-f]{2})*$/.test(text) ? fromHex(text.slice(2)) : new TextEncoder().encode(text);
  },
  boolean: (cell) => [false, true][numberOf(cell) ?? 2],
  float: numberOf,
  double: numberOf,
  int32(cell) {
    const value = numberOf(cell);
    return value !== undefined && (value | 0) === value ? value : undefined;
  },
  int64: (cell) => within(digitsOf(cell, 0), (value) => BigInt.asIntN(64, value)),
  uint64: (cell) => within(digitsOf(cell, 0), (value) => BigInt.asUintN(64, value)),
  date: (cell) => whole(millisecondsOf(cell) / DAY),
};

/** What turns a cell into a type's stored value: null if it is missing, and undefined if the type cannot hold it. */
export function storer(type: ColumnType): (cell: Cell) => Stored | null | undefined {
  const store = typeof type === "string" ? STORERS[type] : storerOfParameters(type);
  const keepsText = holdsText(type);
  return (cell) => {
    const isAbsent = typeof cell === "string" ? !keepsText && isMissing(cell.trim()) : Number.isNaN(cell);
    return cell === null || isAbsent ? null : store(cell);
  };
}

function storerOfParameters(type: Exclude<ColumnType, string>): (cell: Cell) => Stored | undefined {
  if (type.kind === "timestamp") return (cell) => countOf(cell, type);
  if (type.kind === "decimal") return (cell) => digitsOf(cell, type.scale);
  const periods = periodsOf(type.frequency);
  return (cell) => digitsOf(periods.countOf(textOf(cell)), 0);
}

/** The type that stores cells as they came: text as text, days as days. A mixture becomes text. */
export function typeOf(cells: readonly Cell[] | Float64Array): ColumnType {
  if (cells instanceof Float64Array) return "double";
  const given = cells.filter((cell) => cell !== null && !Number.isNaN(cell));
  if (given.every((cell) => typeof cell === "number")) return "double";
  if (given.every((cell) => typeof cell === "boolean")) return "boolean";
  if (given.every((cell) => typeof cell === "bigint"))
    return (["int64", "uint64"] as const).find((type) => given.every((cell) => STORERS[type](cell) === cell)) ?? "text";
  if (given.every((cell) => cell instanceof Day)) return "date";
  if (!given.every((cell) => cell instanceof Date)) return "text";
  const types = given.flatMap((cell) => (cell instanceof Timestamp ? [cell.type] : []));
  const finer = (one: TimestampType, other: TimestampType): TimestampType =>
    NANOSECONDS[other.unit] < NANOSECONDS[one.unit] ? other : one;
  return types.length > 0 ? types.reduce(finer) : { kind: "timestamp", unit: "ms" };
}

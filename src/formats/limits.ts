import { SafehedgeError } from "../base/errors.ts";
import { figure } from "../base/text.ts";

const MEGABYTE = 2 ** 20;

/** Past these, input is refused. docs/files.md states them. */
export const LIMITS = {
  lineCharacters: 4_000_000,
  cellCharacters: 10_000,
  columns: 100_000,
  /** Twice what a spreadsheet can hold, since some save every empty row. */
  emptyRowsTogether: 2_100_000,
  /** JSON, workbooks and Arrow files are read whole, and Parquet one row group at a time. */
  jsonCharacters: 100 * MEGABYTE,
  workbookBytes: 400 * MEGABYTE,
  arrowBytes: 2000 * MEGABYTE,
  rowGroupCells: 200_000_000,
  /** Binary formats inside gzip are unpacked whole. */
  gzippedBinaryBytes: 1000 * MEGABYTE,
  /** A file in the page is decoded whole. */
  blobBytes: 500 * MEGABYTE,
} as const;

export function pastLimit(place: string, what: string, limit: number, unit: string, remedy: string): SafehedgeError {
  const cause = `${what} is past the limit of ${figure(limit)} ${unit}`;
  return new SafehedgeError("limit", { place, cause, remedies: [{ advice: remedy }] });
}

/** Refuses gzip that unpacks to far more than any table of forecasts does. */
export function checkUnpacked(name: string, unpacked: number, packed: number, most = Infinity): void {
  const limit = Math.min(most, Math.max(128 * MEGABYTE, 200 * packed));
  if (unpacked > limit) throw pastLimit(name, "its unpacked size", limit, "bytes", "Unpack it first");
}

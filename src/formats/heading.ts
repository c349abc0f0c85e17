import { quote } from "../base/errors.ts";
import { isBlank, textOf } from "./cells.ts";
import { noRows, unreadable } from "./grid.ts";
import { isValue, kindOf } from "./kinds.ts";
import type { Cell, LeftOut } from "./table.ts";

// Text files and workbooks are sheets: rows that people may have put titles above and gaps between.

export type SheetRow = readonly Cell[];

/** The header is among this many first rows that are not empty. */
const SEARCHED_ROWS = 40;

export function isEmptyRow(row: SheetRow): boolean {
  for (const cell of row) if (!isBlank(cell)) return false;
  return true;
}

/** The number of cells up to the last one that holds something. */
export function reachOf(row: SheetRow): number {
  return row.findLastIndex((cell) => !isBlank(cell)) + 1;
}

/** What one of the first rows looks like. */
interface Look {
  readonly index: number;
  readonly reach: number;
  readonly distinctNames: number;
  readonly values: number;
}

function lookAt(row: SheetRow, index: number): Look {
  const texts = row.map(textOf).filter((text) => text !== "");
  const names = texts.filter((text) => !isValue(text));
  return { index, reach: reachOf(row), distinctNames: new Set(names).size, values: texts.length - names.length };
}

/** The indices of the first rows that hold something, other than comments. A lone `#` heads a column of row numbers. */
function firstRows(rows: readonly SheetRow[]): number[] {
  const filled: number[] = [];
  for (let index = 0; index < rows.length && filled.length < SEARCHED_ROWS; index++)
    if (!isEmptyRow(rows[index])) filled.push(index);
  const others = filled.filter((index) => !/^#./.test(textOf(rows[index][0])));
  if (others.length === filled.length || others.length === 0) return filled;
  // NumPy writes the header itself as a comment.
  const { distinctNames, values } = lookAt(rows[others[0]], others[0]);
  return distinctNames > 1 && values === 0 ? others : filled;
}

/** The index of the header: the row with the most distinct names, above the first row of data. -1 if all are empty. */
export function findHeader(rows: readonly SheetRow[]): number {
  const candidates = firstRows(rows);
  const widest = Math.max(...candidates.map((index) => reachOf(rows[index])));
  let header: Look | undefined;
  for (const index of candidates) {
    const look = lookAt(rows[index], index);
    const isData = look.values > 1 || (look.values === 1 && look.reach === widest);
    // Below a short title, a row with numbers may still be the header: experts may be called 1, 2 and 3.
    if (isData && header && 2 * header.reach > look.reach) break;
    if (!header || (look.distinctNames - header.distinctNames || look.reach - header.reach) > 0) header = look;
    if (isData && look.reach === widest) break;
  }
  return header?.index ?? -1;
}

export interface Heading {
  /** The index of the header's last row among all rows. */
  readonly index: number;
  readonly header: readonly string[];
  readonly leftOut: readonly LeftOut[];
}

/**
 * pandas writes columns of several levels as a row for each level, and then a row that holds only the index's names.
 * The innermost level names the columns if it tells them apart. Otherwise the levels are joined.
 */
function readLevels(
  rows: readonly SheetRow[],
  found: number,
): (Omit<Heading, "leftOut"> & { top: number }) | undefined {
  const width = Math.max(...rows.slice(found, found + 5).map(reachOf));
  const index = [found + 1, found + 2].find((row) => {
    const names = (rows[row] ?? []).slice(0, reachOf(rows[row] ?? [])).map(textOf);
    const last = names.length - 1;
    if (last < 0 || last >= width - 2 || names.some(isValue) || !rows[row + 1]) return false;
    return isBlank(rows[row - 1][last]) || /^\d/.test(textOf(rows[row + 1][last] ?? null));
  });
  if (index === undefined) return undefined;
  const keys = rows[index].slice(0, reachOf(rows[index])).map(textOf);
  let top = index;
  // Above the index, a level's row holds at most that level's own name.
  const isLevel = (row: SheetRow): boolean =>
    reachOf(row) > keys.length && row.slice(0, keys.length).filter((cell) => !isBlank(cell)).length <= 1;
  while (top > 0 && isLevel(rows[top - 1])) top--;
  const levels = rows.slice(top, index).map((row) => Array.from({ length: width }, (_, at) => textOf(row[at] ?? null)));
  if (levels.length < 2 || levels[0].slice(keys.length).every(isValue)) return undefined;
  // An outer name stands once above all of its columns.
  for (const level of levels.slice(0, -1)) for (let at = keys.length + 1; at < width; at++) level[at] ||= level[at - 1];
  const paths = levels[0].map((_, at) => levels.map((level) => level[at]).filter(Boolean)).slice(keys.length);
  const inner = paths.map((path) => path.at(-1) ?? "");
  const names = new Set(inner).size === inner.length ? inner : paths.map((path) => path.join("_"));
  return { top, index, header: [...keys, ...names] };
}

/** Reads the header from a sheet's first rows. */
export function readHeading(name: string, rows: readonly SheetRow[]): Heading {
  const found = findHeader(rows);
  if (found < 0) throw noRows(name, false);
  const plain = { top: found, index: found, header: rows[found].slice(0, reachOf(rows[found])).map(textOf) };
  const { top, index, header } = readLevels(rows, found) ?? plain;
  if (header.every(isValue) && header.some((text) => /[^\d]/.test(text))) {
    throw unreadable(
      `${name}, row ${index + 1}`,
      "it holds values where the header should be",
      "Add a row that names the columns",
    );
  }
  const titles = [...rows.slice(0, top).keys()].filter((above) => !isEmptyRow(rows[above]));
  const leftOut = titles.map((above) => ({
    what: `row ${above + 1} of ${name}, ${quote(rows[above].map(textOf).join(" ").trim())}`,
    reason: "above the header",
  }));
  return { index, header, leftOut };
}

/**
 * R's write.table gives its row names no place in the header, so every row has one more cell. So has a table whose
 * header lost a name. R's are told by their quotes; or by being 1, 2, 3 or words, before R's own separator or a key.
 */
export function withRowNames(heading: Heading, rows: readonly SheetRow[], text: string, separator: string): Heading {
  const columns = rows[heading.index].length;
  const body = rows.slice(heading.index + 1).filter((row) => !isEmptyRow(row));
  if (columns < 2 || body.some((row) => row.length !== columns + 1) || body.every((row) => isBlank(row[columns])))
    return heading;
  const names = body.map((row) => textOf(row[0]));
  const areQuoted = /^".*"\n"/.test(text);
  const areUsual = names.every((name, row) => Number(name) === row + 1) || !names.some(isValue);
  const keyFollows = ["date", "text"].includes(kindOf(body.map((row) => textOf(row[1]))));
  const fromR =
    new Set(names).size === names.length && (areQuoted || (areUsual && (/\s/.test(separator) || keyFollows)));
  return fromR ? { ...heading, header: ["", ...heading.header] } : heading;
}

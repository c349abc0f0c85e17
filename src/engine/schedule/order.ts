import { quote, SafehedgeError } from "../../base/errors.ts";
import { placeOf, type RowList, type Timing } from "../chunk.ts";

/** One series' entries in a list of rows. */
export interface SeriesRows {
  readonly name: string;
  readonly group: string | undefined;
  readonly from: number;
  readonly to: number;
}

/** Rows series by series, in the order in which the series first appear. */
export interface SortedRows extends Pick<RowList, "chunk" | "row"> {
  readonly series: readonly SeriesRows[];
}

/** Rows came out of time order after earlier ones were forecast. The caller starts again, and sorts them all. */
export class OutOfOrder extends Error {}

/** When a row was forecast, where its input says so; else NaN. */
export function statedMoment({ cutoff, origin }: Timing, row: number): number {
  return cutoff !== undefined ? cutoff[row] : origin !== undefined ? origin[row] : Number.NaN;
}

/** Groups rows by series, in the input's order. `taken` marks rows to leave out, by chunk. */
export function groupBySeries(chunks: readonly Timing[], taken: readonly (Uint8Array | undefined)[] = []): SortedRows {
  const numbers = new Map<string, number>();
  const series: { name: string; group: string | undefined; from: number; to: number }[] = [];
  const numbered = chunks.map(({ length, series: names, group }, index) => {
    const ofRow = new Int32Array(length);
    const skipped = taken[index];
    for (let row = 0, latest: string | undefined, number = 0; row < length; row++) {
      const name = names === undefined ? "" : names[row];
      if (skipped !== undefined && skipped[row] === 1) {
        ofRow[row] = -1;
        continue;
      }
      if (name !== latest) {
        latest = name;
        number = numbers.get(name) ?? series.push({ name, group: group?.[row], from: 0, to: 0 }) - 1;
        numbers.set(name, number);
      }
      ofRow[row] = number;
      series[number].to++;
    }
    return ofRow;
  });
  let total = 0;
  for (const one of series) [one.from, one.to, total] = [total, total, total + one.to];
  const [chunk, row] = [new Uint32Array(total), new Uint32Array(total)];
  numbered.forEach((ofRow, index) => {
    for (let at = 0; at < ofRow.length; at++) {
      if (ofRow[at] < 0) continue;
      const place = series[ofRow[at]].to++;
      chunk[place] = index;
      row[place] = at;
    }
  });
  return { chunk, row, series };
}

/** Compares two entries by when they were forecast, and then by time. */
function comparing(chunks: readonly Timing[], { chunk, row }: SortedRows): (a: number, b: number) => number {
  return (a, b) => {
    const one = chunks[chunk[a]];
    const other = chunks[chunk[b]];
    if (one.time === undefined || other.time === undefined) return 0;
    return statedMoment(one, row[a]) - statedMoment(other, row[b]) || one.time[row[a]] - other.time[row[b]];
  };
}

/** Whether every series is already in the order that `sortInTime` would give it. */
export function isInTimeOrder(chunks: readonly Timing[], rows: SortedRows): boolean {
  const compare = comparing(chunks, rows);
  return rows.series.every(({ from, to }) => {
    for (let at = from + 1; at < to; at++) if (compare(at, at - 1) < 0) return false;
    return true;
  });
}

/**
 * Sorts each series' entries by when they were forecast, and then by time.
 * Rows that share a time keep the input's order, reversed where the series came newest first.
 */
export function sortInTime(chunks: readonly Timing[], rows: SortedRows): SortedRows {
  if (!chunks[0]?.time) return rows;
  const compare = comparing(chunks, rows);
  for (const series of rows.series) {
    const { from, to } = series;
    let rises = 0;
    let falls = 0;
    for (let at = from + 1; at < to; at++) {
      const step = compare(at, at - 1);
      if (step > 0) rises++;
      else if (step < 0) falls++;
    }
    if (falls === 0) continue;
    const order = new Uint32Array(to - from).map((_, i) => from + i);
    if (rises === 0) order.reverse();
    else {
      const again = firstRepeat(
        order.sort((a, b) => compare(a, b) || a - b),
        compare,
        rises,
        falls,
      );
      if (again !== undefined) throw startsOver(placeOf(chunks[rows.chunk[again]], rows.row[again]), series.name);
    }
    for (const column of [rows.chunk, rows.row])
      column.set(
        order.map((at) => column[at]),
        from,
      );
  }
  return rows;
}

/** The first entry whose time came before, apart from it. In a series that is simply shuffled, that means nothing. */
function firstRepeat(
  order: Uint32Array,
  compare: (a: number, b: number) => number,
  rises: number,
  falls: number,
): number | undefined {
  let distinct = 1;
  let again = Infinity;
  for (let i = 1; i < order.length; i++) {
    if (compare(order[i], order[i - 1]) !== 0) distinct++;
    else if (order[i] > order[i - 1] + 1) again = Math.min(again, order[i]);
  }
  const shuffled = distinct > 3 && order.length >= 20 && Math.min(rises, falls) > 0.4 * (rises + falls);
  return shuffled || again === Infinity ? undefined : again;
}

function startsOver(place: string, series: string): SafehedgeError {
  return new SafehedgeError("input", {
    place,
    cause: `time starts over${series === "" ? "" : ` in series ${quote(series)}`}`,
    remedies: [
      { advice: "If these are several series, name the column that tells them apart", choose: { option: "series" } },
      { advice: "If they are forecasts made at several moments", choose: { option: "cutoff" } },
      { advice: "Otherwise delete the repeats, or sort the rows by time" },
    ],
  });
}

/** How many rows each series has. */
export function countRows(counts: Map<string, number>, { length, series }: Timing): Map<string, number> {
  if (series === undefined) return counts.set("", (counts.get("") ?? 0) + length);
  for (const name of series) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

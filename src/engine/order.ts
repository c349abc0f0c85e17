import { quote, SafehedgeError } from "../base/errors.ts";
import type { Timing } from "./chunk.ts";
import type { Settings } from "./settings.ts";
import { Timeline } from "./timeline.ts";

/** Consecutive rows of one chunk. */
export interface Stretch {
  readonly chunk: number;
  readonly from: number;
  readonly to: number;
}

/** The rows of all chunks, numbered straight through. */
interface Keys {
  readonly time: Float64Array;
  readonly cutoff: Float64Array;
  readonly series: Uint32Array;
  readonly names: readonly string[];
}

/**
 * All rows in the order that the replay needs: by series, cutoff and time or, when pooling, by when they were forecast.
 * Rows that share a time keep the input's order, reversed where the series came newest first.
 */
export function* inTimeOrder(chunks: readonly Timing[], { pool, block }: Settings): Generator<Stretch> {
  const starts = [0];
  for (const { length } of chunks) starts.push(starts[starts.length - 1] + length);
  const keys = collectKeys(chunks, starts);
  const order = new Uint32Array(keys.series.length);
  const groups = groupBySeries(keys, order);
  const placeOf = (row: number): string => {
    const chunk = starts.findLastIndex((start) => start <= row);
    return chunks[chunk].place?.(row - starts[chunk]) ?? `Round ${row + 1}`;
  };
  for (const rows of groups) sortSeries(rows, keys, placeOf);
  if (pool) sortPool(order, groups, keys, block);

  const chunkOf = new Uint32Array(order.length);
  for (let chunk = 0; chunk < chunks.length; chunk++) chunkOf.fill(chunk, starts[chunk], starts[chunk + 1]);
  for (let at = 0; at < order.length; ) {
    const first = order[at];
    const chunk = chunkOf[first];
    let count = 1;
    while (order[at + count] === first + count && chunkOf[first + count] === chunk) count++;
    yield { chunk, from: first - starts[chunk], to: first - starts[chunk] + count };
    at += count;
  }
}

function collectKeys(chunks: readonly Timing[], starts: readonly number[]): Keys {
  const total = starts[chunks.length];
  const time = new Float64Array(total).fill(Number.NaN);
  const cutoff = chunks.some((chunk) => chunk.cutoff) ? time.slice() : new Float64Array(0);
  const series = new Uint32Array(total);
  const numbers = new Map<string, number>();
  chunks.forEach((chunk, index) => {
    if (chunk.time) time.set(chunk.time, starts[index]);
    if (chunk.cutoff) cutoff.set(chunk.cutoff, starts[index]);
    const names = chunk.series;
    for (let row = 0; row < chunk.length; row++) {
      const name = names?.[row] ?? "";
      if (!numbers.has(name)) numbers.set(name, numbers.size);
      series[starts[index] + row] = numbers.get(name) as number;
    }
  });
  return { time, cutoff, series, names: [...numbers.keys()] };
}

/** Fills `order` series by series, and returns each series' part of it. */
function groupBySeries({ series, names }: Keys, order: Uint32Array): Uint32Array[] {
  const next = new Uint32Array(names.length + 1);
  for (const number of series) next[number + 1]++;
  for (let number = 0; number < names.length; number++) next[number + 1] += next[number];
  const groups = names.map((_, number) => order.subarray(next[number], next[number + 1]));
  for (let row = 0; row < series.length; row++) order[next[series[row]]++] = row;
  return groups;
}

function sortSeries(rows: Uint32Array, { time, cutoff, series, names }: Keys, placeOf: (row: number) => string): void {
  const compare = (a: number, b: number): number =>
    (cutoff.length > 0 && cutoff[a] - cutoff[b]) || time[a] - time[b] || 0;
  let rises = 0;
  let falls = 0;
  let ties = 0;
  for (let i = 1; i < rows.length; i++) {
    const step = compare(rows[i], rows[i - 1]);
    if (step > 0) rises++;
    else if (step < 0) falls++;
    else ties++;
  }
  if (falls === 0) return;
  if (rises === 0) {
    rows.reverse();
    return;
  }
  rows.sort(compare);
  let distinct = 1;
  let again = Infinity;
  for (let i = 1; i < rows.length; i++) {
    if (compare(rows[i], rows[i - 1]) !== 0) distinct++;
    else if (rows[i] > rows[i - 1] + 1) again = Math.min(again, rows[i]);
  }
  const shuffled = distinct > 3 && rows.length >= 20 && Math.min(rises, falls) > 0.4 * (rises + falls);
  if (shuffled || rows.length - distinct === ties) return;
  const name = names[series[again]];
  throw new SafehedgeError(
    "input",
    `${placeOf(again)}: time starts over${name === "" ? "" : ` in series ${quote(name)}`}. If these are several series, name the column that tells them apart with --series; if they are forecasts made at several moments, with --cutoff. Otherwise delete the repeats, or sort the rows by time.`,
  );
}

function sortPool(order: Uint32Array, groups: readonly Uint32Array[], keys: Keys, block: number): void {
  const { time, cutoff, series, names } = keys;
  const origin = new Float64Array(order.length);
  for (const rows of groups) {
    const timeline = new Timeline();
    for (const row of rows) {
      timeline.advance(time[row], cutoff[row] ?? Number.NaN, block);
      origin[row] = timeline.origin;
    }
  }
  const ranks = new Map(names.toSorted().map((name, rank) => [name, rank]));
  const rank = names.map((name) => ranks.get(name) as number);
  order.sort((a, b) => origin[a] - origin[b] || time[a] - time[b] || rank[series[a]] - rank[series[b]]);
}

/** How many rows each series has. */
export function countRows(counts: Map<string, number>, { length, series }: Timing): Map<string, number> {
  if (series === undefined) return counts.set("", (counts.get("") ?? 0) + length);
  for (const name of series) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

import type { Chunk } from "../../engine/chunk.ts";

/** FNV-1a, with its last bits spread so that names which differ only at the end fall far apart. */
function hashOf(name: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 2;
}

/** A copy of some rows of a chunk that states no timing. */
function pickRows(chunk: Chunk, rows: readonly number[]): Chunk {
  const pick = (values: Float64Array): Float64Array => {
    const span = values.length / chunk.length;
    const picked = new Float64Array(rows.length * span);
    for (let i = 0; i < rows.length; i++)
      for (let k = 0; k < span; k++) picked[i * span + k] = values[rows[i] * span + k];
    return picked;
  };
  const { experts, levels, categories } = chunk;
  const [series, group] = [chunk.series, chunk.group].map((names) => names && rows.map((row) => names[row]));
  const [time, zoneOffset, activity] = [chunk.time, chunk.zoneOffset, chunk.activity].map((one) => one && pick(one));
  const values = { forecasts: pick(chunk.forecasts), actual: pick(chunk.actual), activity };
  return { length: rows.length, series, group, time, zoneOffset, experts, levels, categories, ...values };
}

/**
 * A bounded number of rows in unbroken runs: the first rows of some series. Series are chosen by a hash of their names,
 * so that it does not matter whether the input is sorted by series or by time.
 */
export class SeriesSample {
  chunks: Chunk[] = [];
  /** Whether it leaves out whole series, and the later rows of some series. */
  lacksSeries = false;
  lacksRows = false;
  private readonly counts = new Map<number, number>();
  private total = 0;
  /** Series with this hash or a higher one are left out. */
  private limit = 2 ** 30;

  /** One series may take half of the rows. */
  constructor(private readonly mostRows: number) {}

  add(chunk: Chunk): void {
    const { counts } = this;
    const { length, series } = chunk;
    const rows: number[] = [];
    for (let from = 0, to = 0; from < length; from = to) {
      const name = series?.[from] ?? "";
      if (series === undefined) to = length;
      else while (to < length && series[to] === name) to++;
      const hash = hashOf(name);
      if (hash >= this.limit) continue;
      const count = counts.get(hash) ?? 0;
      const taken = Math.min(to - from, Math.floor(this.mostRows / 2) - count);
      for (let row = from; row < from + taken; row++) rows.push(row);
      counts.set(hash, count + taken);
      this.lacksRows ||= taken < to - from;
    }
    if (rows.length === 0) return;
    this.total += rows.length;
    this.chunks.push(pickRows(chunk, rows));
    if (this.total > this.mostRows) this.dropSeries();
  }

  /** Makes room to spare, so that this is seldom needed. */
  private dropSeries(): void {
    for (const [hash, count] of [...this.counts].sort(([a], [b]) => b - a)) {
      if (this.total <= 0.75 * this.mostRows) break;
      this.counts.delete(hash);
      this.total -= count;
      this.limit = hash;
    }
    this.lacksSeries = true;
    this.chunks = this.chunks.flatMap((chunk) => {
      const rows = (chunk.series ?? []).flatMap((name, row) => (hashOf(name) < this.limit ? row : []));
      return rows.length > 0 ? pickRows(chunk, rows) : [];
    });
  }
}

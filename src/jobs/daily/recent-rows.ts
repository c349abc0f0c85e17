// The two ways between a journal's entries and the engine's rows.
import {
  type Chunk,
  createIssued,
  type Explained,
  hasForecast,
  type Issued,
  speaks,
  widthOf,
} from "../../engine/chunk.ts";
import { formOf } from "./fingerprint.ts";
import { blankEntry, type Entry, type Journal } from "./journal.ts";
import { type InputRows, keyAt } from "./merge.ts";

interface Alike {
  readonly index: number;
  readonly experts: readonly string[];
  readonly categories: readonly string[] | undefined;
  readonly entries: Entry[];
}

/** Collects remembered rows into as few chunks as their experts and levels allow. */
export class RecentRows {
  private readonly groups = new Map<string, Alike>();

  /** `first` is the number that the first of its chunks will have. */
  constructor(private readonly first: number) {}

  /** Returns the chunk and the row that each entry will have. */
  add({ experts, categories }: Journal, entries: readonly Entry[]): [number, number][] {
    const names = JSON.stringify([experts, categories]);
    let latest: Entry | undefined;
    let group: Alike | undefined;
    return entries.map((entry) => {
      if (!group || entry.form !== latest?.form || Number.isNaN(entry.horizon) !== Number.isNaN(latest.horizon)) {
        const key = `${entry.form} ${Number.isNaN(entry.horizon)} ${names}`;
        group = this.groups.get(key) ?? {
          index: this.first + this.groups.size,
          experts: [...experts],
          categories,
          entries: [],
        };
        this.groups.set(key, group);
      }
      latest = entry;
      return [group.index, group.entries.push(entry) - 1];
    });
  }

  /** `hasCutoffs` says what the entries' moments are. Each chunk comes with its entries, and a place for its results. */
  build(hasCutoffs: boolean): { chunk: Chunk; entries: readonly Entry[]; issued: Issued }[] {
    return [...this.groups.values()].map((group) => {
      const chunk = chunkOf(group, hasCutoffs);
      return { chunk, entries: group.entries, issued: createIssued(chunk) };
    });
  }
}

function chunkOf({ experts, categories, entries }: Alike, hasCutoffs: boolean): Chunk {
  const { length } = entries;
  const column = (value: (entry: Entry) => number): Float64Array => {
    const values = new Float64Array(length);
    for (let row = 0; row < length; row++) values[row] = value(entries[row]);
    return values;
  };
  const levels = entries[0].levels.length > 0 ? Float64Array.from(entries[0].levels) : undefined;
  const width = widthOf({ levels, categories });
  const forecasts = new Float64Array(length * experts.length * width).fill(Number.NaN);
  const [combined, baseline] = [0, 1].map(() => new Float64Array(length * width));
  entries.forEach((entry, row) => {
    forecasts.set(entry.forecasts, row * experts.length * width);
    for (let k = 0; k < width; k++) {
      combined[row * width + k] = entry.issued[k];
      baseline[row * width + k] = entry.issued[width + k];
    }
  });
  const moments = column(({ moment, cutoff }) => (Number.isNaN(moment) ? cutoff : moment));
  return {
    length,
    experts,
    levels,
    categories,
    forecasts,
    actual: column(({ actual }) => actual),
    time: column(({ time }) => time),
    cutoff: hasCutoffs ? moments : undefined,
    origin: hasCutoffs ? undefined : moments,
    known: column(({ known }) => known),
    horizon: Number.isNaN(entries[0].horizon) ? undefined : Int32Array.from(entries, ({ horizon }) => horizon),
    anchor: column(({ anchor }) => anchor),
    zoneOffset: column(({ zoneOffset }) => zoneOffset),
    label: (row) => entries[row].label,
    place: (row) => `The remembered row for ${entries[row].label ?? entries[row].time}`,
    asIssued: { combined, baseline, trust: column(({ trust }) => trust), bestLead: column(({ bestLead }) => bestLead) },
  };
}

/** The entry of an input's row that was just forecast or passed over. Its experts join the journal's. */
export function entryOf(input: InputRows, at: number, journal: Journal): Entry {
  const [chunk, row] = [input.timed[input.chunk[at]], input.row[at]];
  const entry = blankEntry(keyAt(input, at));
  entry.actual = chunk.actual[row];
  entry.known = chunk.known?.[row] ?? entry.time;
  entry.zoneOffset = chunk.zoneOffset?.[row] ?? Number.NaN;
  if (!hasForecast(chunk, row)) return entry;

  const { combined, baseline, explained } = input.issued[input.chunk[at]];
  const { weights, offset, trust } = explained as Explained;
  const width = widthOf(chunk);
  const columns = new Map<string, number>();
  chunk.experts.forEach((name, column) => {
    if (speaks(chunk, row, column)) columns.set(name, row * chunk.experts.length + column);
  });
  const known = new Set(journal.experts);
  for (const name of [...columns.keys()].sort()) if (!known.has(name)) journal.experts.push(name);
  const forecasts: number[] = [];
  const why = [offset[row]];
  for (const name of journal.experts) {
    const cell = columns.get(name);
    for (let k = 0; k < width; k++) forecasts.push(cell === undefined ? Number.NaN : chunk.forecasts[cell * width + k]);
    why.push(cell === undefined ? Number.NaN : weights[cell]);
  }
  entry.horizon = chunk.horizon?.[row] ?? Number.NaN;
  entry.anchor = chunk.anchor?.[row] ?? Number.NaN;
  entry.fingerprint = input.fingerprints.of(chunk, row);
  entry.form = formOf(chunk);
  entry.label = chunk.label?.(row);
  entry.levels = [...(chunk.levels ?? [])];
  entry.forecasts = forecasts;
  entry.issued = [
    ...combined.subarray(row * width, (row + 1) * width),
    ...baseline.subarray(row * width, (row + 1) * width),
  ];
  entry.trust = trust[row];
  entry.explained = why;
  return entry;
}

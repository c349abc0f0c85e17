import { decodeNumbers, encodeNumbers } from "../../base/encoding.ts";
import type { Ticket } from "../../engine/round.ts";

/** Where a row stands in its series. `nth` counts the rows that share its cutoff and time. */
export interface Moment {
  readonly cutoff: number;
  readonly time: number;
  readonly nth: number;
}

/** A cutoff of NaN, which stands for none, ties with any other. */
export function compareMoments(a: Moment, b: Moment): number {
  return a.cutoff - b.cutoff || a.time - b.time || a.nth - b.nth;
}

/** A round that was issued. */
export interface Entry extends Moment {
  /** The outcome that counts. NaN while pending, and for good once given up. */
  actual: number;
  /** Stands for the experts' forecasts, and `form` for their levels. */
  readonly fingerprint: number;
  readonly form: number;
  readonly width: number;
  /** The combined forecast and the baseline; then, if they were asked for, the offset and the weights by roster. */
  readonly issued: readonly number[];
  /** Set while it is pending from an earlier run. */
  ticket?: Ticket;
}

const FIELDS = ["cutoff", "time", "nth", "actual", "fingerprint", "form", "width", "size"] as const;
type Field = (typeof FIELDS)[number];

/** Numbers by field. `size` is how many of the numbers in `issued` each entry has. */
export type SavedEntries = Readonly<Record<Field | "issued", string>> & { readonly length: number };

function byField<T>(make: (field: Field) => T): Record<Field, T> {
  const record = {} as Record<Field, T>;
  for (const field of FIELDS) record[field] = make(field);
  return record;
}

/** A constant column is stored as one number, and one that rises evenly as its first two. */
function encodeColumn(values: readonly number[]): string {
  const [first, second] = values;
  if (values.every((value) => Object.is(value, first))) return encodeNumbers(values.slice(0, 1));
  const even = values.every((value, i) => Object.is(value, first + i * (second - first)));
  return encodeNumbers(even ? [first, second] : values);
}

function decodeColumn(text: string, length: number): number[] {
  const stored = decodeNumbers(text);
  if (stored.length === length) return stored;
  if (stored.length !== 1 && stored.length !== 2) throw new Error("a column of issued forecasts has the wrong size");
  const [first, second] = stored;
  const values = new Array<number>(length).fill(first);
  if (stored.length === 2) for (let i = 1; i < length; i++) values[i] = first + i * (second - first);
  return values;
}

/** Entries held by column. A state has dozens for each series and a run looks at few, so objects are made on demand. */
export class Entries {
  constructor(
    private readonly columns: Record<Field, number[]> = byField(() => []),
    private readonly issued: number[] = [],
  ) {}

  static restore(saved: SavedEntries): Entries {
    const columns = byField((field) => decodeColumn(saved[field], saved.length));
    const entries = new Entries(columns, decodeNumbers(saved.issued));
    if (entries.startOf(saved.length) !== entries.issued.length)
      throw new Error("its record of issued forecasts has the wrong size");
    return entries;
  }

  get length(): number {
    return this.columns.time.length;
  }

  get times(): readonly number[] {
    return this.columns.time;
  }

  push(entry: Entry): void {
    for (const field of FIELDS) this.columns[field].push(field === "size" ? entry.issued.length : entry[field]);
    for (const value of entry.issued) this.issued.push(value);
  }

  append(others: Entries): void {
    for (const field of FIELDS) this.columns[field].push(...others.columns[field]);
    for (const value of others.issued) this.issued.push(value);
  }

  /** Those for this time. */
  at(time: number): Entry[] {
    const { times } = this;
    const found: Entry[] = [];
    for (let i = times.indexOf(time); i >= 0; i = times.indexOf(time, i + 1)) found.push(this.entry(i));
    return found;
  }

  dropFirst(count: number): void {
    this.issued.splice(0, this.startOf(count));
    for (const field of FIELDS) this.columns[field].splice(0, count);
  }

  all(): Entry[] {
    const all: Entry[] = [];
    for (let i = 0, start = 0; i < this.length; start += this.columns.size[i++]) all.push(this.entry(i, start));
    return all;
  }

  save(): SavedEntries {
    const columns = byField((field) => encodeColumn(this.columns[field]));
    return { length: this.length, ...columns, issued: encodeNumbers(this.issued) };
  }

  private entry(i: number, start = this.startOf(i)): Entry {
    const { cutoff, time, nth, actual, fingerprint, form, width, size } = this.columns;
    return {
      cutoff: cutoff[i],
      time: time[i],
      nth: nth[i],
      actual: actual[i],
      fingerprint: fingerprint[i],
      form: form[i],
      width: width[i],
      issued: this.issued.slice(start, start + size[i]),
    };
  }

  private startOf(index: number): number {
    let start = 0;
    for (let i = 0; i < index; i++) start += this.columns.size[i];
    return start;
  }
}

import { decodeNumbers, encodeNumbers } from "../../base/encoding.ts";
import type { Ticket } from "../../engine/round.ts";

/** How many scored or given-up rounds of a series are remembered. */
export const WINDOW = 64;
/** How many rows and outcomes may wait for a series to reach their time. */
export const MOST_AHEAD = 1000;

/** Where a row stands in its series. `nth` counts the rows that share its cutoff and time. */
export interface Moment {
  readonly cutoff: number;
  readonly time: number;
  readonly nth: number;
}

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
  readonly issued: ArrayLike<number>;
  /** While it is pending. */
  ticket: Ticket | undefined;
}

/** An outcome that came before its forecast. */
export interface Early extends Moment {
  readonly actual: number;
}

/** Numbers by field. A field that is the same in all rows is stored once. */
type Columns = Readonly<Record<string, string>>;

export interface SavedJournal {
  readonly length: number;
  /** Those settled, in the order of settling; then those pending, in the order of issue. */
  readonly entries: Columns;
  readonly issued: string;
  readonly gaps: string;
  readonly early: string;
  readonly categories?: readonly string[];
}

const FIELDS = ["cutoff", "time", "nth", "actual", "fingerprint", "form", "width"] as const;

function encodeColumn(values: readonly number[]): string {
  return encodeNumbers(values.every((value) => Object.is(value, values[0])) ? values.slice(0, 1) : values);
}

function decodeRows(text: string, width: number): Float64Array[] {
  const numbers = decodeNumbers(text);
  return Array.from({ length: numbers.length / width }, (_, row) => numbers.subarray(row * width, (row + 1) * width));
}

/** What a series remembers beyond its learner, so that a row which comes again is known for what it is. */
export class Journal {
  /** By the ticket's id. */
  readonly pending = new Map<number, Entry>();
  /** Rows without a forecast after the latest one with. They count towards blocks only once a later row is forecast. */
  gaps: Moment[] = [];
  early: Early[] = [];
  categories: readonly string[] | undefined;
  private settled: Entry[] = [];

  add(entry: Entry, id: number): void {
    this.pending.set(id, entry);
  }

  settle({ id }: Ticket): void {
    const entry = this.pending.get(id) as Entry;
    this.pending.delete(id);
    entry.ticket = undefined;
    if (this.settled.push(entry) === 2 * WINDOW) this.settled = this.settled.slice(WINDOW);
  }

  entries(): Entry[] {
    return [...this.settled.slice(-WINDOW), ...this.pending.values()];
  }

  save(): SavedJournal {
    const entries = this.entries();
    const nearest = <T extends Moment>(rows: readonly T[]): T[] => rows.toSorted(compareMoments).slice(0, MOST_AHEAD);
    const columns = FIELDS.map((field) => [field, encodeColumn(entries.map((entry) => entry[field]))]);
    const numbers: number[] = [];
    for (const { issued } of entries) for (let i = 0; i < issued.length; i++) numbers.push(issued[i]);
    return {
      length: entries.length,
      entries: { ...Object.fromEntries(columns), size: encodeColumn(entries.map(({ issued }) => issued.length)) },
      issued: encodeNumbers(numbers),
      gaps: encodeNumbers(nearest(this.gaps).flatMap(({ cutoff, time, nth }) => [cutoff, time, nth])),
      early: encodeNumbers(nearest(this.early).flatMap(({ time, nth, actual }) => [time, nth, actual])),
      categories: this.categories,
    };
  }

  /** `tickets` are the series' pending ones, in order of issue. */
  restore(saved: SavedJournal, tickets: readonly Ticket[]): void {
    const [cutoff, time, nth, actual, fingerprint, form, width, size] = [...FIELDS, "size"].map((field) => {
      const values = decodeNumbers(saved.entries[field]);
      return values.length === 1 ? new Float64Array(saved.length).fill(values[0]) : values;
    });
    const issued = decodeNumbers(saved.issued);
    const settled = saved.length - tickets.length;
    let at = 0;
    for (let i = 0; i < saved.length; at += size[i++]) {
      const ticket = i < settled ? undefined : tickets[i - settled];
      const entry = {
        cutoff: cutoff[i],
        time: time[i],
        nth: nth[i],
        actual: actual[i],
        fingerprint: fingerprint[i],
        form: form[i],
        width: width[i],
        issued: issued.subarray(at, at + size[i]),
        ticket,
      };
      if (ticket) this.add(entry, ticket.id);
      else this.settled.push(entry);
    }
    if (settled < 0 || at !== issued.length) throw new Error("its record of issued forecasts has the wrong size");
    this.gaps = decodeRows(saved.gaps, 3).map(([cutoff, time, nth]) => ({ cutoff, time, nth }));
    this.early = decodeRows(saved.early, 3).map(([time, nth, actual]) => ({ cutoff: Number.NaN, time, nth, actual }));
    this.categories = saved.categories;
  }
}

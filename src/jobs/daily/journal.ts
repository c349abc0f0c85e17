import { decodeNumbers, encodeNumbers } from "../../base/encoding.ts";
import type { Ticket } from "../../engine/round.ts";
import { Entries, type Entry, type Moment, type SavedEntries } from "./entries.ts";

/** How many scored or given-up rounds of a series are remembered. */
const WINDOW = 64;
/** How many empty rows, and how many outcomes, may wait for a series to reach their time. */
export const MOST_AHEAD = 1000;

/** An outcome that came before its forecast. It holds for every cutoff, so its own is NaN. */
export interface Early extends Moment {
  readonly actual: number;
}

export interface SavedJournal {
  /** In the order of settling, and in the order of issue. */
  readonly settled: SavedEntries;
  readonly pending: SavedEntries;
  readonly latest: string;
  readonly forgotten: string;
  readonly gaps: string;
  readonly early: string;
  readonly categories?: readonly string[];
}

function encodeMoments(moments: readonly Moment[]): string {
  return encodeNumbers(moments.flatMap(({ cutoff, time, nth }) => [cutoff, time, nth]));
}

function decodeTriples(text: string): number[][] {
  const numbers = decodeNumbers(text);
  return Array.from({ length: numbers.length / 3 }, (_, row) => numbers.slice(3 * row, 3 * row + 3));
}

function decodeMoments(text: string): Moment[] {
  return decodeTriples(text).map(([cutoff, time, nth]) => ({ cutoff, time, nth }));
}

/** What a series remembers beyond its learner, so that a row which comes again is known for what it is. */
export class Journal {
  /** By the ticket's id. */
  readonly pending = new Map<number, Entry>();
  settled = new Entries();
  /** The latest round issued. */
  latest: Moment | undefined;
  /** The latest time of any round that has left the window. */
  forgotten = -Infinity;
  /** Rows without a forecast after `latest`, in order. They count towards blocks only once a later row is forecast. */
  gaps: Moment[] = [];
  /** In order. */
  early: Early[] = [];
  categories: readonly string[] | undefined;

  add(entry: Entry, id: number): void {
    this.pending.set(id, entry);
    this.latest = entry;
  }

  settle({ id }: Ticket): void {
    this.settled.push(this.pending.get(id) as Entry);
    this.pending.delete(id);
    if (this.settled.length === WINDOW + WINDOW / 4) this.forget();
  }

  save(): SavedJournal {
    this.forget();
    const pending = new Entries();
    for (const entry of this.pending.values()) pending.push(entry);
    return {
      settled: this.settled.save(),
      pending: pending.save(),
      latest: encodeMoments(this.latest ? [this.latest] : []),
      forgotten: encodeNumbers([this.forgotten]),
      gaps: encodeMoments(this.gaps.slice(0, MOST_AHEAD)),
      early: encodeNumbers(this.early.flatMap(({ time, nth, actual }) => [time, nth, actual])),
      categories: this.categories,
    };
  }

  /** `tickets` are the series' pending ones, in order of issue. */
  restore(saved: SavedJournal, tickets: readonly Ticket[]): void {
    this.settled = Entries.restore(saved.settled);
    const pending = Entries.restore(saved.pending).all();
    if (pending.length !== tickets.length) throw new Error("a pending forecast is not on record");
    tickets.forEach((ticket, i) => {
      pending[i].ticket = ticket;
      this.pending.set(ticket.id, pending[i]);
    });
    [this.latest] = decodeMoments(saved.latest);
    [this.forgotten] = decodeNumbers(saved.forgotten);
    this.gaps = decodeMoments(saved.gaps);
    this.early = decodeTriples(saved.early).map(([time, nth, actual]) => ({ cutoff: Number.NaN, time, nth, actual }));
    this.categories = saved.categories;
  }

  private forget(): void {
    const excess = this.settled.length - WINDOW;
    if (excess <= 0) return;
    this.forgotten = Math.max(this.forgotten, ...this.settled.times.slice(0, excess));
    this.settled.dropFirst(excess);
  }
}

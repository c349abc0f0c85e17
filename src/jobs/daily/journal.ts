import { decodeNumbers, encodeNumbers } from "../../base/encoding.ts";
import type { Ticket } from "../../engine/round.ts";
import { Entries, type Entry, type Moment, type SavedEntries } from "./entries.ts";
import { type SavedWindow, Window } from "./window.ts";

/** How many empty rows, and how many outcomes, may wait for a series to reach their time. */
export const MOST_AHEAD = 1000;

/** An outcome that came before its forecast. It holds for every cutoff, so its own is NaN. */
export interface Early extends Moment {
  readonly actual: number;
}

export interface SavedJournal {
  readonly settled: SavedWindow;
  /** In the order of issue. */
  readonly pending: SavedEntries;
  readonly latest: string;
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
  readonly settled = new Window();
  /** The latest round issued. */
  latest: Moment | undefined;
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
    this.settled.add(this.pending.get(id) as Entry);
    this.pending.delete(id);
  }

  save(): SavedJournal {
    const pending = new Entries();
    for (const entry of this.pending.values()) pending.push(entry);
    return {
      settled: this.settled.save(),
      pending: pending.save(),
      latest: encodeMoments(this.latest ? [this.latest] : []),
      gaps: encodeMoments(this.gaps.slice(0, MOST_AHEAD)),
      early: encodeNumbers(this.early.flatMap(({ time, nth, actual }) => [time, nth, actual])),
      categories: this.categories,
    };
  }

  /** `tickets` are the series' pending ones, in order of issue. */
  restore(saved: SavedJournal, tickets: readonly Ticket[]): void {
    this.settled.restore(saved.settled);
    const pending = Entries.restore(saved.pending).all();
    if (pending.length !== tickets.length) throw new Error("a pending forecast is not on record");
    tickets.forEach((ticket, i) => {
      pending[i].ticket = ticket;
      this.pending.set(ticket.id, pending[i]);
    });
    [this.latest] = decodeMoments(saved.latest);
    this.gaps = decodeMoments(saved.gaps);
    this.early = decodeTriples(saved.early).map(([time, nth, actual]) => ({ cutoff: Number.NaN, time, nth, actual }));
    this.categories = saved.categories;
  }
}

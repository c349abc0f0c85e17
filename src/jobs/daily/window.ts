import { decodeNumbers, encodeNumbers } from "../../base/encoding.ts";
import { Entries, type Entry, type SavedEntries } from "./entries.ts";

/** How many scored or given-up rounds of a series are remembered. */
const SIZE = 64;
/** Trimming after every round would be slow. */
const SLACK = 16;

export interface SavedWindow extends SavedEntries {
  readonly forgotten: string;
}

/** A series' latest settled rounds, in the order of settling. */
export class Window {
  /** The latest time of any round that has left the window. */
  forgotten = -Infinity;
  /** Those of earlier runs stay encoded unless a row asks for one, which most runs of new rows never do. */
  private stored: SavedWindow | undefined;
  private storedUntil = -Infinity;
  private opened: Entries | undefined;
  private added: Entries | undefined;

  restore(saved: SavedWindow): void {
    this.stored = saved;
    this.storedUntil = Math.max(...Entries.restore(saved).times);
    [this.forgotten] = decodeNumbers(saved.forgotten);
  }

  /** The times of earlier runs' rounds. */
  get times(): readonly number[] {
    return this.open().times;
  }

  /** Earlier runs' rounds for this time. */
  at(time: number): Entry[] {
    return time > this.storedUntil ? [] : this.open().at(time);
  }

  add(entry: Entry): void {
    this.added ??= new Entries();
    this.added.push(entry);
    if (this.added.length === SIZE + SLACK) this.trim(this.added);
  }

  save(): SavedWindow {
    if (this.stored && !this.added) return this.stored;
    const all = this.decode();
    if (this.added) all.append(this.added);
    this.trim(all);
    return { ...all.save(), forgotten: encodeNumbers([this.forgotten]) };
  }

  private open(): Entries {
    this.opened ??= this.decode();
    return this.opened;
  }

  private decode(): Entries {
    return this.stored ? Entries.restore(this.stored) : new Entries();
  }

  private trim(entries: Entries): void {
    const excess = Math.max(0, entries.length - SIZE);
    this.forgotten = Math.max(this.forgotten, ...entries.times.slice(0, excess));
    entries.dropFirst(excess);
  }
}

import type { Ticket } from "./round.ts";

/** Tickets in order of arrival. They are linked, so that adding and removing allocate nothing. */
class TicketQueue {
  first: Ticket | undefined = undefined;
  last: Ticket | undefined = undefined;

  push(ticket: Ticket): void {
    ticket.next = undefined;
    if (this.last) this.last.next = ticket;
    else this.first = ticket;
    this.last = ticket;
  }

  /** Unlinks a ticket, given the one before it. */
  remove(ticket: Ticket, before: Ticket | undefined): void {
    if (before) before.next = ticket.next;
    else this.first = ticket.next;
    if (this.last === ticket) this.last = before;
  }

  *[Symbol.iterator](): Generator<Ticket> {
    for (let ticket = this.first; ticket; ticket = ticket.next) yield ticket;
  }
}

/** Where a series stands in time, and which of its forecasts are pending. */
export class Timeline {
  readonly state = {
    /** Blocks begun, and rows in the latest. */
    blocks: 0,
    rows: 0,
    /** Of the latest row. */
    time: Number.NaN,
    cutoff: Number.NaN,
    /** The time of the latest block's first row. */
    start: Number.NaN,
    /** The number of blocks at the latest forecast, before which outcomes were released. */
    released: 0,
    /** Rows that shared their time with the row before. */
    repeats: 0,
    /** 1 while an overdue forecast holds an outcome that came late. */
    late: 0,
  };
  /** Forecasts whose outcomes are not due yet. */
  readonly waiting = new TicketQueue();
  /** Forecasts whose outcomes were due and did not come. */
  readonly overdue = new TicketQueue();

  /** Moves to the next row. Rows that share a cutoff, or else a time, stay in one block. */
  advance(time: number, cutoff: number, blockRows: number): void {
    const { state } = this;
    if (this.startsBlock(time, cutoff, blockRows)) {
      state.blocks++;
      state.rows = 0;
      state.start = time;
    }
    if (time === state.time && Number.isNaN(cutoff)) state.repeats++;
    state.rows++;
    state.time = time;
    state.cutoff = cutoff;
  }

  /** Moves over blocks of one row each, the last at this time. */
  skip(blocks: number, time: number): void {
    const { state } = this;
    state.blocks += blocks;
    state.released = state.blocks;
    state.rows = 1;
    state.start = time;
    state.time = time;
  }

  /** When the latest block was forecast. */
  get origin(): number {
    return Number.isNaN(this.state.cutoff) ? this.state.start : this.state.cutoff;
  }

  private startsBlock(time: number, cutoff: number, blockRows: number): boolean {
    const { state } = this;
    if (state.blocks === 0) return true;
    return Number.isNaN(cutoff) ? state.rows >= blockRows && time !== state.time : cutoff !== state.cutoff;
  }

  /** Whether a row at this time would come before the latest one. */
  isPast(time: number, cutoff: number): boolean {
    const { state } = this;
    return cutoff < state.cutoff || (time < state.time && !(cutoff > state.cutoff));
  }

  /** In order of issue. */
  pending(): Ticket[] {
    return [...this.overdue, ...this.waiting].sort((a, b) => a.id - b.id);
  }
}

import { SafehedgeError } from "../base/errors.ts";
import type { Engine } from "./engine.ts";
import type { Ticket } from "./round.ts";
import type { Track } from "./track.ts";

/**
 * A live series' pending forecasts, by id. If the caller gave a schedule (`delay` or `patience`), it says when an
 * outcome is due. Otherwise one is due once a later one has come, so that any number may be pending at first.
 */
export class Outstanding {
  /** In order of issue. */
  private readonly byId: Map<number, Ticket>;

  constructor(
    private readonly engine: Engine,
    private readonly track: Track,
    private readonly scheduled: boolean,
    tickets: readonly Ticket[],
  ) {
    this.byId = new Map(tickets.map((ticket) => [ticket.id, ticket]));
  }

  tickets(): Ticket[] {
    return [...this.byId.values()];
  }

  add(ticket: Ticket): void {
    const { blocks } = this.track.timeline.state;
    ticket.block = blocks - 1;
    ticket.actual = Number.NaN;
    if (this.scheduled) ticket.due = blocks + this.engine.plan.settings.delay;
    this.byId.set(ticket.id, ticket);
  }

  find(id: number): Ticket {
    const ticket = this.byId.get(id);
    if (ticket) return ticket;
    const issued = Number.isInteger(id) && id >= 0 && id < this.track.counts.issued;
    const cause = issued
      ? "was already scored or given up, and counts only once"
      : "was never issued. Pass the id that predict returned";
    throw new SafehedgeError("not-pending", `Forecast ${String(id)} ${cause}.`);
  }

  score(ticket: Ticket, actual: number): void {
    const { counts, timeline } = this.track;
    for (let id = counts.latestScored + 1; !this.scheduled && id < ticket.id; id++) {
      const overtaken = this.byId.get(id);
      if (overtaken) overtaken.due = Math.max(timeline.state.blocks - 1, overtaken.block + 1);
    }
    this.byId.delete(ticket.id);
    ticket.actual = actual;
    this.engine.clock = timeline.state.blocks + 1;
    this.engine.score(this.track, ticket);
  }

  giveUp(ticket: Ticket): void {
    this.byId.delete(ticket.id);
    this.engine.abandon(this.track, ticket);
  }

  giveUpOverdue(): void {
    const current = this.track.timeline.state.blocks - 1;
    for (const ticket of this.byId.values()) {
      if (ticket.due < 0 || current - ticket.due < this.engine.plan.settings.patience) return;
      this.giveUp(ticket);
    }
  }
}

import { canonical, checksumOf, decodeNumbers, encodeNumbers } from "../base/encoding.ts";
import { SafehedgeError } from "../base/errors.ts";
import { flatten, keepWhole, refill, type StateTree } from "../base/state.ts";
import type { Engine } from "./engine.ts";
import type { Learners } from "./learners.ts";
import { Ticket } from "./round.ts";
import type { Track } from "./track.ts";

/** The version of snapshots and state files. Any change to a state tree or a packed round needs a new one, and a migration. */
export const FORMAT = 1;

/** Learners as plain JSON. `numbers` is a flattened state tree. */
export interface SavedLearners {
  readonly experts: readonly string[];
  readonly lanes: readonly number[];
  readonly numbers: string;
}

/** A series as plain JSON. When pooled, its `experts` are empty: the pool has them. */
export interface SavedTrack extends SavedLearners {
  readonly series: string;
  readonly rounds: number | null;
  readonly pending: readonly { readonly label?: string; readonly numbers: string }[];
}

const TICKET_FIELDS = [
  "id",
  "block",
  "horizon",
  "time",
  "cutoff",
  "known",
  "actual",
  "due",
  "experts",
  "width",
] as const;

export function damaged(what: string, cause: string): SafehedgeError {
  return new SafehedgeError(
    "state",
    `${what} is damaged: ${cause}. Restore it from a backup, or start afresh from the history.`,
  );
}

export function seal<T extends object>(content: T): T & { checksum: string } {
  return { ...content, checksum: checksumOf(canonical(content)) };
}

/** The content of something sealed, if it is whole. */
export function unseal<T extends object>(sealed: unknown, what: string): T {
  if (typeof sealed !== "object" || sealed === null) throw damaged(what, "it is not a JSON object");
  const { checksum, ...content } = sealed as { checksum?: unknown };
  if (checksum !== checksumOf(canonical(content))) throw damaged(what, "its checksum does not match");
  return content as T;
}

/** Refuses what is not ours, or comes from a later version. It runs before the checksum, which may change with the format. */
export function checkFormat(saved: unknown, kind: string, what: string): void {
  const { safehedge, format } = (saved ?? {}) as { safehedge?: unknown; format?: unknown };
  if (typeof saved === "string")
    throw new SafehedgeError("state", `${what} is text. Pass it through JSON.parse first.`);
  if (safehedge !== kind) throw damaged(what, `it does not begin as a safehedge ${kind} does`);
  if (typeof format === "number" && format > FORMAT) {
    throw new SafehedgeError(
      "state",
      `${what} has format ${format}, from a newer safehedge; this one reads format ${FORMAT}. Upgrade safehedge.`,
    );
  }
  if (format !== FORMAT) throw damaged(what, "it has no valid format version");
}

/** Runs a restoration, in which any failure means that the saved data does not fit together. */
export function restoring<T>(what: string, restore: () => T): T {
  try {
    return restore();
  } catch (error) {
    if (error instanceof SafehedgeError && error.code === "state") throw error;
    throw damaged(what, `its parts do not fit together (${(error as Error).message.replace(/\.$/, "")})`);
  }
}

export function fill(tree: StateTree, numbers: string): void {
  if (!refill(tree, decodeNumbers(numbers))) throw new Error("wrong count of numbers");
}

export function savePool(pool: Learners, extra: StateTree): SavedLearners {
  return { experts: pool.roster.names, lanes: pool.ownLanes(), numbers: encodeNumbers(flatten([pool.state, extra])) };
}

export function restorePool(engine: Engine, pool: Learners, extra: StateTree, saved: SavedLearners): void {
  if (saved.experts.length > 0) pool.admit(engine.rosterOf(saved.experts));
  for (const lane of saved.lanes) pool.at(lane);
  fill([pool.state, extra], saved.numbers);
}

export function saveTrack(engine: Engine, track: Track, tickets: readonly Ticket[]): SavedTrack {
  engine.park();
  engine.follow(track);
  const pending = tickets.map((ticket) => {
    const size = engine.round.packedSize(ticket.experts, ticket.width, engine.memoSizeOf(track, ticket));
    const fields = TICKET_FIELDS.map((field) => ticket[field]);
    const numbers = encodeNumbers(flatten([ticket.levels, ticket.packed.subarray(0, size)], fields));
    return ticket.label === undefined ? { numbers } : { label: ticket.label, numbers };
  });
  return {
    series: track.name,
    rounds: Number.isNaN(track.rounds) ? null : track.rounds,
    experts: engine.pool ? [] : track.roster.names,
    lanes: track.learners.ownLanes(),
    numbers: encodeNumbers(flatten(track.state)),
    pending,
  };
}

/** Builds the series again. Its pending tickets come back in order of issue, booked with the net but in no queue. */
export function restoreTrack(engine: Engine, saved: SavedTrack): { track: Track; tickets: Ticket[] } {
  const track = engine.open(saved.series, saved.rounds ?? Number.NaN);
  if (engine.pool) engine.follow(track);
  else if (saved.experts.length > 0) track.admit(engine.rosterOf(saved.experts));
  for (const lane of saved.lanes) track.learners.at(lane);
  const tickets = saved.pending.map(({ label, numbers }) =>
    restoreTicket(engine, track, decodeNumbers(numbers), label),
  );
  for (const ticket of tickets) {
    const round = engine.reopen(track, ticket);
    track.net?.ledger.exposure.book(round, round.issued);
  }
  fill(track.state, saved.numbers);
  return { track, tickets };
}

function restoreTicket(engine: Engine, track: Track, numbers: readonly number[], label: string | undefined): Ticket {
  const ticket = new Ticket();
  TICKET_FIELDS.forEach((field, i) => {
    ticket[field] = keepWhole(numbers[i]);
  });
  const start = TICKET_FIELDS.length + (engine.plan.context.shape === "quantile" ? ticket.width : 0);
  if (start > TICKET_FIELDS.length) ticket.levels = new Float64Array(numbers.slice(TICKET_FIELDS.length, start));
  ticket.packed = new Float64Array(numbers.slice(start));
  ticket.label = label;
  const size = engine.round.packedSize(ticket.experts, ticket.width, engine.memoSizeOf(track, ticket));
  if (ticket.packed.length !== size || ticket.experts > track.roster.names.length)
    throw new Error("a pending forecast has the wrong size");
  return ticket;
}

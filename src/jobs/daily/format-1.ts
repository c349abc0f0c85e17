// The lines of a state of format 1, as released, in the present format.
import { decodeNumbers, encodeNumbers } from "../../base/encoding.ts";
import type { Settings } from "../../engine/settings.ts";
import type { SavedAccount } from "../../engine/state/account.ts";
import {
  migratePool,
  migrateTrack,
  type OldLearners,
  type OldTrack,
  type Ticket,
} from "../../engine/state/format-1/track.ts";
import type { Part } from "../../layouts/dataset.ts";
import { blankEntry, compareKeys, type Entry, Journal } from "./journal.ts";
import { saveJournal, triplesOf } from "./journal-format.ts";
import type { PoolLine, SeriesLine } from "./state-format.ts";

type OldEntries = Readonly<
  Record<"cutoff" | "time" | "nth" | "actual" | "fingerprint" | "form" | "width" | "size" | "issued", string>
> & {
  readonly length: number;
};

interface OldSeries extends OldTrack {
  readonly series: string;
  readonly journal: {
    readonly settled: OldEntries & { readonly forgotten: string };
    readonly pending: OldEntries;
    readonly latest: string;
    readonly gaps: string;
    readonly early: string;
    readonly categories?: readonly string[];
  };
}

type StoredPart = Part & { readonly settings: Settings };

/** Each line tells its own format, since the Spark helper keeps series of several runs under one header. */
export function isOfFormat1(line: object): boolean {
  return "numbers" in line;
}

export function migratePoolLine(line: object, { name, shape, settings }: StoredPart): PoolLine {
  return { kind: "pool", part: name, group: "", ...migratePool(line as OldLearners, shape, settings) };
}

/** A constant column was stored as one number, and one that rose evenly as its first two. */
function readColumn(text: string, length: number): number[] {
  const stored = decodeNumbers(text);
  if (stored.length === length) return stored;
  if (stored.length !== 1 && stored.length !== 2) throw new Error("a column of issued forecasts has the wrong size");
  const [first, second] = stored;
  return Array.from({ length }, (_, i) => (stored.length === 1 || i === 0 ? first : first + i * (second - first)));
}

function readEntries(saved: OldEntries): Entry[] {
  const names = ["cutoff", "time", "nth", "actual", "fingerprint", "form", "width", "size"] as const;
  const [cutoff, time, nth, actual, fingerprint, form, width, size] = names.map((name) =>
    readColumn(saved[name], saved.length),
  );
  const numbers = decodeNumbers(saved.issued);
  return time.map((_, i) => {
    const own = numbers.splice(0, size[i]);
    return {
      ...blankEntry({ cutoff: cutoff[i], time: time[i], nth: nth[i] }),
      stage: "settled",
      moment: Number.isNaN(cutoff[i]) ? time[i] : cutoff[i],
      actual: actual[i],
      fingerprint: fingerprint[i],
      form: form[i],
      issued: own.slice(0, 2 * width[i]),
      explained: own.slice(2 * width[i]),
    };
  });
}

/** `pool` is the line of the pool that the series shares, if any. */
export function migrateSeriesLine(
  line: object,
  { name, shape, settings }: StoredPart,
  pool: object | undefined,
): SeriesLine {
  const old = line as OldSeries;
  const migrated = migrateTrack(old, shape, settings, true, pool as OldLearners | undefined);
  const { account, learner, tickets, latest } = migrated;
  const settled = readEntries(old.journal.settled).map((entry) => ({ ...entry, givenUp: Number.isNaN(entry.actual) }));
  const pending = readEntries(old.journal.pending);
  if (pending.length !== tickets.length) throw new Error("a pending forecast is not on record");
  // The latest block may still grow, so it is replayed like any recent round. Nothing in it had been scored.
  const held = tickets.filter(({ block }) => block < account.rounds - 1).length;
  tickets.forEach((ticket, i) => {
    Object.assign(pending[i], {
      stage: "held",
      id: ticket.id,
      known: ticket.known,
      label: ticket.label,
      trust: ticket.trust,
    });
    if (i >= held) reopen(pending[i], ticket, latest.start);
  });
  const ahead = triplesOf(old.journal.gaps).map(([cutoff, time, nth]) => blankEntry({ cutoff, time, nth }));

  const journal = new Journal();
  journal.entries = [...[...settled, ...pending.slice(0, held)].sort(compareKeys), ...pending.slice(held), ...ahead];
  journal.experts = [...account.experts];
  journal.categories = old.journal.categories;
  [journal.latest] = triplesOf(old.journal.latest).map(([cutoff, time, nth]) => ({ cutoff, time, nth }));
  journal.early = triplesOf(old.journal.early).map(([time, nth, actual]) => ({
    cutoff: Number.NaN,
    time,
    nth,
    actual,
  }));
  [journal.forgotten.time] = decodeNumbers(old.journal.settled.forgotten);
  // Their outcomes were not counted, so that no input can be checked against them.
  if (journal.forgotten.time > -Infinity) journal.forgotten.outcomes = Number.NaN;
  journal.hasRepeats = account.rows.repeatedTimes > 0;
  return {
    kind: "series",
    part: name,
    series: old.series,
    ...(pool ? { group: "" } : { pool: migrated.pool }),
    account: { ...beforeLatestBlock(account, tickets.slice(held)), ...pastOf(settled) },
    learner: { ...learner, memos: learner.memos.slice(0, held) },
    journal: saveJournal(journal),
  };
}

function reopen(entry: Entry, { cutoff, horizon, levels, forecasts, awake, issued }: Ticket, start: number): void {
  entry.stage = "recent";
  entry.moment = Number.isNaN(cutoff) ? start : cutoff;
  entry.horizon = horizon;
  entry.levels = levels;
  entry.forecasts = forecasts.map((value, at) => (awake[Math.floor(at / issued.length)] > 0 ? value : Number.NaN));
  entry.bestLead = 0;
}

/** The account as it stood before these rows were issued, with their stakes returned. */
function beforeLatestBlock(account: SavedAccount, tickets: readonly Ticket[]): SavedAccount {
  if (tickets.length === 0) return account;
  const { rows, net, pending } = account;
  const kept = pending.length - tickets.length;
  const balances = decodeNumbers(net?.balances ?? "");
  for (const { bet } of pending.slice(kept)) {
    for (const [j, stake] of decodeNumbers(bet?.stakes ?? "").entries()) balances[j] += stake * (bet?.risk ?? 0);
  }
  const repeats = tickets.filter(({ time, cutoff }, i) => time === tickets[i - 1]?.time && Number.isNaN(cutoff)).length;
  return {
    ...account,
    rounds: account.rounds - 1,
    rows: { ...rows, issued: rows.issued - tickets.length, repeatedTimes: rows.repeatedTimes - repeats },
    net: net && { ...net, balances: encodeNumbers(balances), reserve: balances.reduce((total, one) => total + one) },
    pending: pending.slice(0, kept),
  };
}

/** The screen for absurd forecasts starts from the outcomes that were remembered. */
function pastOf(settled: readonly Entry[]): Pick<SavedAccount, "screen"> {
  const scored = settled.filter(({ givenUp }) => !givenUp);
  const values = scored.flatMap(({ actual, issued }) => [actual, issued[1]]);
  return { screen: encodeNumbers([scored.length, Math.min(...values), Math.max(...values)]) };
}

// A series of format 1, which called it a track and each pending row a ticket. The order of its numbers is as released.
import { decodeNumbers, encodeNumbers } from "../../../base/encoding.ts";
import type { TrackRecord } from "../../../learners/learner.ts";
import type { Shape } from "../../chunk.ts";
import type { Settings } from "../../settings.ts";
import type { SavedAccount, SavedNet, SavedRound } from "../account.ts";
import type { Lanes, SavedMember, SavedPool } from "../learner.ts";
import { learnedByAuto, namedFields } from "./learners.ts";

/** The learners of a series or a pool. */
export interface OldLearners {
  readonly experts: readonly string[];
  readonly lanes: readonly number[];
  readonly numbers: string;
}

export interface OldTrack extends OldLearners {
  readonly pending: readonly { readonly label?: string; readonly numbers: string }[];
}

/** One pending row. */
export interface Ticket {
  readonly id: number;
  readonly block: number;
  readonly horizon: number;
  /** NaN in a snapshot. */
  readonly time: number;
  readonly cutoff: number;
  readonly known: number;
  readonly actual: number;
  readonly due: number;
  readonly label: string | undefined;
  readonly trust: number;
  readonly levels: number[];
  readonly issued: number[];
  readonly baseline: number[];
  readonly proposal: number[];
  readonly bet: number[];
  readonly awake: number[];
  readonly forecasts: number[];
}

export interface Migrated {
  readonly account: SavedAccount;
  readonly learner: SavedMember;
  /** The series' own pool, or the one that it shares. */
  readonly pool: SavedPool;
  readonly tickets: readonly Ticket[];
  /** Of the latest block: its rows, and the time of the first. */
  readonly latest: { readonly rows: number; readonly start: number };
}

const ACCOUNTS = 12;
const BET_NUMBERS = 16;
/** Counts of rows came first. The score and the timeline came last, with any scorecard between them. */
const [COUNTS, SCORE, TIMELINE] = [4, 7, 8];

/** Settings that did not exist then. Those that did were all stored, and stand. */
export function migrateSettings(settings: Settings): Settings {
  return { ...settings, screen: true };
}

function readTicket({ label, numbers: text }: OldTrack["pending"][number], shape: Shape, hasNet: boolean): Ticket {
  const numbers = decodeNumbers(text);
  const [id, block, horizon, time, cutoff, known, actual, due, experts, width] = numbers.splice(0, 10);
  const levels = numbers.splice(0, shape === "quantile" ? width : 0);
  const [trust] = numbers.splice(0, 2);
  const [issued, baseline, proposal] = [0, 1, 2].map(() => numbers.splice(0, width));
  const fromEnd = (count: number): number[] => numbers.splice(numbers.length - count);
  const forecasts = fromEnd(shape === "gains" ? 0 : experts * width);
  const awake = fromEnd(experts);
  const bet = fromEnd(hasNet ? BET_NUMBERS : 0);
  // The mean and the old learner's memo are left.
  if (!(numbers.length >= width)) throw new Error("a pending forecast has the wrong size");
  const timing = { id, block, horizon, time, cutoff, known, actual, due, label };
  return { ...timing, trust, levels, issued, baseline, proposal, bet, awake, forecasts };
}

/** Each ticket was funded as a round of its own, and stays one. */
function roundOf(ticket: Ticket, shape: Shape): SavedRound {
  const { id, block, horizon, cutoff, known, actual, due, label, bet } = ticket;
  const isLive = Number.isNaN(ticket.time);
  const time = isLive ? id : ticket.time;
  return {
    number: shape === "gains" ? id : block,
    firstRow: id,
    moment: Number.isNaN(cutoff) ? time : cutoff,
    dueAt: due < 0 || isLive ? undefined : due,
    experts: ticket.awake.length,
    width: ticket.issued.length,
    trust: ticket.trust,
    baselineLoss: 0,
    rows: encodeNumbers([time, horizon, isLive ? time : known, shape === "gains" ? Number.NaN : actual, 1]),
    levels: shape === "quantile" ? [encodeNumbers(ticket.levels)] : undefined,
    labels: label === undefined ? undefined : [label],
    forecasts: encodeNumbers(ticket.forecasts),
    awake: encodeNumbers(ticket.awake),
    baseline: encodeNumbers(ticket.baseline),
    proposal: encodeNumbers(ticket.proposal),
    issued: encodeNumbers(ticket.issued),
    bet: betOf(bet, ticket.trust),
  };
}

function betOf(numbers: readonly number[], trust: number): SavedRound["bet"] {
  const [risk, total, first, wanted] = numbers.slice(ACCOUNTS);
  if (!(first < 1 && total > 0)) return undefined;
  const granted = wanted > first ? Math.max(0, trust - first) / (wanted - first) : 1;
  return { stakes: encodeNumbers(numbers.slice(0, ACCOUNTS)), risk, rest: 1 - first, granted, advantage: 0 };
}

function netOf(numbers: readonly number[], shape: Shape, budget: number): SavedNet {
  const [reserve, scale] = numbers.slice(ACCOUNTS);
  const funded = (shape === "gains" ? 0.75 : 0.25) * budget * scale;
  return { scale, funded, reserve, savings: 0, balances: encodeNumbers(numbers.slice(0, ACCOUNTS)) };
}

function splitLanes(numbers: readonly number[], lanes: readonly number[]): number[][] {
  const size = numbers.length / lanes.length;
  if (lanes.length > 0 ? !Number.isInteger(size) : numbers.length > 0) throw new Error("wrong count of numbers");
  return lanes.map((_, index) => numbers.slice(index * size, (index + 1) * size));
}

/** A pool's line ended in the moment of its latest forecasts, and their count. */
function lanesOfPool(pool: OldLearners): number[][] {
  return splitLanes(decodeNumbers(pool.numbers).slice(0, -2), pool.lanes);
}

function poolOf(
  { experts, lanes }: OldLearners,
  byLane: readonly number[][],
  shape: Shape,
  settings: Settings,
): SavedPool {
  const fields = byLane.map((numbers) => namedFields(numbers, shape, settings, experts.length));
  const named: Lanes = Object.fromEntries(lanes.map((lane, index) => [lane, fields[index] ?? {}]));
  // No learner has version 0, so that whichever comes next takes over.
  return { experts, learner: { name: settings.method, version: fields.includes(undefined) ? 0 : 1, lanes: named } };
}

export function migratePool(pool: OldLearners, shape: Shape, settings: Settings): SavedPool {
  const origin = decodeNumbers(pool.numbers).at(-2) as number;
  return { ...poolOf(pool, lanesOfPool(pool), shape, settings), learnedAt: origin > -Infinity ? origin : undefined };
}

/** `pool` is the line of the pool that the series shares, if any. Only state files had scorecards. */
export function migrateTrack(
  track: OldTrack,
  shape: Shape,
  settings: Settings,
  hasScorecard: boolean,
  pool?: OldLearners,
): Migrated {
  const { experts, lanes } = pool ?? track;
  const numbers = decodeNumbers(track.numbers);
  const fromEnd = (count: number): number[] => {
    if (count > numbers.length) throw new Error("wrong count of numbers");
    return numbers.splice(numbers.length - count);
  };
  const [empty, givenUp, issued, latestScored] = numbers.splice(0, COUNTS);
  const [blocks, , , , repeatedTimes, rows, start] = fromEnd(TIMELINE);
  const scorecard = fromEnd(hasScorecard ? 3 * experts.length : 0);
  const [badRound, baselineLoss, high, low, loss, scored, worstTrail] = fromEnd(SCORE);
  const net = fromEnd(settings.net ? ACCOUNTS + 2 + (shape === "quantile" ? 0 : 5) : 0);
  const own = splitLanes(numbers, track.lanes);

  const tickets = track.pending.map((ticket) => readTicket(ticket, shape, settings.net));
  const rounds = shape === "gains" ? issued : blocks;
  let record: TrackRecord | undefined;
  if (settings.method === "auto" && scored > 0) {
    const meanLoss = baselineLoss / scored;
    const learned = { own: own[0] ?? [], shared: (pool && lanesOfPool(pool)[0]) ?? [] };
    const taken = Float64Array.from(experts, (_, i) => (hasScorecard ? scorecard[3 * i] : scored));
    const old = { shape, settings, experts: experts.length, ...learned, loss: loss / scored, baselineLoss: meanLoss };
    record = { rounds, scored, meanLoss, rows: taken, ...learnedByAuto(old) };
  }
  // Pooled rules measured each series in its mean baseline loss.
  const unit = { rows: encodeNumbers([scored]), baselineLoss: encodeNumbers([baselineLoss]) };
  const hasUnit = settings.pool && !["average", "median"].includes(settings.method);
  return {
    account: {
      experts,
      rounds,
      rows: { issued, scored, givenUp, empty, repeatedTimes },
      latestScored: [latestScored, Math.floor((latestScored * rounds) / Math.max(1, issued)), -Number.MAX_VALUE],
      loss,
      baselineLoss,
      lead: [high, low],
      bestLead: Math.max(0, high + low),
      startLead: 0,
      badRound,
      worstTrail,
      // What is pending was funded without keeping half of the lead. Gains never keep it.
      graceRounds: shape === "gains" || tickets.length === 0 ? 0 : rounds,
      net: settings.net ? netOf(net, shape, settings.budget) : undefined,
      scorecard: hasScorecard
        ? { experts: encodeNumbers(scorecard), rows: 0, losses: [0, 0, 0], baselineError: 0 }
        : undefined,
      pending: tickets.map((ticket) => roundOf(ticket, shape)),
    },
    learner: {
      lanes: Object.fromEntries(lanes.map((lane) => [lane, hasUnit ? unit : {}])),
      memos: tickets.map(() => ""),
      record,
    },
    pool: pool ? migratePool(pool, shape, settings) : poolOf(track, own, shape, settings),
    tickets,
    latest: { rows, start },
  };
}

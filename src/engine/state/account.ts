// The account belongs to the user. Every stored name is written out here, so that none follows from a name in the code.
import { decodeNumbers, encodeNumbers } from "../../base/encoding.ts";
import type { Sum } from "../../base/sum.ts";
import type { Net } from "../../net/net.ts";
import { Round } from "../round.ts";
import type { Scheduler } from "../schedule/scheduler.ts";
import type { Scorecard } from "../scorecard.ts";
import type { Series } from "../series.ts";

/** A compensated sum, as its two parts. */
type SavedSum = readonly [number, number];

/** A round with pending rows. Vectors are doubles in base64, laid out as in `RoundView`. */
export interface SavedRound {
  readonly number: number;
  readonly firstRow: number;
  readonly moment: number;
  /** Left out while some row is not due. */
  readonly dueAt?: number;
  readonly experts: number;
  readonly width: number;
  readonly trust: number;
  readonly baselineLoss: number;
  /** For each row: its time, steps ahead, first usable cutoff, outcome, and 1 if it is pending. */
  readonly rows: string;
  readonly levels?: readonly string[];
  readonly labels?: readonly (string | null)[];
  readonly forecasts: string;
  readonly awake: string;
  readonly baseline: string;
  readonly proposal: string;
  readonly issued: string;
  readonly bet?: {
    readonly stakes: string;
    readonly risk: number;
    readonly rest: number;
    readonly granted: number;
    readonly advantage: number;
  };
}

export interface SavedNet {
  /** The sums behind the exposure. Left out, they are added up afresh. */
  readonly sizes?: SavedSum;
  readonly extras?: SavedSum;
  readonly scale: number;
  readonly funded: number;
  readonly reserve: number;
  readonly savings: number;
  readonly balances: string;
}

export interface SavedScorecard {
  readonly experts: string;
  readonly rows: number;
  /** Ours, the plain average's and the plain median's. */
  readonly losses: readonly [number, number, number];
  readonly baselineError: number;
  /** Ours and the baseline's. */
  readonly intervalScores?: readonly [number, number];
  /** For each central interval: its nominal coverage, its rows, our hits and the baseline's. */
  readonly intervals?: readonly (readonly number[])[];
}

export interface SavedAccount {
  readonly experts: readonly string[];
  readonly rounds: number;
  readonly rows: {
    readonly issued: number;
    readonly scored: number;
    readonly givenUp: number;
    readonly empty: number;
    readonly repeatedTimes: number;
  };
  /** The latest row that was scored, its round, and the latest time. */
  readonly latestScored: readonly [number, number, number];
  readonly loss: number;
  readonly baselineLoss: number;
  readonly lead: SavedSum;
  readonly bestLead: number;
  readonly startLead: number;
  readonly badRound: number;
  readonly worstTrail: number;
  readonly graceRounds: number;
  readonly net?: SavedNet;
  readonly scorecard?: SavedScorecard;
  /** How many outcomes the screen has seen, and the range of those and of the rows' medians. */
  readonly screen?: string;
  readonly pending: readonly SavedRound[];
}

const ROW_FIELDS = 5;

const sumOf = ({ high, low }: Sum): SavedSum => [high, low];

function fillSum(sum: Sum, saved: SavedSum): void {
  [sum.high, sum.low] = saved;
}

/** Decodes exactly `count` numbers into the start of a vector. */
function fillVector(vector: Float64Array, text: string, count = vector.length): void {
  const numbers = decodeNumbers(text);
  if (numbers.length !== count) throw new Error("a list of numbers has the wrong length");
  vector.set(numbers);
}

export function saveAccount(series: Series, isGains: boolean): SavedAccount {
  const { totals, net, scorecard, screen } = series;
  return {
    experts: series.roster.names,
    rounds: series.rounds,
    rows: {
      issued: series.issuedRows,
      scored: totals.rows,
      givenUp: series.givenUpRows,
      empty: series.emptyRows,
      repeatedTimes: series.repeatedTimes,
    },
    latestScored: [series.latestScoredRow, series.latestScoredRound, series.latestScoredTime],
    loss: totals.loss,
    baselineLoss: totals.baselineLoss,
    lead: sumOf(totals.lead),
    bestLead: totals.bestLead,
    startLead: totals.start,
    badRound: totals.badRound,
    worstTrail: totals.worstTrail,
    graceRounds: totals.graceRounds,
    net: net && saveNet(net),
    scorecard: scorecard && saveScorecard(scorecard),
    screen: screen && encodeNumbers([screen.outcomes, screen.lowest, screen.highest]),
    pending: series.pending.all().map((round) => saveRound(round, isGains)),
  };
}

/** Fills a new series. Its pending rounds come back without their memos, which belong to the learner. */
export function restoreAccount(scheduler: Scheduler, series: Series, saved: SavedAccount): void {
  const { totals, net, scorecard, screen } = series;
  if (saved.experts.length > 0) series.admit(saved.experts);
  series.rounds = saved.rounds;
  series.issuedRows = saved.rows.issued;
  series.givenUpRows = saved.rows.givenUp;
  series.emptyRows = saved.rows.empty;
  series.repeatedTimes = saved.rows.repeatedTimes;
  [series.latestScoredRow, series.latestScoredRound, series.latestScoredTime] = saved.latestScored;
  totals.rows = saved.rows.scored;
  totals.loss = saved.loss;
  totals.baselineLoss = saved.baselineLoss;
  fillSum(totals.lead, saved.lead);
  totals.bestLead = saved.bestLead;
  totals.start = saved.startLead;
  totals.badRound = saved.badRound;
  totals.worstTrail = saved.worstTrail;
  totals.graceRounds = net ? saved.graceRounds : 0;
  if (scorecard && saved.scorecard) restoreScorecard(scorecard, saved.scorecard);
  if (screen && saved.screen) [screen.outcomes, screen.lowest, screen.highest] = decodeNumbers(saved.screen);

  const rounds = saved.pending.map((round) => restoreRound(series, round, scheduler.plan.context.shape === "gains"));
  for (const round of rounds) {
    scheduler.hold(round);
    net?.ledger.measure(round, round.issued);
    net?.ledger.book(round);
  }
  const overdue = rounds.filter(({ dueAt }) => dueAt < Infinity).sort((a, b) => a.dueAt - b.dueAt);
  for (const round of overdue) series.pending.addOverdue(round);
  series.pool.wake(series, -Infinity);
  if (net && saved.net) restoreNet(net, saved.net);
}

function saveNet({ ledger, catchUp: { scale, funded, reserve, savings, balances } }: Net): SavedNet {
  return {
    sizes: sumOf(ledger.sizes),
    extras: sumOf(ledger.extras),
    scale,
    funded,
    reserve,
    savings,
    balances: encodeNumbers(balances),
  };
}

function restoreNet({ ledger, catchUp }: Net, saved: SavedNet): void {
  if (saved.sizes) fillSum(ledger.sizes, saved.sizes);
  if (saved.extras) fillSum(ledger.extras, saved.extras);
  catchUp.scale = saved.scale;
  catchUp.funded = saved.funded;
  catchUp.reserve = saved.reserve;
  catchUp.savings = saved.savings;
  fillVector(catchUp.balances, saved.balances);
}

function saveScorecard(card: Scorecard): SavedScorecard {
  return {
    experts: encodeNumbers(card.experts),
    rows: card.rows,
    losses: [card.loss, card.averageLoss, card.medianLoss],
    baselineError: card.baselineError,
    intervalScores: card.intervals && [card.intervalScore, card.baselineIntervalScore],
    intervals: card.intervals?.map((hits) => [hits.nominal, hits.rows, hits.combined, hits.baseline]),
  };
}

function restoreScorecard(card: Scorecard, saved: SavedScorecard): void {
  fillVector(card.experts, saved.experts);
  card.rows = saved.rows;
  [card.loss, card.averageLoss, card.medianLoss] = saved.losses;
  card.baselineError = saved.baselineError;
  [card.intervalScore, card.baselineIntervalScore] = saved.intervalScores ?? [0, 0];
  card.intervals = saved.intervals?.map(([nominal, rows, combined, baseline]) => ({
    nominal,
    rows,
    combined,
    baseline,
  }));
}

function saveRound(round: Round, isGains: boolean): SavedRound {
  const { length, experts, width, bet } = round;
  const first = (vector: Float64Array, perRow: number): string => encodeNumbers(vector.subarray(0, length * perRow));
  const rows: number[] = [];
  for (let row = 0; row < length; row++) {
    rows.push(round.time[row], round.horizon[row], round.known[row], round.actual[row], round.pending[row]);
  }
  return {
    number: round.number,
    firstRow: round.firstRow,
    moment: round.moment,
    dueAt: round.dueAt < Infinity ? round.dueAt : undefined,
    experts,
    width,
    trust: round.trust,
    baselineLoss: round.baselineLoss,
    rows: encodeNumbers(rows),
    levels: round.levels?.map(encodeNumbers),
    labels: round.labels && Array.from({ length }, (_, row) => round.labels?.[row] ?? null),
    forecasts: first(round.forecasts, isGains ? 0 : experts * width),
    awake: first(round.awake, experts),
    baseline: first(round.baseline, width),
    proposal: first(round.proposal, width),
    issued: first(round.issued, width),
    bet: bet && {
      stakes: encodeNumbers(bet.stakes),
      risk: bet.risk,
      rest: bet.rest,
      granted: bet.granted,
      advantage: bet.advantage,
    },
  };
}

function restoreRound(series: Series, saved: SavedRound, isGains: boolean): Round {
  const { experts, width, bet } = saved;
  const rows = decodeNumbers(saved.rows);
  const length = rows.length / ROW_FIELDS;
  if (!Number.isInteger(length) || experts > series.ids.length) throw new Error("a pending round has the wrong size");
  const round = new Round(series);
  const depth = isGains ? 0 : width;
  round.reset(series, length, experts, width, depth);
  round.number = saved.number;
  round.firstRow = saved.firstRow;
  round.moment = saved.moment;
  round.dueAt = saved.dueAt ?? Infinity;
  round.trust = saved.trust;
  round.baselineLoss = saved.baselineLoss;
  round.levels = saved.levels?.map((levels) => Float64Array.from(decodeNumbers(levels)));
  round.labels = saved.labels?.map((label) => label ?? undefined);
  fillVector(round.forecasts, saved.forecasts, length * experts * depth);
  fillVector(round.awake, saved.awake, length * experts);
  fillVector(round.baseline, saved.baseline, length * width);
  fillVector(round.proposal, saved.proposal, length * width);
  fillVector(round.issued, saved.issued, length * width);
  for (let row = 0; row < length; row++) {
    const at = row * ROW_FIELDS;
    [round.time[row], round.horizon[row], round.known[row], round.actual[row], round.pending[row]] = rows.slice(
      at,
      at + ROW_FIELDS,
    );
    if (round.pending[row] === 0) round.open--;
    if (!isGains) round.takeMean(row);
  }
  if (bet && series.net) {
    const stakes = Float64Array.from(decodeNumbers(bet.stakes));
    round.bet = { stakes, risk: bet.risk, rest: bet.rest, granted: bet.granted, advantage: bet.advantage };
  }
  return round;
}

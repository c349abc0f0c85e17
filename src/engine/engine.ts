import { SafehedgeError } from "../base/errors.ts";
import { detached } from "../base/text.ts";
import { copy, EMPTY, Scratch } from "../base/vectors.ts";
import { type Forecaster, memoSize } from "../forecasters/forecaster.ts";
import type { Loss } from "../losses/loss.ts";
import { buildForecaster } from "../methods/build.ts";
import { methods } from "../methods/table.ts";
import { BET_WIDTH } from "../net/net.ts";
import { blend } from "../net/step.ts";
import { type Chunk, type Issued, widthOf } from "./chunk.ts";
import { Intake, speaks } from "./intake.ts";
import { LearnerMaker } from "./learner-maker.ts";
import { Learners } from "./learners.ts";
import { MOST_SERIES, tooManySeries } from "./options.ts";
import { type Lineup, Roster } from "./roster.ts";
import { Round, Ticket } from "./round.ts";
import type { Plan } from "./settings.ts";
import { Track } from "./track.ts";

/** Sees rounds as they pass. The round and the ticket are reused afterwards, so it must copy what it keeps. */
export interface Watcher {
  /** `engine.explain(track, round, weights)` may be called here. */
  issued?(track: Track, round: Round, chunk: Chunk, row: number): void;
  /** The track's score already includes the round. */
  scored?(track: Track, round: Round, ticket: Ticket): void;
  abandoned?(track: Track, ticket: Ticket): void;
}

export interface EngineOptions {
  /** Keep each expert's loss too, at the cost of one more pass over each row. */
  readonly scoreExperts?: boolean;
  /** A series' number of rows, as the default horizon. */
  readonly roundsOf?: (series: string) => number;
}

const LARGEST_PROPOSAL = 1e100;

const scratch = new Scratch();

/** The life of a forecast, for every method, shape and interface: issued, then scored or given up. */
export class Engine {
  readonly tracks = new Map<string, Track>();
  readonly watchers: Watcher[] = [];
  readonly intake: Intake;
  /** The learners that all series share, when pooling. */
  readonly pool: Learners | undefined;
  /** The latest round issued. */
  readonly round: Round;
  /** What forecasters see as the current block's number. */
  clock = 0;

  private readonly loss: Loss;
  private readonly isPoint: boolean;
  private readonly perHorizon: boolean;
  private readonly nobody: Roster;
  private readonly reopened: Round;
  private readonly maker: LearnerMaker;
  /** The ticket whose round is in `round`, and not packed. */
  private live: Ticket | undefined = undefined;
  private spare: Ticket | undefined = undefined;
  private latestRoster: Roster;

  constructor(
    readonly plan: Plan,
    readonly options: EngineOptions = {},
  ) {
    const { method, context, settings } = plan;
    this.loss = context.loss;
    this.isPoint = context.shape === "point";
    this.perHorizon = settings.perHorizon;
    this.intake = new Intake(plan);
    this.round = new Round(context.shape === "gains", settings.net ? BET_WIDTH : 0);
    this.reopened = new Round(context.shape === "gains", settings.net ? BET_WIDTH : 0);
    this.nobody = new Roster([], plan);
    this.latestRoster = this.nobody;
    if (plan.needsRounds && (!options.roundsOf || settings.pool)) {
      const cause = settings.pool ? "when series are pooled" : "since more rows may follow";
      throw new SafehedgeError(
        "option",
        `The method ${method.name} must be told its horizon, ${cause}. Give --rounds.`,
      );
    }
    this.pool = settings.pool ? new Learners(this.nobody, () => buildForecaster(method, context)) : undefined;
    this.maker = new LearnerMaker(plan, this.pool);
  }

  track(name: string): Track {
    return this.tracks.get(name) ?? this.open(name);
  }

  open(name: string, rounds = this.plan.needsRounds ? this.options.roundsOf?.(name) : this.plan.context.rounds): Track {
    if (this.tracks.size >= MOST_SERIES) throw tooManySeries();
    const own = detached(name);
    const learners = new Learners(this.nobody, this.maker.forSeries(this.tracks.size, rounds), this.pool);
    const track = new Track(own, rounds ?? Number.NaN, this.plan, learners, this.options.scoreExperts ?? false);
    this.tracks.set(own, track);
    return track;
  }

  /** Adds experts to a series, and so to the pool, in this order. */
  enrol(track: Track, newcomers: readonly string[]): void {
    this.park();
    const roster = this.rosterOf([...(this.pool ?? track).roster.names, ...newcomers]);
    this.pool?.admit(roster);
    track.admit(roster);
  }

  /** Experts who exist from the start. A caller's own method sees them in the caller's order. */
  declare(track: Track, experts: readonly string[]): void {
    this.enrol(track, methods.includes(this.plan.method) ? experts.toSorted() : experts);
  }

  /** Series usually begin alike, so the latest roster is often the one wanted. */
  rosterOf(names: readonly string[]): Roster {
    const latest = this.latestRoster.names;
    if (latest.length !== names.length || names.some((name, i) => name !== latest[i])) {
      this.latestRoster = new Roster(names, this.plan);
    }
    return this.latestRoster;
  }

  /** Forecasts a row in which someone speaks. The forecast is in `round`. */
  issue(track: Track, chunk: Chunk, row: number, horizon: number): Ticket {
    this.park();
    this.follow(track);
    let lineup = track.roster.lineUp(chunk.experts);
    if (lineup.outsiders.length > 0) lineup = this.welcome(track, lineup, chunk, row);
    const learner = this.learner(track, horizon);
    const { round } = this;
    round.fit(lineup.columns.length, widthOf(chunk), memoSize(learner, widthOf(chunk)));
    round.levels = chunk.levels ?? EMPTY;
    this.intake.gather(chunk, row, lineup, round);
    round.horizon = horizon;
    this.decide(track, learner, chunk.anchor === undefined ? Number.NaN : chunk.anchor[row]);
    const ticket = this.hold();
    for (const watcher of this.watchers) watcher.issued?.(track, round, chunk, row);
    return ticket;
  }

  /**
   * Passes the latest ticket, issued for row `from`, on to each row up to `last`: it is scored, and then issued anew.
   * This is `score` and `issue` in turn, for single values, while no expert joins and nobody watches.
   */
  passOn(track: Track, chunk: Chunk, from: number, last: number, { combined, baseline }: Issued): void {
    const { round, intake } = this;
    const { actual } = chunk;
    const learner = this.learner(track, 0);
    const lineup = track.roster.lineUp(chunk.experts);
    for (let row = from + 1; row <= last; row++) {
      this.clock++;
      round.outcome[0] = actual[row - 1];
      this.settle(track, learner, round);
      intake.gather(chunk, row, lineup, round);
      this.decide(track, learner, Number.NaN);
      combined[row] = round.issued[0];
      baseline[row] = round.baseline[0];
    }
    (this.live as Ticket).id = round.id;
  }

  /** Chooses weights for a round of gains, in which every expert is awake. They are in `round.issued`. */
  allocate(track: Track): Ticket {
    this.park();
    const learner = this.learner(track, 0);
    const experts = track.roster.names.length;
    this.round.fit(experts, experts, learner.memoWidth);
    this.round.awake.fill(1);
    this.round.present = experts;
    this.round.horizon = 0;
    this.decide(track, learner, Number.NaN);
    return this.hold();
  }

  /** Scores a ticket against its `actual`, or against gains scaled to [0, 1] in the roster's order. */
  score(track: Track, ticket: Ticket, gains?: Float64Array): void {
    const round = this.reopen(track, ticket);
    if (gains) copy(gains, 0, round.outcome, 0, round.width);
    else round.outcome[0] = ticket.actual;
    this.settle(track, this.learner(track, ticket.horizon), round);
    for (const watcher of this.watchers) watcher.scored?.(track, round, ticket);
    this.recycle(ticket);
  }

  /** Gives a ticket's outcome up for good. */
  abandon(track: Track, ticket: Ticket): void {
    track.net?.abandon(this.reopen(track, ticket));
    track.counts.givenUp++;
    for (const watcher of this.watchers) watcher.abandoned?.(track, ticket);
    this.recycle(ticket);
  }

  /**
   * Writes the weights behind an issued forecast, in the roster's order, and returns its offset.
   * It holds until the learner next learns.
   */
  explain(track: Track, round: Round, weights: Float64Array): number {
    const { experts, trust } = round;
    const learned = scratch.take(experts);
    track.baseline.explain(round, weights);
    if (trust === 0) return 0;
    const offset = this.learner(track, round.horizon).explain(round, learned);
    for (let i = 0; i < experts; i++) weights[i] = (1 - trust) * weights[i] + trust * learned[i];
    return trust * offset;
  }

  /** A pending ticket's round, valid until the next call. */
  reopen(track: Track, ticket: Ticket): Round {
    this.follow(track);
    if (ticket === this.live) return this.round;
    this.reopened.unpack(ticket, track.roster.names.length, this.memoSizeOf(track, ticket));
    return this.reopened;
  }

  /** Packs the latest round into its ticket, if it is still pending. */
  park(): void {
    if (this.live === undefined) return;
    this.round.pack(this.live);
    this.live = undefined;
  }

  learner(track: Track, horizon: number): Forecaster {
    return track.learners.at(this.perHorizon ? horizon : 0);
  }

  memoSizeOf(track: Track, { horizon, width }: Ticket): number {
    return memoSize(this.learner(track, horizon), width);
  }

  /** Catches up with experts who joined the pool through other series. */
  follow(track: Track): void {
    if (this.pool && track.roster !== this.pool.roster) track.admit(this.pool.roster);
  }

  /** An expert exists from its first forecast. Those who come together join in the order of their names. */
  private welcome(track: Track, lineup: Lineup, chunk: Chunk, row: number): Lineup {
    let anyone = false;
    for (const column of lineup.outsiders) anyone ||= speaks(chunk, row, column);
    if (!anyone) return lineup;
    const speakers = lineup.outsiders.filter((column) => speaks(chunk, row, column));
    this.enrol(track, speakers.map((column) => chunk.experts[column]).sort());
    return track.roster.lineUp(chunk.experts);
  }

  private decide(track: Track, learner: Forecaster, anchor: number): void {
    const { round } = this;
    round.id = track.counts.issued++;
    round.clock = this.clock;
    track.baseline.propose(round, round.baseline);
    learner.propose(round, round.proposal);
    const value = round.proposal[0];
    if (this.isPoint === false || !(Math.abs(value) < LARGEST_PROPOSAL)) this.mendAndIssue(track, anchor);
    else if (track.net !== undefined) track.net.issue(round);
    else {
      round.trust = 1;
      round.issued[0] = value;
    }
  }

  /** Makes the baseline and the proposal valid first. A proposal that is not finite gives way to the baseline. */
  private mendAndIssue({ net }: Track, anchor: number): void {
    const { round, intake } = this;
    const { width, baseline, proposal } = round;
    let sane = true;
    for (let k = 0; k < width; k++) sane &&= Math.abs(proposal[k]) < LARGEST_PROPOSAL;
    intake.tidy(baseline, round, anchor);
    if (sane) intake.tidy(proposal, round, anchor);
    else copy(baseline, 0, proposal, 0, width);
    if (net) net.issue(round);
    else blend(round, 1);
    if (!sane) round.trust = 0;
  }

  private settle(track: Track, learner: Forecaster, round: Round): void {
    const { loss } = this;
    const { score, counts, net, scorecard } = track;
    const baselineLoss = loss.value(round.baseline, 0, round);
    score.add(loss.value(round.issued, 0, round), baselineLoss);
    if (round.id > counts.latestScored) counts.latestScored = round.id;
    if (net !== undefined) net.settle(round, baselineLoss);
    if (scorecard !== undefined) scorecard.add(round, loss, baselineLoss);
    if (this.pool !== undefined) round.unit = score.baselineLoss / score.rounds;
    round.clock = this.clock;
    learner.learn(round);
  }

  /** A ticket for the latest round. */
  private hold(): Ticket {
    const { round } = this;
    const ticket = this.spare ?? new Ticket();
    this.spare = ticket.next;
    ticket.id = round.id;
    ticket.horizon = round.horizon;
    ticket.experts = round.experts;
    ticket.width = round.width;
    ticket.levels = round.levels;
    ticket.due = -1;
    this.live = ticket;
    return ticket;
  }

  private recycle(ticket: Ticket): void {
    if (ticket === this.live) this.live = undefined;
    ticket.next = this.spare;
    this.spare = ticket;
  }
}

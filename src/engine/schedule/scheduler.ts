import { SafehedgeError } from "../../base/errors.ts";
import { detached, figure } from "../../base/text.ts";
import type { Loss } from "../../losses/loss.ts";
import type { Totals } from "../../net/totals.ts";
import { Alerts } from "../alerts.ts";
import type { RowList } from "../chunk.ts";
import { Issuer } from "../issuer.ts";
import { MOST_SERIES } from "../options.ts";
import { Pool } from "../pool.ts";
import { Roster } from "../roster.ts";
import { Round } from "../round.ts";
import { Series } from "../series.ts";
import type { Plan } from "../settings.ts";
import { RowBatch } from "./batch.ts";

/** Sees rounds as they pass. They are reused afterwards, so it must copy what it keeps. */
export interface Watcher {
  /** `explain` may be called here. The round's rows are the entries `round.source` of the list. */
  issued?(round: Round, list: RowList): void;
  /** The series' totals already include the row. */
  scored?(round: Round, row: number): void;
  /** A series has had all the outcomes of one moment. The promise holds here. */
  closed?(series: Series): void;
  givenUp?(round: Round, row: number): void;
}

export interface SchedulerOptions {
  /** Keep a scorecard for each series, at the cost of one more pass over each row. */
  readonly scoreExperts?: boolean;
  /** A series' number of rows, for methods that must be told how many rounds to expect. */
  readonly rowsOf?: (series: string) => number;
  /** How many rounds beyond the patience an outcome is awaited while no later one comes either. */
  readonly longestOutage?: number;
}

/** More than a year of hours. It bounds the state of a series that has stopped getting outcomes. */
const LONGEST_OUTAGE = 10_000;

function byName(a: Series, b: Series): number {
  return a.name < b.name ? -1 : 1;
}

/**
 * Who knows what, when: the one owner of the pending rounds, behind every interface. At each moment of a pool, its caller
 * has it `advance`, which scores and teaches every outcome that is due; `add` each series' round; and `issue` them all.
 */
export class Scheduler {
  readonly series = new Map<string, Series>();
  readonly watchers: Watcher[] = [];
  readonly alerts = new Alerts();
  readonly issuer: Issuer;

  private readonly pools = new Map<string, Pool>();
  private readonly nobody: Roster;
  private readonly loss: Loss;
  private readonly delay: number;
  private readonly batch = new RowBatch();
  private readonly awoken: Series[] = [];
  /** The rounds added since the last issue. */
  private readonly added: Round[] = [];
  private addedCount = 0;
  /** Settled rounds, linked for reuse. */
  private spare: Round | undefined = undefined;

  constructor(
    readonly plan: Plan,
    private readonly options: SchedulerOptions = {},
  ) {
    const { method, context, settings } = plan;
    this.issuer = new Issuer(plan, this.alerts);
    this.nobody = new Roster([], plan);
    this.loss = context.loss;
    this.delay = settings.delay;
    if (plan.needsRounds && (!options.rowsOf || settings.pool)) {
      const reason = options.rowsOf ? "when series are pooled" : "since more rows may follow";
      throw new SafehedgeError("option", {
        cause: `The method ${method.name} must be told how many rounds to expect, ${reason}`,
        remedies: [{ advice: "State it", choose: { option: "rounds" } }],
      });
    }
  }

  /** The series of this name. A new one joins the pool of its group. */
  seriesNamed(name: string, group = ""): Series {
    return this.series.get(name) ?? this.open(detached(name), group);
  }

  /** The pool that the series of a group share. */
  poolNamed(group: string): Pool {
    const pool = this.pools.get(group) ?? new Pool(detached(group), this.plan, this.plan.context.rounds);
    this.pools.set(pool.name, pool);
    return pool;
  }

  /**
   * Moves a pool to a moment. An outcome is due once the delay has passed, unless the moment still forecasts its time or
   * it becomes known only after the cutoff. `firstTime` is the earliest time that is forecast; `cutoff` may be NaN.
   */
  advance(pool: Pool, moment: number, firstTime: number, cutoff: number): void {
    const { batch, awoken } = this;
    const { waking } = pool;
    let count = 0;
    while (waking.least < firstTime) {
      const time = waking.least;
      const series = waking.pop();
      if (series.wakeTime !== time) continue;
      series.wakeTime = Infinity;
      awoken[count++] = series;
    }
    const inOrder = count > 1 ? awoken.slice(0, count).sort(byName) : awoken;
    batch.length = 0;
    for (let i = 0; i < count; i++) this.release(inOrder[i], firstTime, cutoff);
    if (batch.length === 0) return;
    pool.learn(batch);
    if (moment > pool.learnedAt) pool.learnedAt = moment;
  }

  /**
   * Adds a series' round of the present moment, from the entries `from` up to `to`. `continues` makes it count as part
   * of the round before it, as far as time goes. Returns it, unless nobody forecast any of its rows.
   */
  add(series: Series, moment: number, list: RowList, from: number, to: number, continues = false): Round | undefined {
    if (series.pending.firstOverdue !== undefined) this.giveUpOverdue(series);
    const round = this.spare ?? new Round(series);
    this.issuer.fill(round, series, list, from, to);
    round.moment = moment;
    round.number = continues ? series.rounds - 1 : series.rounds++;
    series.pool.wake(series, -Infinity);
    if (round.length === 0) return undefined;
    this.spare = round.nextWaiting;
    round.clearMemo(series.pool.learnerAt(round.horizon[0]));
    round.previous = series.pending.latest;
    this.added[this.addedCount++] = round;
    return round;
  }

  /** Has the learner propose for all the rounds that were added, and issues them. */
  issue(pool: Pool, list: RowList): void {
    const { batch, added, addedCount, issuer, watchers } = this;
    if (addedCount === 0) return;
    this.addedCount = 0;
    batch.length = 0;
    for (let i = 0; i < addedCount; i++) for (let row = 0; row < added[i].length; row++) batch.add(added[i], row);
    pool.propose(batch);
    for (let i = 0; i < addedCount; i++) {
      const round = added[i];
      const series = round.owner;
      if (series.totals.graceRounds > 0 && round.number >= series.totals.graceRounds) {
        series.restarted = series.totals.restartIfBelowFloor(this.plan.settings.budget) || series.restarted;
      }
      issuer.decide(round, list, round.moment >= pool.learnedAt);
      issuer.write(round, list);
      this.hold(round);
      for (let w = 0; w < watchers.length; w++) watchers[w].issued?.(round, list);
      round.previous = undefined;
    }
  }

  /** Queues a round that was issued, here or in an earlier run. */
  hold(round: Round): void {
    const series = round.owner;
    series.pendingRows += round.open;
    series.pending.addWaiting(round);
    series.pending.latest = round.firstRow + round.length === series.issuedRows ? round : undefined;
  }

  /** Attaches an outcome that came after its row. It is scored when it is due, or at the next moment if it is late. */
  supply(round: Round, row: number, actual: number): void {
    round.actual[row] = actual;
    round.owner.pending.revisit(round);
    round.owner.pool.wake(round.owner, -Infinity);
  }

  /** Takes a pending row out of the promise, which frees what it held of the cushion. */
  withdraw(round: Round, row: number): void {
    round.pending[row] = 0;
    round.open--;
    round.owner.pendingRows--;
    this.update(round);
  }

  /** Says that a pending row's outcome will never come. */
  giveUp(round: Round, row: number): void {
    this.withdraw(round, row);
    round.owner.givenUpRows++;
    for (const watcher of this.watchers) watcher.givenUp?.(round, row);
  }

  /** Scores every outcome that has come but is not yet due, for a final account. No round may follow. */
  finish(series: Series): void {
    const { rows } = series.totals;
    for (const round of series.pending.all()) {
      for (let row = 0; row < round.length; row++) if (hasArrived(round, row)) this.score(round, row);
    }
    series.restarted = this.closeBooks(series.totals) || series.restarted;
    if (series.totals.rows > rows) for (const watcher of this.watchers) watcher.closed?.(series);
  }

  /** The totals that `finish` would leave, without changing anything. */
  preview(series: Series): Totals {
    const { loss } = this;
    const totals = series.totals.copy();
    for (let round = series.pending.waiting(); round; round = round.nextWaiting) {
      let roundLoss = round.baselineLoss;
      for (let row = 0; row < round.length; row++) {
        if (!hasArrived(round, row)) continue;
        const baseline = loss.value(round.baseline, row * round.width, round.target(row));
        roundLoss += baseline;
        totals.add(loss.value(round.issued, row * round.width, round.target(row)), baseline, roundLoss);
      }
    }
    this.closeBooks(totals);
    return totals;
  }

  /** Returns whether the promise had to start afresh. */
  private closeBooks(totals: Totals): boolean {
    totals.close();
    return totals.graceRounds > 0 && totals.restartIfBelowFloor(this.plan.settings.budget);
  }

  private open(name: string, group: string): Series {
    const { plan, options } = this;
    if (this.series.size >= MOST_SERIES) {
      throw new SafehedgeError("limit", {
        cause: `There are more than ${figure(MOST_SERIES)} series`,
        remedies: [
          { advice: "Split the input, or use the Spark helper" },
          { advice: "If another column tells the series apart", choose: { option: "series" } },
        ],
      });
    }
    const rounds = plan.needsRounds ? (options.rowsOf?.(name) as number) : plan.context.rounds;
    const pool = plan.settings.pool ? this.poolNamed(group) : new Pool(name, plan, rounds);
    const series = new Series(name, pool, this.nobody, plan, options.scoreExperts ?? false);
    this.series.set(name, series);
    return series;
  }

  /** Scores a series' outcomes that are due, and adds them to the batch. */
  private release(series: Series, firstTime: number, cutoff: number): void {
    const { pending } = series;
    const before = this.batch.length;
    let held: Round | undefined;
    let round = pending.waiting();
    while (round !== undefined && round.number + this.delay < series.rounds) {
      const next: Round | undefined = round.nextWaiting;
      if (this.releaseRows(round, firstTime, cutoff)) held = round;
      else {
        pending.removeWaiting(round, held);
        if (round.dueAt === Infinity) this.retire(round);
      }
      round = next;
    }
    if (this.batch.length === before) return;
    series.totals.close();
    for (let w = 0; w < this.watchers.length; w++) this.watchers[w].closed?.(series);
  }

  /** Returns whether some row is not due yet. */
  private releaseRows(round: Round, firstTime: number, cutoff: number): boolean {
    const { length, pending, time, known, actual, open } = round;
    let wakeTime = Infinity;
    for (let row = 0; row < length; row++) {
      if (pending[row] === 0) continue;
      if (time[row] >= firstTime || known[row] > cutoff) wakeTime = Math.min(wakeTime, time[row]);
      else if (!Number.isNaN(actual[row])) {
        this.score(round, row);
        this.batch.add(round, row);
      }
    }
    if (round.open < open) this.update(round);
    round.owner.pool.wake(round.owner, wakeTime);
    return wakeTime < Infinity;
  }

  /** All of a round's rows have fallen due. A settled one is not reused before the learner has seen it. */
  private retire(round: Round): void {
    if (round.open > 0) {
      round.dueAt = round.owner.rounds;
      round.owner.pending.addOverdue(round);
    } else {
      round.nextWaiting = this.spare;
      this.spare = round;
    }
  }

  private score(round: Round, row: number): void {
    const { loss, watchers } = this;
    const series = round.owner;
    const at = row * round.width;
    const target = round.target(row);
    const baseline = loss.value(round.baseline, at, target);
    const ours = loss.value(round.issued, at, target);
    if (round.bet !== undefined) round.bet.advantage += baseline - loss.value(round.proposal, at, target);
    round.pending[row] = 0;
    round.open--;
    round.baselineLoss += baseline;
    series.pendingRows--;
    series.totals.add(ours, baseline, round.baselineLoss);
    if (round.firstRow + row > series.latestScoredRow) {
      series.latestScoredRow = round.firstRow + row;
      series.latestScoredRound = round.number;
    }
    if (round.time[row] > series.latestScoredTime) series.latestScoredTime = round.time[row];
    series.screen?.observe(round.actual[row]);
    series.scorecard?.add(round, row, loss, ours, baseline);
    for (let w = 0; w < watchers.length; w++) watchers[w].scored?.(round, row);
  }

  /** Some of a round's rows are no longer pending. */
  private update(round: Round): void {
    const { net, pending } = round.owner;
    net?.update(round, round.open === 0);
    if (round.open === 0 && pending.latest === round) pending.latest = undefined;
  }

  /** An outcome is given up once the patience has passed, both since it was due and in later rounds that had theirs. */
  private giveUpOverdue(series: Series): void {
    const { pending } = series;
    const { patience } = this.plan.settings;
    const { longestOutage = LONGEST_OUTAGE } = this.options;
    for (let round = pending.firstOverdue; round; round = pending.firstOverdue) {
      const waited = series.rounds - round.dueAt - patience;
      const isOvertaken = series.latestScoredRound - round.number >= Math.max(1, patience);
      if (round.open > 0 && waited < (isOvertaken ? 0 : longestOutage)) return;
      for (let row = 0; row < round.length; row++) {
        if (round.pending[row] === 1 && Number.isNaN(round.actual[row])) this.giveUp(round, row);
      }
      pending.removeFirstOverdue();
    }
  }
}

function hasArrived({ pending, actual }: Round, row: number): boolean {
  return pending[row] === 1 && !Number.isNaN(actual[row]);
}

import { Net } from "../net/net.ts";
import { Totals } from "../net/totals.ts";
import type { Pool } from "./pool.ts";
import type { Roster } from "./roster.ts";
import { PendingRounds } from "./schedule/pending-rounds.ts";
import { Scorecard } from "./scorecard.ts";
import { Screen } from "./screen.ts";
import type { Plan } from "./settings.ts";

const NO_IDS = new Int32Array(0);

/** The account of one series: its experts, totals, ledger and pending rounds. What is learned belongs to its pool. */
export class Series {
  /** Its number in the pool, once it has an expert, and each expert's. */
  number = -1;
  ids: Int32Array = NO_IDS;
  readonly totals: Totals;
  readonly net: Net | undefined;
  readonly scorecard: Scorecard | undefined;
  readonly screen: Screen | undefined;
  readonly pending = new PendingRounds();

  /** Rounds so far, counting those without any forecast. */
  rounds = 0;
  /** Rows that were forecast, and those of them that are pending or were given up. */
  issuedRows = 0;
  pendingRows = 0;
  givenUpRows = 0;
  /** Rows without any forecast, and rows that shared their time with the row before. */
  emptyRows = 0;
  repeatedTimes = 0;
  /** The latest row that was scored, and its round. */
  latestScoredRow = -1;
  latestScoredRound = -1;
  /** The latest time whose outcome was scored. */
  latestScoredTime = -Number.MAX_VALUE;
  /** Whether the promise started afresh since this account was opened. */
  restarted = false;
  /** Its key in the pool's queue. */
  wakeTime = Infinity;

  constructor(
    readonly name: string,
    readonly pool: Pool,
    public roster: Roster,
    { context, settings }: Plan,
    scoreExperts: boolean,
  ) {
    this.totals = new Totals(context.loss.badRound);
    this.net = settings.net ? new Net(context.loss, this.totals, settings.budget) : undefined;
    this.scorecard = scoreExperts ? new Scorecard() : undefined;
    this.screen = settings.screen && context.shape === "point" ? new Screen() : undefined;
  }

  /** Rows so far, with or without forecasts. Without times, this is the next row's. */
  get position(): number {
    return this.issuedRows + this.emptyRows;
  }

  /** Adds experts at the end, here and in the pool. */
  admit(newcomers: readonly string[]): void {
    this.roster = this.roster.extendedBy(newcomers);
    this.scorecard?.resize(this.roster.names.length);
    this.pool.enrol(this);
  }
}

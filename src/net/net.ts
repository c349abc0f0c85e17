import type { StateTree } from "../base/state.ts";
import type { Loss } from "../losses/loss.ts";
import { CatchUp, catchUpRegret, STAKES_WIDTH } from "./catch-up.ts";
import { Ledger } from "./ledger.ts";
import type { Score } from "./score.ts";
import type { Step } from "./step.ts";

/** The share of the free cushion that one forecast may put at risk. */
const SPEND = 0.7;
/** The share of the budget that funds the second stage. Short series and blocks need most of it in the first. */
const RESERVED = 0.25;
/** The same for gains. Nothing is ever pending there, so a small first stage grows as soon as the learner wins. */
const RESERVED_FOR_GAINS = 0.75;

const FIRST_TRUST = STAKES_WIDTH;
const WANTED = STAKES_WIDTH + 1;
/** Numbers that the net keeps with each pending forecast. */
export const BET_WIDTH = STAKES_WIDTH + 2;

/** Chooses how far to follow the learner: first by spending a share of the cushion, then by the catch-up bets. */
export class Net {
  readonly state: StateTree;
  readonly ledger: Ledger;
  private readonly catchUp = new CatchUp();
  private readonly reserved: number;

  constructor(
    private readonly loss: Loss,
    score: Score,
    budget: number,
  ) {
    this.reserved = loss.badRound === undefined ? RESERVED : RESERVED_FOR_GAINS;
    this.ledger = new Ledger(score, loss.createExposure(), budget);
    this.state = { exposure: this.ledger.exposure.state, catchUp: this.catchUp.state };
  }

  /** Writes the step's trust and the forecast to issue. The proposal must be finite. */
  issue(step: Step): void {
    const { ledger, catchUp } = this;
    const { exposure, budget, score } = ledger;
    const { bet } = step;
    // What an earlier round left here would make equal states differ in their snapshots.
    if (bet[FIRST_TRUST] < 1) bet.fill(0);
    catchUp.fund(score.badRound, this.reserved * budget);
    const spendable = (1 - this.reserved) * budget;
    const pending = exposure.total(score.badRound, spendable);
    const limit = pending + SPEND * (ledger.cushion() - catchUp.state.reserve - pending);
    ledger.reach(step, 1, limit, spendable);
    bet[FIRST_TRUST] = step.trust;
    if (step.trust < 1) this.betOnRest(step);
    ledger.book(step);
  }

  /** The step's outcome is known, and the baseline lost this much on it. */
  settle(step: Step, baselineLoss: number): void {
    this.ledger.release(step);
    if (step.bet[FIRST_TRUST] < 1) this.settleBet(step, baselineLoss);
  }

  /** The step will never be scored, so what it tied up is free again. */
  abandon(step: Step): void {
    this.ledger.release(step);
    if (step.bet[FIRST_TRUST] < 1) this.catchUp.settle(step.bet, 0, 0);
  }

  /** The second stage bets on the part of the step that the first could not afford. */
  private betOnRest(step: Step): void {
    const { ledger } = this;
    const { bet, trust: first } = step;
    const risk = (1 - first) * ledger.exposure.alone(step, step.proposal, ledger.score.badRound);
    bet[WANTED] = Math.min(1, first + (1 - first) * this.catchUp.stake(risk, bet));
    if (bet[WANTED] > first) ledger.reach(step, bet[WANTED]);
  }

  private settleBet(step: Step, baselineLoss: number): void {
    const first = step.bet[FIRST_TRUST];
    const asked = step.bet[WANTED] - first;
    const granted = asked > 0 ? Math.max(0, step.trust - first) / asked : 1;
    this.catchUp.settle(step.bet, (1 - first) * (baselineLoss - this.loss.value(step.proposal, 0, step)), granted);
  }
}

/** The proven limit on the net's regret to its learner, for gains in [0, 1] with nothing pending. */
export function regretToLearner(budget: number, rounds: number, baseline: Float64Array): number {
  const risk = 1 - baseline.reduce((least, weight) => Math.min(least, weight));
  return Math.min(risk * rounds, catchUpRegret(RESERVED_FOR_GAINS * budget, rounds, risk));
}

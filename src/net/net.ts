import { zeros } from "../base/vectors.ts";
import type { Loss } from "../losses/loss.ts";
import { CatchUp, catchUpRegret } from "./catch-up.ts";
import { Ledger } from "./ledger.ts";
import type { Step } from "./step.ts";
import type { Totals } from "./totals.ts";

/** How the cushion is shared out. The promise holds under any policy. */
interface Policy {
  /** The share of the free cushion that one round may put at risk. */
  readonly spend: number;
  /** The share of the budget that funds the second stage, once a series has had this many rounds. */
  reserved(rounds: number): number;
  /** The share of that which is saved for later. */
  readonly saved: number;
}

/** A short history has no use for the second stage, and needs nearly all of the budget in the first. */
const FOR_FORECASTS: Policy = {
  spend: 0.995,
  reserved: (rounds) => Math.min(0.25, 0.002 + (rounds / 120) ** 2),
  saved: 0.25,
};
/** Nothing is ever pending there, so a small first stage grows as soon as the learner wins. */
const FOR_GAINS: Policy = { spend: 0.7, reserved: () => 0.75, saved: 0 };

/** Chooses how far to follow the learner: first by spending a share of the cushion, then by the catch-up bets. */
export class Net {
  readonly ledger: Ledger;
  readonly catchUp: CatchUp;
  private readonly policy: Policy;

  constructor(loss: Loss, totals: Totals, budget: number) {
    this.policy = loss.badRound === undefined ? FOR_FORECASTS : FOR_GAINS;
    this.catchUp = new CatchUp(this.policy.saved);
    this.ledger = new Ledger(totals, loss.cost, budget);
  }

  /** Writes the step's trust and the forecast to issue, which the caller must then book. The proposal must be finite. */
  choose(step: Step): void {
    const { ledger, catchUp, policy } = this;
    const reserved = policy.reserved(step.number);
    const cushion = ledger.cushion();
    catchUp.fund(ledger.totals.badRound, reserved * ledger.budget, cushion);
    const spendable = (1 - reserved) * ledger.budget;
    const pending = ledger.exposure(spendable);
    ledger.reach(step, 1, pending + policy.spend * (cushion - catchUp.reserve - pending), spendable);
    if (step.trust < 1 && catchUp.reserve > 0) this.betOnRest(step);
  }

  /** Some of the step's rows were scored or given up, so what they tied up is free again. */
  update(step: Step, isSettled: boolean): void {
    const { ledger } = this;
    ledger.release(step);
    if (!isSettled) {
      ledger.measure(step, step.issued);
      ledger.book(step);
    } else if (step.bet !== undefined) this.catchUp.settle(step.bet);
  }

  /** The second stage bets on the part of the step that the first could not afford. */
  private betOnRest(step: Step): void {
    const { ledger, catchUp } = this;
    const first = step.trust;
    const rest = 1 - first;
    const risk = rest * ledger.riskOf(step);
    if (!(risk > 0 && risk < Infinity)) {
      ledger.measure(step, step.issued);
      return;
    }
    const stakes = zeros(catchUp.balances.length);
    const wanted = Math.min(1, first + rest * catchUp.stake(risk, stakes, step.number));
    ledger.reach(step, wanted);
    const granted = wanted > first ? Math.max(0, step.trust - first) / (wanted - first) : 1;
    step.bet = { stakes, risk, rest, granted, advantage: 0 };
  }
}

/** The proven limit on the net's regret to its learner, for gains in [0, 1] with nothing pending. */
export function regretToLearner(budget: number, rounds: number, baseline: Float64Array): number {
  const risk = 1 - baseline.reduce((least, weight) => Math.min(least, weight));
  return Math.min(risk * rounds, catchUpRegret(FOR_GAINS.reserved(rounds) * budget, rounds, risk));
}

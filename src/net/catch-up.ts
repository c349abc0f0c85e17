import { zeros } from "../base/vectors.ts";

/** An account serves about four times as many rounds as the one before it, so twelve reach past a hundred million. */
const ACCOUNTS = 12;
const RISK = ACCOUNTS;
const TOTAL = ACCOUNTS + 1;

/** Places that `CatchUp` takes at the start of a bet: each account's stake, the risk, and the sum of the stakes. */
export const STAKES_WIDTH = ACCOUNTS + 2;

/**
 * The net's second stage: accounts that bet on the learner at halving rates. None can lose more than it holds,
 * and one of them grows quickly whenever the learner is better, so the net recovers even after it was drained.
 */
export class CatchUp {
  /** Balances are net of the stakes still pending, and `reserve` is their sum. */
  readonly state = { scale: 0, reserve: 0, balances: zeros(ACCOUNTS) };

  /** Tops the accounts up from their share of the budget each time a bad round has doubled. */
  fund(badRound: number, share: number): void {
    const { state } = this;
    if (badRound === 0 || badRound < 2 * state.scale) return;
    const deposit = share * (badRound - state.scale);
    for (let j = 0; j < ACCOUNTS; j++) state.balances[j] += deposit / ACCOUNTS;
    state.reserve += deposit;
    state.scale = badRound;
  }

  /** Stakes on a step that can cost at most `risk`, and returns the share of it that the accounts pay for. */
  stake(risk: number, bet: Float64Array): number {
    const { state } = this;
    const { balances } = state;
    if (state.scale === 0 || !(risk > 0 && risk < Infinity)) return 0;
    const fastest = 1 / (2 * risk);
    let total = 0;
    for (let j = 0, rate = 1 / state.scale; j < ACCOUNTS; j++, rate /= 2) {
      bet[j] = balances[j] * Math.min(rate, fastest);
      balances[j] -= bet[j] * risk;
      total += bet[j];
    }
    state.reserve -= total * risk;
    bet[RISK] = risk;
    bet[TOTAL] = total;
    return Math.min(1, total);
  }

  /** Returns the stakes, with what the step won. `granted` is the share of their step that was taken. */
  settle(bet: Float64Array, won: number, granted: number): void {
    if (bet[TOTAL] === 0) return;
    const { balances } = this.state;
    // Stakes beyond the whole step bought nothing, so they win nothing.
    const payout = bet[TOTAL] > 1 && won > 0 ? 0 : granted * Math.max(won, -bet[RISK]);
    let reserve = 0;
    for (let j = 0; j < ACCOUNTS; j++) {
      balances[j] += bet[j] * (bet[RISK] + payout);
      reserve += balances[j];
    }
    this.state.reserve = reserve;
  }
}

/**
 * The most that the accounts can fall behind the learner, for gains in [0, 1] with nothing pending, when a step risks
 * at most `risk`. It is derived in docs/net.md.
 */
export function catchUpRegret(funds: number, rounds: number, risk: number): number {
  let least = Infinity;
  for (let j = 0, rate = 1; j < ACCOUNTS; j++, rate /= 2) {
    if (rate * risk > 0.5) continue;
    const noise = (rate * rounds * risk * risk) / (2 * (1 - rate * risk));
    least = Math.min(least, noise + Math.max(0, Math.log(ACCOUNTS / (rate * funds)) - 1) / rate);
  }
  return funds + least;
}

import { zeros } from "../base/vectors.ts";
import type { Bet } from "./step.ts";

/** An account serves about four times as many rounds as the one before it, so twelve reach past a hundred million. */
const ACCOUNTS = 12;

function sumOf(stakes: Float64Array): number {
  let total = 0;
  for (let j = 0; j < ACCOUNTS; j++) total += stakes[j];
  return total;
}

/**
 * The net's second stage: accounts that bet on the learner at halving rates. None can lose more than it holds,
 * and one of them grows quickly whenever the learner is better, so the net recovers even after it was drained.
 */
export class CatchUp {
  /** The bad round as it stood when it had last doubled. */
  scale = 0;
  /** All that was ever paid in. */
  funded = 0;
  /** Balances are net of the stakes still pending. */
  readonly balances = zeros(ACCOUNTS);
  /** Never staked, but paid out to the accounts little by little, so that no run of losses can empty them for good. */
  savings = 0;
  /** The balances and the savings together. */
  reserve = 0;

  /** This share of each payment goes to the savings. */
  constructor(private readonly savedShare: number) {}

  /** Tops the accounts up to this many bad rounds, but never lets them hold more than the cushion can pay. */
  fund(badRound: number, share: number, cushion: number): void {
    const { balances } = this;
    if (badRound >= 2 * this.scale) this.scale = badRound;
    const deposit = share * this.scale - this.funded;
    if (deposit > 0) {
      for (let j = 0; j < ACCOUNTS; j++) balances[j] += ((1 - this.savedShare) * deposit) / ACCOUNTS;
      this.savings += this.savedShare * deposit;
      this.funded = share * this.scale;
      this.reserve += deposit;
    }
    if (this.reserve > cushion && cushion > 0) {
      for (let j = 0; j < ACCOUNTS; j++) balances[j] *= cushion / this.reserve;
      this.savings *= cushion / this.reserve;
      this.reserve = cushion;
    }
  }

  /** Writes each account's stake on a step that can cost at most `risk`, and returns the share of it that they pay for. */
  stake(risk: number, stakes: Float64Array, rounds: number): number {
    const { balances } = this;
    // The savings fall no faster than the square root of the rounds grows.
    const payment = this.savings / (2 * (rounds + 1));
    this.savings -= payment;
    const fastest = 1 / (2 * risk);
    for (let j = 0, rate = 1 / this.scale; j < ACCOUNTS; j++, rate /= 2) {
      balances[j] += payment / ACCOUNTS;
      stakes[j] = balances[j] * Math.min(rate, fastest);
      balances[j] -= stakes[j] * risk;
    }
    this.reserve = sumOf(balances) + this.savings;
    return Math.min(1, sumOf(stakes));
  }

  /** Returns the stakes, with what the step won. */
  settle({ stakes, risk, rest, granted, advantage }: Bet): void {
    const { balances } = this;
    const won = rest * advantage;
    // Stakes beyond the whole step bought nothing, so they win nothing.
    const payout = sumOf(stakes) > 1 && won > 0 ? 0 : granted * Math.max(won, -risk);
    for (let j = 0; j < ACCOUNTS; j++) balances[j] += stakes[j] * (risk + payout);
    this.reserve = sumOf(balances) + this.savings;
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

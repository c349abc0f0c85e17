import { EMPTY } from "../base/vectors.ts";
import type { Method } from "../methods/method.ts";
import { prior } from "../methods/parameter.ts";
import { type Feedback, type Rule, weighPair } from "../rules/rule.ts";
import { type Adversary, type BadSequenceOptions, move, type Opponent } from "./adversary.ts";

const ALPHA = 0.5;
const GAMMA = 8;
/** A rise this close to f is a tie. The compliant algorithm always ties, and rounding must not decide for it. */
const TIE = 1e-14;

/** The γ that the proof needs. */
export function provenGamma(alpha: number): number {
  return 2 ** (48 * alpha * alpha) / alpha;
}

/** The regret to D at which the sequence stops. */
export function stoppingRegret(rounds: number, gamma = GAMMA): number {
  return (0.115 * Math.sqrt(rounds)) / gamma;
}

/** The paper's f: how much more weight the leader may get at this lead than at one less. */
function allowedRise(lead: number, rounds: number, { alpha = ALPHA, gamma = GAMMA }: BadSequenceOptions): number {
  const root = Math.sqrt(rounds);
  return 2 ** (Math.ceil((16 * alpha * lead) / root) - 1) / (gamma * root);
}

/** GenerateBadSeq (Figure 4), reading the leader's last weight at |d| − 1 where the print has |d − 1|. */
function generateBadSequence(rounds: number, options: BadSequenceOptions): Opponent {
  const limit = options.stop === false ? Infinity : stoppingRegret(rounds, options.gamma);
  const slack = options.ties === "trailer" ? -TIE : TIE;
  const lastWeight: number[] = [];
  let difference = 0;
  return ({ weights, mixture, regret }, gains) => {
    if (regret.mixture > limit) {
      gains.fill(0.5);
      return;
    }
    const lead = Math.abs(difference);
    const firstLeads = lead === 0 ? weights[0] <= mixture[0] : difference > 0;
    lastWeight[lead] = firstLeads ? weights[0] : 1 - weights[0];
    const rewarded =
      lead === 0 || lastWeight[lead] - lastWeight[lead - 1] <= allowedRise(lead, rounds, options) + slack;
    move(gains, rewarded === firstLeads);
    difference += rewarded === firstLeads ? 1 : -1;
  };
}

export const badSequence: Adversary = {
  name: "bad-sequence",
  summary: "Theorem 6's GenerateBadSeq: rewards the leader only while its weight rises slowly",
  aim: "mixture",
  tactics: ({ rounds, badSequence: options }) => [
    {
      label: `alpha ${options.alpha ?? ALPHA}, gamma ${options.gamma ?? GAMMA}`,
      start: () => generateBadSequence(rounds, options),
    },
  ],
};

/** Gives the leader its weight in D, plus f at every lead so far. Fractional leads are rounded. */
class Compliant implements Rule {
  readonly state = { difference: 0 };
  private mixture = EMPTY;
  /** The sums of f, grown as far as they are needed. */
  private readonly rises = [0];

  constructor(private readonly riseAt: (lead: number) => number) {}

  resize(mixture: Float64Array): void {
    this.mixture = mixture;
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    const { rises, mixture } = this;
    if (mixture.length < 2) return 0;
    const { difference } = this.state;
    const lead = Math.round(Math.abs(difference));
    for (let d = rises.length; d <= lead; d++) rises.push(Math.min(1, rises[d - 1] + this.riseAt(d)));
    return weighPair(Math.min(1, Math.max(0, mixture[0] + Math.sign(difference) * rises[lead])), awake, weights);
  }

  update({ gains }: Feedback): void {
    if (this.mixture.length === 2) this.state.difference += gains[0] - gains[1];
  }
}

/** The f-compliant algorithm, which by Lemma 1 does as well against GenerateBadSeq as any other can. */
export function compliantMethod(options: BadSequenceOptions = {}): Method {
  return {
    name: "compliant",
    summary: "Theorem 6's f-compliant algorithm, for two experts",
    parameters: { prior },
    bounded: true,
    followsBaseline: true,
    needsRounds: () => true,
    mostExperts: () => 2,
    rule: ({ rounds }) => new Compliant((lead) => allowedRise(lead, rounds, options)),
  };
}

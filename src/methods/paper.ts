import { SafehedgeError } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import { ABProd } from "../rules/ab-prod.ts";
import { AdaHedge } from "../rules/adahedge.ts";
import { Anchored, type Anchoring } from "../rules/anchored.ts";
import { BestAverage, lastPhaseFor, thresholdFor } from "../rules/best-average.ts";
import { BestWorst } from "../rules/best-worst.ts";
import { Frontier, type FrontierPoint, frontierGivenAverage } from "../rules/frontier.ts";
import { ExpectedLeader, NOISES, PerturbedLeader } from "../rules/perturbed-leader.ts";
import { PhasedAggression } from "../rules/phased-aggression.ts";
import { Prod } from "../rules/prod.ts";
import { leastWeight } from "../rules/rule.ts";
import type { Context, Method } from "./method.ts";
import {
  between,
  choice,
  gradient,
  inner,
  numeric,
  type Parameter,
  positive,
  prior,
  toggle,
  whole,
} from "./parameter.ts";
import {
  innerMostExperts,
  innerNeedsRounds,
  innerRegret,
  innerRegretOf,
  innerRuleOf,
  refusesInner,
  refusesUnbounded,
} from "./wrapper.ts";

export interface PaperOptions {
  /** The seed of Follow the Perturbed Leader's noise. Default: 1. */
  seed?: number;
  /** The law of that noise. Default: uniform. */
  noise?: keyof typeof NOISES;
  /** Play Follow the Perturbed Leader's expected weights, for two experts. */
  expected?: boolean;
  /** R, a bound on the inner rule's regret to the best. Default: its proven one. */
  innerRegret?: number;
  /** The rate of (A,B)-Prod itself; `eta` goes to its inner rule. */
  outerEta?: number;
  /** Give the extra expert the prior 1 − 1/T. */
  heavy?: boolean;
  /** The regret to the average that the exact strategy allows itself. Default: 1. */
  toAverage?: number;
}

/** The exact strategy's whole run costs T^1.5. */
const LONGEST_EXACT_RUN = 1_000_000;

const eta = positive("the learning rate");

function prodRate(help: string): Parameter {
  return numeric(help, "a number above 0 and at most 0.5", (value) => value > 0 && value <= 0.5);
}

function plainRate({ options, rounds }: Context): number {
  return options.eta ?? rounds ** -0.5;
}

function lacksRate({ options }: Context): boolean {
  return options.eta === undefined;
}

/** A bound on regret to the best, which holds only if the prior leaves nobody out. */
function toBest(weights: Float64Array, bound: (complexity: number) => number): number | undefined {
  return weights.includes(0) ? undefined : bound(-Math.log(leastWeight(weights)));
}

/** What a Prod bettor can cost a mixture that starts with the weight 1 − η. It is at most 2·ln 2. */
function anchorCost(rate: number): number {
  return -Math.log1p(-rate) / rate;
}

const prod: Method = {
  name: "prod",
  summary: "multiplies each weight by 1 + eta times the gain",
  parameters: { eta, prior },
  bounded: true,
  needsRounds: lacksRate,
  rule: (context) => new Prod(plainRate(context)),
  bounds(context, weights) {
    const rate = plainRate(context);
    const drift = (rate * context.rounds) / 2;
    return { best: toBest(weights, (complexity) => complexity / rate + drift), mixture: drift, worst: drift };
  },
};

const fpl: Method = {
  name: "fpl",
  summary: "follows the leader after adding seeded noise",
  parameters: {
    eta,
    seed: whole("the seed of the noise (default: 1)", 0),
    noise: choice("the law of the noise: uniform (default) or exponential", Object.keys(NOISES)),
    expected: toggle("play each of two experts' chance of being followed, not a draw"),
  },
  bounded: true,
  needsRounds: lacksRate,
  mostExperts: ({ options }) => (options.expected ? 2 : Infinity),
  rule(context) {
    const { expected, noise = "uniform", seed } = context.options;
    return new (expected ? ExpectedLeader : PerturbedLeader)(plainRate(context), NOISES[noise], seed);
  },
  bounds(context) {
    // A single draw can be as unlucky as it likes.
    if (!context.options.expected) return {};
    const { bonus, steepness } = NOISES[context.options.noise ?? "uniform"];
    const rate = plainRate(context);
    const drift = (steepness * rate * context.rounds) / 2;
    return { best: bonus / rate + drift, mixture: drift, worst: drift };
  },
};

const needingRegret = {
  bounded: true,
  needsRounds: (context) => context.options.innerRegret === undefined || innerNeedsRounds(context),
  mostExperts: innerMostExperts,
  refuses: refusesUnbounded,
} satisfies Partial<Method>;

function regretFor(context: Context): (experts: number) => number {
  return (experts) => innerRegretOf(context, experts) as number;
}

const bestWorst: Method = {
  name: "best-worst",
  summary: "the average, then the inner rule; never trails the worst expert (Theorem 3)",
  parameters: { inner, innerRegret },
  ...needingRegret,
  rule: (context) => new BestWorst(innerRuleOf(context), regretFor(context)),
  bounds(context, { length }) {
    const regret = regretFor(context)(length);
    // The printed N·R forgets that the last round before the switch can overshoot.
    return { best: length * regret + 1 - 1 / length, mixture: regret, worst: 0 };
  },
};

const bestAverage: Method = {
  name: "best-average",
  summary: "exponential weights restarted at doubling rates (Theorem 4)",
  parameters: { maxGain: positive("G*, a bound on the best expert's total gain (default: the horizon)"), prior },
  bounded: true,
  followsBaseline: true,
  needsRounds: ({ options }) => options.maxGain === undefined,
  rule: ({ options, rounds }) => new BestAverage(options.maxGain ?? rounds),
  bounds({ options, rounds }, weights) {
    const maxGain = options.maxGain ?? rounds;
    const last = lastPhaseFor(maxGain);
    const early = (last - 1) * (thresholdFor(maxGain, weights) + 1) + 2 ** (last - 1);
    return { best: toBest(weights, (complexity) => early + (maxGain * complexity) / 2 ** last), mixture: 1, worst: 1 };
  },
};

const phasedAggression: Method = {
  name: "phased-aggression",
  summary: "the paper's best: doubles the inner rule's share in phases (Theorem 5)",
  parameters: { inner, innerRegret, prior },
  ...needingRegret,
  followsBaseline: true,
  rule: (context) => new PhasedAggression(innerRuleOf(context), regretFor(context)),
  bounds(context, { length }) {
    const regret = regretFor(context)(length);
    return { best: 2 * regret * (Math.log2(regret) + 1), mixture: 1, worst: 1 };
  },
};

function extraAnchoring(context: Context, experts: number): Anchoring {
  const share = context.options.heavy ? 1 - 1 / Math.max(2, context.rounds) : 1 / (experts + 1);
  return { share, rate: plainRate(context) };
}

const extraExpert: Method = {
  name: "extra-expert",
  summary: "exponential weights with the average as one more expert, which does not help",
  parameters: { eta, heavy: toggle("give the extra expert the prior 1 - 1/T"), prior },
  bounded: true,
  followsBaseline: true,
  needsRounds: (context) => lacksRate(context) || context.options.heavy === true,
  rule: (context) =>
    new Anchored(
      (experts) => extraAnchoring(context, experts),
      (lead) => lead,
    ),
  bounds(context, { length }) {
    const { share, rate } = extraAnchoring(context, length);
    const drift = (rate * context.rounds) / 8;
    const mixture = Math.log(1 / share) / rate + drift;
    return { best: Math.log(length / (1 - share)) / rate + drift, mixture, worst: mixture };
  },
};

function dProdAnchoring({ options, rounds }: Context, experts: number): Anchoring {
  const rate = options.eta ?? Math.min(0.5, Math.sqrt(Math.max(1, Math.log(experts * Math.sqrt(rounds))) / rounds));
  return { share: 1 - rate, rate };
}

const dProd: Method = {
  name: "d-prod",
  summary: "Prod on each expert's lead over the average; constant regret to it",
  parameters: { eta: prodRate("the learning rate"), prior },
  bounded: true,
  followsBaseline: true,
  needsRounds: lacksRate,
  rule: (context) => new Anchored((experts) => dProdAnchoring(context, experts), Math.log1p),
  bounds(context, { length }) {
    const { rate } = dProdAnchoring(context, length);
    const mixture = anchorCost(rate);
    return { best: Math.log(length / rate) / rate + rate * context.rounds, mixture, worst: mixture };
  },
};

function abProdRate({ options, rounds }: Context): number {
  return options.outerEta ?? Math.min(0.5, Math.sqrt(Math.max(1, Math.log(rounds)) / rounds) / 2);
}

const abProd: Method = {
  name: "ab-prod",
  summary: "Prod between the inner rule and the average; constant regret to the average",
  parameters: { inner, outerEta: prodRate("the rate at which weight moves to the inner rule"), prior },
  bounded: true,
  followsBaseline: true,
  needsRounds: (context) => context.options.outerEta === undefined || innerNeedsRounds(context),
  mostExperts: innerMostExperts,
  refuses: refusesInner,
  rule: (context) => new ABProd(innerRuleOf(context), abProdRate(context)),
  bounds(context, { length }) {
    const rate = abProdRate(context);
    const regret = innerRegretOf(context, length);
    const mixture = anchorCost(rate);
    return { best: regret && regret + Math.log(1 / rate) / rate + rate * context.rounds, mixture, worst: mixture };
  },
};

const adahedge: Method = {
  name: "adahedge",
  summary: "exponential weights that tune their own rate; needs no horizon",
  parameters: { gradient, prior },
  rule: () => new AdaHedge(),
  bounds: ({ rounds }, weights) => ({
    best: toBest(weights, (complexity) => Math.sqrt(rounds * complexity) + (4 / 3) * complexity + 2),
  }),
};

function frontierPoint({ options, rounds }: Context): FrontierPoint {
  return frontierGivenAverage(rounds, options.toAverage ?? 1);
}

const frontier: Method = {
  name: "frontier",
  summary: "the exactly optimal strategy for two experts and a known horizon",
  parameters: { toAverage: between("the regret to the average that it may have (default: 1)", 0, 1e9) },
  bounded: true,
  needsRounds: () => true,
  mostExperts: () => 2,
  rule(context) {
    if (context.rounds > LONGEST_EXACT_RUN) {
      const most = counted(LONGEST_EXACT_RUN, "round");
      throw new SafehedgeError("limit", `The method frontier takes at most ${most}. Use d-prod for longer runs.`);
    }
    return new Frontier(context.rounds, frontierPoint(context));
  },
  bounds(context) {
    const { best, average } = frontierPoint(context);
    return { best, mixture: average, worst: average };
  },
};

export const paperMethods: readonly Method[] = [
  prod,
  fpl,
  bestWorst,
  bestAverage,
  phasedAggression,
  extraExpert,
  dProd,
  abProd,
  adahedge,
  frontier,
];

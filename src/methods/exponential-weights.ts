import { ExponentialWeights } from "../rules/exponential-weights.ts";
import { SelfTunedWeights } from "../rules/self-tuned-weights.ts";
import { weighted } from "./build.ts";
import type { Context, Method } from "./method.ts";
import { between, gradient, positive, prior } from "./parameter.ts";

export interface ExponentialOptions {
  /** The learning rate η. */
  eta?: number;
  /** The place on the frontier of Theorem 2, from 0 to 0.5. */
  alpha?: number;
  /** G*, a bound on the best expert's total gain. It defaults to the horizon. */
  maxGain?: number;
}

/** The given rate, else Theorem 2's for α, else the one that minimises the bound on regret to the best. */
function rateOf({ options: { eta, alpha, maxGain }, rounds }: Context, experts: number): number {
  if (eta !== undefined) return eta;
  if (alpha !== undefined) return (maxGain ?? rounds) ** -(0.5 + alpha);
  return Math.sqrt((8 * Math.log(experts)) / rounds);
}

function rule(context: Context): ExponentialWeights {
  return new ExponentialWeights((experts) => rateOf(context, experts));
}

/** Forecast losses have no known range, so without a parameter the rate follows the data and not the horizon. */
function tunesItself({ shape, options: { eta, alpha, maxGain } }: Context): boolean {
  return shape !== "gains" && eta === undefined && alpha === undefined && maxGain === undefined;
}

export const exponentialWeights: Method = {
  name: "ew",
  summary: "exponential weights; on forecasts the rate tunes itself",
  parameters: {
    eta: positive("the learning rate"),
    alpha: between("the place on the frontier: 0 favours the best expert, 0.5 the average", 0, 0.5),
    maxGain: positive("G*, a bound on the best expert's total gain (default: the horizon)"),
    gradient,
    prior,
  },
  needsRounds(context) {
    const { eta, alpha, maxGain } = context.options;
    return !tunesItself(context) && eta === undefined && (alpha === undefined || maxGain === undefined);
  },
  rule,
  forecaster: (context) =>
    tunesItself(context)
      ? weighted(new SelfTunedWeights(), context)
      : weighted(rule(context), context, context.options.eta === undefined),
  bounds(context, weights) {
    if (weights.length === 1) return { best: 0, mixture: 0, worst: 0 };
    const rate = rateOf(context, weights.length);
    const drift = rate * Math.min(context.rounds / 8, (context.options.maxGain ?? Infinity) / 2);
    const least = weights.reduce((smallest, weight) => Math.min(smallest, weight));
    return { best: Math.log(1 / least) / rate + drift, mixture: drift, worst: drift };
  },
};

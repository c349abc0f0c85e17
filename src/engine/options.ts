import { LOSS_NAMES, type LossName } from "../losses/table.ts";
import type { Method } from "../methods/method.ts";
import type { MethodOptions } from "../methods/options.ts";
import {
  between,
  choice,
  type Mixture,
  mixture,
  numeric,
  type Parameter,
  toggle,
  whole,
} from "../methods/parameter.ts";

export const PERIODS = ["day", "week", "month"] as const;
export type Period = (typeof PERIODS)[number];

/** How to combine. Each option has the flag of the same name. */
export interface Options extends MethodOptions {
  /** A name from `methods`, or your own. Default: `auto`. */
  method?: string | Method;
  /** Default: `square` for points, `pinball` for quantiles, `log` for categories. */
  loss?: LossName;
  /** The quantile that point forecasts aim at under pinball loss. Default: 0.5. */
  tau?: number;
  /** What the promise is against: `average`, `median` (the default for quantiles), an expert's name, or weights by name. */
  baseline?: string | Mixture;
  /** The promise, in bad rounds. Default: 1. */
  budget?: number;
  /** False runs the bare method, without the promise. */
  net?: boolean;
  /** Bounds on every value, or on gains. */
  range?: readonly [number, number];
  /** The horizon, for methods that need one. */
  rounds?: number;
  /** How many consecutive rows of a series are one round, or the period of the calendar that is. Default: 1. */
  block?: number | Period;
  /** An outcome arrives only after this many further rounds were forecast. Default: 0. */
  delay?: number;
  /** An outcome is given up once this many later rounds have had theirs. Default: 100. */
  patience?: number;
  /** Share what is learned across series. The default for `auto`, `greedy` and quantiles, given times. */
  pool?: boolean;
  /** False keeps absurd point forecasts in the average. */
  screen?: boolean;
  /** Give each horizon its own learner. The series keeps one promise. */
  perHorizon?: boolean;
}

/** Published probabilities are rounded, so their sum may miss 1 by this much. */
export const SUM_TOLERANCE = 0.05;
/** Larger values would overflow the learners' sums of squared losses. */
export const LARGEST_VALUE = 1e60;
/** In one series. */
export const MOST_EXPERTS = 20_000;
/** Each takes several kilobytes. */
export const MOST_SERIES = 500_000;

const weights = mixture("");
const rows = whole("", 1);

/** The options that every method takes. */
export const COMMON_PARAMETERS = {
  loss: choice("how errors are scored (default: square; pinball for quantiles)", LOSS_NAMES),
  tau: numeric(
    "the quantile that point forecasts aim at under pinball loss (default: 0.5)",
    "a number between 0 and 1",
    (tau) => tau > 0 && tau < 1,
  ),
  baseline: {
    help: "what the promise is against: average (default), median (default for quantiles), one column, or a=0.7,b=0.3",
    kind: "word",
    expected: `average, median, an expert's name, or ${weights.expected}`,
    accepts: (value) => typeof value === "string" || weights.accepts(value),
  },
  budget: between("the promise, in bad rounds (default: 1)", 0, 1e9),
  net: toggle("the safety net and its promise (default: on)"),
  range: {
    help: "bounds LO,HI on every value, for methods that need bounded gains",
    kind: "word",
    expected: "two numbers, the lower first, such as 0,100",
    accepts: (value) =>
      Array.isArray(value) &&
      value.length === 2 &&
      value.every(Number.isFinite) &&
      value[0] < value[1] &&
      value[1] - value[0] < Infinity,
  },
  rounds: whole("the horizon, for methods that need one (default: the series' rows)", 1),
  block: {
    help: "this many consecutive rows of a series are one round; or each day, week or month is (default: 1)",
    kind: "word",
    expected: `${rows.expected}, or one of: ${PERIODS.join(", ")}`,
    accepts: (value) => rows.accepts(value) || PERIODS.includes(value as Period),
  },
  delay: whole("an outcome arrives only after this many further rounds; 0 says that it comes before the next", 0),
  patience: whole("give an outcome up once this many later rounds have had theirs (default: 100)", 0),
  pool: toggle("share what is learned across series (default: only for auto, greedy and quantiles)"),
  screen: toggle("the screen that counts absurd forecasts as absent (default: on)"),
  perHorizon: toggle("give each horizon of a series its own learner"),
} satisfies Record<string, Parameter>;

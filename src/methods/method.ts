import type { Problem } from "../base/errors.ts";
import type { Forecaster } from "../forecasters/forecaster.ts";
import type { Learner } from "../learners/learner.ts";
import type { Loss } from "../losses/loss.ts";
import type { Shape } from "../losses/shape.ts";
import type { Rule } from "../rules/rule.ts";
import type { MethodOptions } from "./options.ts";
import type { Parameter } from "./parameter.ts";

/** What a method is built from, for one series or one pool. */
export interface Context {
  readonly shape: Shape;
  readonly loss: Loss;
  /** The loss's name, such as `square`. */
  readonly lossName: string;
  /** The method's parameters, already checked. */
  readonly options: Readonly<MethodOptions>;
  readonly range: readonly [number, number] | undefined;
  /** The horizon T; NaN unless it was given or the method asks for it. */
  readonly rounds: number;
  readonly pool: boolean;
  /** The quantile that point forecasts aim at under pinball loss. */
  readonly tau: number | undefined;
  /** The method that a wrapper's `inner` parameter names, if any. */
  readonly inner: Method | undefined;
}

/** Proven limits on the bare rule's regret after every round up to the horizon, for gains in [0, 1]. */
export interface Bounds {
  readonly best?: number;
  /** To the mixture given by the prior: the average, unless a prior was given. */
  readonly mixture?: number;
  readonly worst?: number;
}

/** One entry of the table of methods. It needs a rule, a forecaster or a learner; on forecasts the last of those wins. */
export interface Method {
  readonly name: string;
  /** One line for the help. */
  readonly summary: string;
  /** By the name of the option; its flag is the same in kebab case. */
  readonly parameters?: Readonly<Record<string, Parameter>>;
  /** Left out, it takes every shape. */
  readonly shapes?: readonly Shape[];
  /** Raise it when a stored field changes its meaning. A state of another version is taken over, not continued. Default: 1. */
  readonly version?: number;
  /** Series are pooled by default, whatever the shape. */
  readonly pools?: boolean;
  /** Its rule needs gains in [0, 1]. */
  readonly bounded?: boolean;
  /** Its prior is the mixture that it protects, so that it defaults to the baseline's weights. */
  readonly followsBaseline?: boolean;
  /** Whether its forecasts may hold an offset beside the weighted experts. */
  hasOffset?(context: Context): boolean;
  /** Whether it must know the horizon. The context's `rounds` is not yet set. */
  needsRounds?(context: Context): boolean;
  /** The most experts that it can weigh, if it has a limit of its own. */
  mostExperts?(context: Context): number;
  /** Why it cannot work with these settings, with the remedy, if it cannot. */
  refuses?(context: Context): Problem | string | undefined;
  /** Allocates by itself, and forecasts as a weighted mean. */
  rule?(context: Context): Rule;
  /** Forecasts in its own way, row by row. */
  forecaster?(context: Context): Forecaster;
  /** Forecasts in its own way, from whole batches. */
  learner?(context: Context): Learner;
  bounds?(context: Context, prior: Float64Array): Bounds;
}

import { quote, SafehedgeError } from "../../base/errors.ts";
import type { Shape } from "../../engine/chunk.ts";
import { COMMON_PARAMETERS, type Options } from "../../engine/options.ts";
import { checkNames, type Plan, planFor, type Settings } from "../../engine/settings.ts";
import { auto } from "../../methods/auto.ts";
import type { Method } from "../../methods/method.ts";
import { type Mixture, whole } from "../../methods/parameter.ts";
import { methods as allMethods, findMethod } from "../../methods/table.ts";
import { DEFAULT_SWITCHES, describeOracle, ORACLES, type OracleName } from "../oracles/oracles.ts";
import type { Scores, Trial, TrialResult } from "./trial.ts";
import { judge, type Verdict } from "./verdict.ts";

/** A parameter of methods goes to those that take it. */
export interface CompareOptions extends Omit<Options, "method"> {
  /** Names from `methods`, or your own methods. Default: all. */
  methods?: readonly (string | Method)[];
  /** False leaves the hindsight oracles out. */
  oracles?: boolean;
  /** The most switches in the best sequence of experts. Default: 5. */
  switches?: number;
}

export const SWITCHES = whole(`the most switches in the best sequence of experts (default: ${DEFAULT_SWITCHES})`, 0);

export interface Contestant {
  /** A method's name, or words such as `best convex mix`. */
  readonly name: string;
  /** An oracle: it chose after seeing every outcome, so nobody could have issued its forecasts. */
  readonly hindsight: boolean;
  /** Whether it ran inside the safety net. */
  readonly net: boolean;
}

export interface Entry extends Contestant, Scores {}

/** What `compare` found: plain JSON. */
export interface Comparison {
  readonly shape: Shape;
  /** What all methods shared. */
  readonly settings: Omit<Settings, "method">;
  /** Least loss first. */
  readonly entries: readonly Entry[];
  readonly skipped: readonly (Contestant & { readonly reason: string })[];
  readonly verdict: Verdict;
}

export function oracleTrial(name: OracleName, options: Options, switches = DEFAULT_SWITCHES): Trial {
  if (!SWITCHES.accepts(switches)) {
    throw new SafehedgeError("option", {
      option: "switches",
      cause: `must be ${SWITCHES.expected}, not ${quote(switches)}`,
    });
  }
  return { options: { ...options, method: "average", net: false, pool: false }, oracle: { name, switches } };
}

/** Who takes part in a comparison. The caller runs the trials, in any order or at once, and hands the results back. */
export class Contest {
  /** The shared settings, with the average as the method. */
  readonly plan: Plan;
  readonly trials: readonly (Trial & Contestant)[];
  private readonly prior: Mixture | undefined;

  constructor(shape: Shape, { methods, oracles = true, switches, ...options }: CompareOptions) {
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    const isCommon = (name: string): boolean => Object.hasOwn(COMMON_PARAMETERS, name);
    const common: Options = Object.fromEntries(given.filter(([name]) => isCommon(name)));
    this.plan = planFor(shape, { ...common, method: "average" });
    if (methods !== undefined && !(Array.isArray(methods) && methods.length > 0)) {
      throw new SafehedgeError("option", { option: "methods", cause: "must list at least one method" });
    }
    const wanted = [...new Set(methods?.map(findMethod) ?? allMethods)];
    for (const [name, value] of given) if (!isCommon(name)) checkParameter(name, value, wanted);
    this.prior = options.prior;
    this.trials = [
      ...wanted.map((method) => {
        const own = Object.fromEntries(given.filter(([name]) => Object.hasOwn(method.parameters ?? {}, name)));
        // Methods that are known from elsewhere are compared as they are known, unless the caller asks for the net.
        const net = common.net ?? (method === auto || !allMethods.includes(method));
        const options = { ...common, ...own, net, method: allMethods.includes(method) ? method.name : method };
        return { name: method.name, hindsight: false, net, options };
      }),
      ...(oracles ? ORACLES : []).map((name) => ({
        ...oracleTrial(name, common, switches),
        name: describeOracle(name, switches ?? DEFAULT_SWITCHES),
        hindsight: true,
        net: false,
      })),
    ];
  }

  /** Refuses a baseline or prior that names someone who is not among the experts. */
  checkNames(experts: readonly string[]): void {
    checkNames({ ...this.plan, settings: { ...this.plan.settings, prior: this.prior } }, experts);
  }

  /** Takes one result for each trial, in their order. */
  rank(results: readonly TrialResult[]): Comparison {
    const entries: Entry[] = [];
    const skipped: Comparison["skipped"][number][] = [];
    this.trials.forEach(({ name, hindsight, net }, index) => {
      const result = results[index];
      if ("unsuited" in result) skipped.push({ name, hindsight, net, reason: result.unsuited });
      else entries.push({ name, hindsight, net, ...result });
    });
    if (entries.every(({ hindsight }) => hindsight)) throw new SafehedgeError("option", skipped[0].reason);
    entries.sort((a, b) => a.loss - b.loss);
    const { method: _, ...settings } = this.plan.settings;
    return { shape: this.plan.context.shape, settings, entries, skipped, verdict: judge(entries) };
  }
}

/** Refuses a parameter that no method would use. */
function checkParameter(name: string, value: unknown, methods: readonly Method[]): void {
  const uses = methods.flatMap(({ parameters = {} }) => (Object.hasOwn(parameters, name) ? [parameters[name]] : []));
  if (uses.some((use) => use.accepts(value))) return;
  throw new SafehedgeError(
    "option",
    uses.length > 0
      ? { option: name, cause: `must be ${uses[0].expected}, not ${quote(value)}` }
      : {
          option: name,
          cause: "is for none of the compared methods",
          remedies: [{ advice: "To go on", unset: [name] }],
        },
  );
}

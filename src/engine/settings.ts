import { quote } from "../base/errors.ts";
import type { Shape } from "../losses/shape.ts";
import { findLoss, SHAPE_WORDS } from "../losses/table.ts";
import { suits } from "../methods/build.ts";
import type { Context, Method } from "../methods/method.ts";
import type { MethodOptions } from "../methods/options.ts";
import type { Mixture, Parameter } from "../methods/parameter.ts";
import { average, fixedMixture, median } from "../methods/plain.ts";
import { findMethod, methods } from "../methods/table.ts";
import { refuseOption } from "./arguments.ts";
import { COMMON_PARAMETERS, type Options } from "./options.ts";

/** Options with their defaults filled in, as plain JSON. Two runs behave alike exactly when these are equal. */
export interface Settings extends Omit<MethodOptions, "inner">, Pick<Options, "tau" | "range" | "rounds"> {
  readonly method: string;
  readonly inner?: string;
  readonly loss: string;
  readonly baseline: "average" | "median" | Mixture;
  readonly budget: number;
  readonly net: boolean;
  readonly block: number;
  readonly delay: number;
  readonly patience: number;
  readonly pool: boolean;
  readonly perHorizon: boolean;
}

/** Checked settings, with the things that they name. */
export interface Plan {
  readonly settings: Settings;
  readonly method: Method;
  readonly context: Context;
  readonly baseline: Method;
  /** The baseline's weights, unless it is the average or the median. */
  readonly baselineWeights: Mixture | undefined;
  readonly prior: Mixture | undefined;
  readonly needsRounds: boolean;
}

export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Checks options for one shape of forecast. It refuses any that would otherwise be ignored. */
export function planFor(shape: Shape, options: Options = {}): Plan {
  const { method: wanted = "auto", ...rest } = options;
  const given: Omit<Options, "method"> = Object.fromEntries(
    Object.entries(rest).filter(([, value]) => value !== undefined),
  );
  const method = findMethod(wanted);
  const inner = given.inner !== undefined && method.parameters?.inner ? findMethod(given.inner) : undefined;
  checkValues(given, method, { ...inner?.parameters, ...method.parameters, ...COMMON_PARAMETERS });
  if (!suits(method, shape)) {
    const others = methods.filter((other) => suits(other, shape)).map(({ name }) => name);
    refuseOption(`The method ${method.name} does not work on ${SHAPE_WORDS[shape]}. Use one of: ${others.join(", ")}.`);
  }

  const [lossName, loss] = findLoss(shape, given.loss, given.tau);
  const aimed = shape === "point" && lossName === "pinball";
  if (given.tau !== undefined && !aimed)
    refuseOption("--tau is for point forecasts under --loss pinball. Add that, or leave it out.");
  if (lossName === "percentage" && given.range && given.range[0] <= 0 && given.range[1] >= 0) {
    refuseOption("Percentage loss has no bound in a --range that holds 0. Narrow the range, or leave it out.");
  }
  const baseline = readBaseline(given.baseline ?? "average");
  if (shape === "gains" && baseline === "median")
    refuseOption("Gains have no median baseline. Use average, or weights such as a=0.7,b=0.3.");
  const { inner: _named, ...plain } = given;
  const settings: Settings = JSON.parse(
    JSON.stringify({
      method: method.name,
      ...{ budget: 1, net: true, block: 1, delay: 0, patience: 100, pool: shape === "quantile", perHorizon: false },
      ...plain,
      ...{ loss: lossName, baseline, inner: inner?.name, tau: aimed ? (given.tau ?? 0.5) : undefined },
    }),
  );

  const { range, rounds = Number.NaN, pool, block, tau } = settings;
  const context: Context = { shape, loss, lossName, options: settings, range, rounds, pool, block, tau, inner };
  const objection = method.refuses?.(context);
  if (objection) refuseOption(objection);
  const baselineWeights = typeof settings.baseline === "string" ? undefined : settings.baseline;
  return {
    settings,
    method,
    context,
    baseline: baselineWeights ? fixedMixture : baseline === "median" ? median : average,
    baselineWeights,
    prior: settings.prior ?? (method.followsBaseline ? baselineWeights : undefined),
    needsRounds: Number.isNaN(rounds) && (method.needsRounds?.(context) ?? false),
  };
}

function checkValues(given: object, method: Method, parameters: Readonly<Record<string, Parameter>>): void {
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(parameters, name)) {
      const takers = methods.filter((other) => Object.hasOwn(other.parameters ?? {}, name)).map((other) => other.name);
      if (takers.length === 0) refuseOption(`There is no option ${quote(name)}. Check its spelling.`);
      refuseOption(
        `The method ${method.name} takes no ${flagOf(name)}. Leave it out, or use one of: ${takers.join(", ")}.`,
      );
    }
    if (!parameters[name].accepts(value)) {
      const shown =
        typeof value === "object" ? JSON.stringify(value) : typeof value === "string" ? quote(value) : value;
      refuseOption(`${flagOf(name)} must be ${parameters[name].expected}, not ${shown}.`);
    }
  }
}

function readBaseline(baseline: string | Mixture): Settings["baseline"] {
  if (baseline === "average" || baseline === "median" || typeof baseline !== "string") return baseline;
  return Object.fromEntries([[baseline, 1]]);
}

/** Refuses a baseline or prior that names someone who is not among the experts. */
export function checkNames({ baselineWeights, settings }: Plan, experts: readonly string[]): void {
  const known = new Set(experts);
  for (const [flag, weights] of [
    ["--baseline", baselineWeights],
    ["--prior", settings.prior],
  ] as const) {
    const stranger = Object.keys(weights ?? {}).find((name) => !known.has(name));
    if (stranger === undefined) continue;
    const some = experts.slice(0, 12).map(quote).join(", ") + (experts.length > 12 ? ", ..." : "");
    refuseOption(`${flag} names ${quote(stranger)}, which is not an expert. The experts are: ${some}.`);
  }
}

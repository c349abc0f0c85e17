import { quote } from "../base/errors.ts";
import type { Shape } from "../losses/shape.ts";
import { findLoss, SHAPE_WORDS } from "../losses/table.ts";
import { suits } from "../methods/build.ts";
import type { Context, Method } from "../methods/method.ts";
import type { MethodOptions } from "../methods/options.ts";
import type { Mixture, Parameter } from "../methods/parameter.ts";
import { findMethod, methods } from "../methods/table.ts";
import { refuseOption } from "./arguments.ts";
import { COMMON_PARAMETERS, type Options, type Period } from "./options.ts";

/** Options with their defaults filled in, as plain JSON. Two runs behave alike exactly when these are equal. */
export interface Settings extends Omit<MethodOptions, "inner">, Pick<Options, "tau" | "range" | "rounds"> {
  readonly method: string;
  readonly inner?: string;
  readonly loss: string;
  readonly baseline: "average" | "median" | Mixture;
  readonly budget: number;
  readonly net: boolean;
  readonly block: number | Period;
  readonly delay: number;
  readonly patience: number;
  readonly pool: boolean;
  readonly perHorizon: boolean;
  readonly screen: boolean;
}

/** Checked settings, with the things that they name. */
export interface Plan {
  readonly settings: Settings;
  readonly method: Method;
  readonly context: Context;
  /** The baseline's weights, unless it is the average or the median. */
  readonly baselineWeights: Mixture | undefined;
  readonly prior: Mixture | undefined;
  readonly needsRounds: boolean;
}

/** An input holds one series, or several that share a clock, or several that have no times to put them in one order. */
export type SeriesKind = "single" | "timed" | "untimed";

export function seriesKindOf({ series, time }: { series?: unknown; time?: unknown }): SeriesKind {
  return series === undefined ? "single" : time === undefined ? "untimed" : "timed";
}

/** Checks options for one shape of forecast. It refuses any that would otherwise be ignored. */
export function planFor(shape: Shape, options: Options = {}, series: SeriesKind = "single"): Plan {
  const { method: wanted = "auto", ...rest } = options;
  const given: Omit<Options, "method"> = Object.fromEntries(
    Object.entries(rest).filter(([, value]) => value !== undefined),
  );
  const method = findMethod(wanted);
  const inner = given.inner !== undefined && method.parameters?.inner ? findMethod(given.inner) : undefined;
  checkValues(given, method, { ...inner?.parameters, ...method.parameters, ...COMMON_PARAMETERS });
  if (!suits(method, shape)) {
    const among = methods.filter((other) => suits(other, shape)).map(({ name }) => name);
    refuseOption({
      cause: `The method ${method.name} does not work on ${SHAPE_WORDS[shape]}`,
      remedies: [{ advice: "For one that does", choose: { option: "method", among } }],
    });
  }

  const [lossName, loss] = findLoss(shape, given.loss, given.tau);
  const aimed = shape === "point" && lossName === "pinball";
  const baseline = readBaseline(given.baseline ?? (shape === "quantile" ? "median" : "average"));
  const { inner: _named, ...plain } = given;
  const pool = series === "timed" && (method.pools === true || shape === "quantile");
  const settings: Settings = JSON.parse(
    JSON.stringify({
      method: method.name,
      ...{ budget: 1, net: true, block: 1, delay: 0, patience: 100, pool, perHorizon: false, screen: true },
      ...plain,
      ...{ loss: lossName, baseline, inner: inner?.name, tau: aimed ? (given.tau ?? 0.5) : undefined },
    }),
  );
  checkAgreement(shape, settings, given.tau !== undefined && !aimed, series);

  const { range, rounds = Number.NaN, tau } = settings;
  const context: Context = { shape, loss, lossName, options: settings, range, rounds, pool: settings.pool, tau, inner };
  const objection = method.refuses?.(context);
  if (objection) refuseOption(objection);
  const baselineWeights = typeof settings.baseline === "string" ? undefined : settings.baseline;
  return {
    settings,
    method,
    context,
    baselineWeights,
    prior: settings.prior ?? (method.followsBaseline ? baselineWeights : undefined),
    needsRounds: Number.isNaN(rounds) && (method.needsRounds?.(context) ?? false),
  };
}

function checkAgreement(shape: Shape, settings: Settings, strayTau: boolean, series: SeriesKind): void {
  const { loss, range, baseline, pool } = settings;
  if (strayTau) {
    const aim = shape === "point" ? [{ advice: "To aim at that quantile", set: { loss: "pinball" } }] : [];
    refuseOption({
      option: "tau",
      cause: "is for point forecasts under pinball loss",
      remedies: [...aim, { advice: "To keep this loss", unset: ["tau"] }],
    });
  }
  if (loss === "percentage" && range && range[0] <= 0 && range[1] >= 0) {
    refuseOption({
      option: "range",
      cause: "holds 0, where percentage loss has no bound",
      remedies: [{ advice: "Narrow it, or do without", unset: ["range"] }],
    });
  }
  if (shape === "gains" && baseline === "median") {
    refuseOption({
      cause: "Gains have no median baseline",
      remedies: [{ advice: "For the average", unset: ["baseline"] }],
    });
  }
  if (pool && series === "untimed") {
    refuseOption({
      cause: "Pooling needs to know when each row was forecast, and these series have no times",
      remedies: [
        { advice: "To let each series learn alone", set: { pool: false } },
        { advice: "If a column holds the times", choose: { option: "time" } },
      ],
    });
  }
}

function checkValues(given: object, method: Method, parameters: Readonly<Record<string, Parameter>>): void {
  for (const [option, value] of Object.entries(given)) {
    if (!Object.hasOwn(parameters, option)) {
      const among = methods.filter((other) => Object.hasOwn(other.parameters ?? {}, option)).map(({ name }) => name);
      if (among.length === 0) refuseOption(`There is no option ${quote(option)}. Check its spelling.`);
      refuseOption({
        option,
        cause: `is not for the method ${method.name}`,
        remedies: [
          { advice: "To keep the method", unset: [option] },
          { advice: "For one that takes it", choose: { option: "method", among } },
        ],
      });
    }
    if (!parameters[option].accepts(value)) {
      const shown =
        typeof value === "object" ? JSON.stringify(value) : typeof value === "string" ? quote(value) : value;
      refuseOption({ option, cause: `must be ${parameters[option].expected}, not ${shown}` });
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
  for (const [option, weights] of Object.entries({ baseline: baselineWeights, prior: settings.prior })) {
    const stranger = Object.keys(weights ?? {}).find((name) => !known.has(name));
    if (stranger === undefined) continue;
    const some = experts.slice(0, 12).map(quote).join(", ") + (experts.length > 12 ? ", ..." : "");
    refuseOption({ option, cause: `names ${quote(stranger)}, which is not an expert. The experts are: ${some}` });
  }
}

// Format 1 stored a learner as bare numbers, in the alphabetical order of its fields. This file is the record of that
// order, as released. It must not follow the code.
import { encodeNumbers } from "../../../base/encoding.ts";
import type { Fields } from "../../../base/state.ts";
import type { TrackRecord } from "../../../learners/learner.ts";
import type { Shape } from "../../chunk.ts";
import type { Settings } from "../../settings.ts";

/** Each field's path and how many numbers it had. */
type Layout = readonly (readonly [string, number])[];

const BOUNDED = [
  "prod",
  "fpl",
  "best-worst",
  "best-average",
  "phased-aggression",
  "extra-expert",
  "d-prod",
  "ab-prod",
  "frontier",
];

function under(prefix: string, layout: Layout): Layout {
  return layout.map(([path, size]) => [`${prefix}.${path}`, size]);
}

function ruleLayout(method: string, inner: string | undefined, n: number): Layout | undefined {
  const wrapped = (own: Record<string, number>): Layout => [
    ...under("inner.rule", ruleLayout(inner ?? "ew", undefined, n) ?? []),
    ...Object.entries(own),
  ];
  if (method === "best-worst") return wrapped({ leads: n, switched: 1 });
  if (method === "phased-aggression") return wrapped({ leads: n, stake: 1 });
  if (method === "ab-prod") return wrapped({ logOdds: 1 });
  const plain = new Map<string, Record<string, number>>([
    ["average", {}],
    ["ew", { regret: n }],
    ["prod", { logWeights: n }],
    ["extra-expert", { logWeights: n }],
    ["d-prod", { logWeights: n }],
    ["fpl", { draws: 1, regret: n }],
    ["best-average", { leads: n, phase: 1 }],
    ["adahedge", { gap: 1, regret: n }],
    ["frontier", { difference: 1, left: 1 }],
    ["fixed-share", { lift: n, rounds: 1, "tuner.variance": 1 }],
    ["mlpol", { largestSquare: 1, sums: 2 * n }],
    ["mlprod", { largest: n, largestOfAll: 1, logWealth: n, rates: n, squares: n }],
    ["mlewa", { regret: n, squares: n }],
    ["boa", { regret: n, squares: n }],
    ["ogd", { longest: 1, rounds: 1, weights: n }],
  ]).get(method);
  return plain && Object.entries(plain);
}

function layoutOf(shape: Shape, settings: Settings, n: number): Layout | undefined {
  const { method, inner, eta, alpha, maxGain, lambda } = settings;
  if (method === "median") return [];
  if (method === "ridge") {
    const fit = Object.entries({ change: n, factor: (n * (n + 1)) / 2, loss: 1, target: n });
    const fits = Array.from({ length: lambda === undefined ? 5 : 1 }, (_, index) => under(`fits.${index}`, fit));
    return [...fits.flat(), ["scale", 1]];
  }
  const rule = ruleLayout(method, inner, n);
  if (!rule || shape === "gains") return rule && under("rule", rule);
  const isSelfTuned = method === "ew" && eta === undefined && alpha === undefined && maxGain === undefined;
  const isBounded = BOUNDED.includes(method) || (method === "ew" && eta === undefined && !isSelfTuned);
  return [
    ...(isBounded ? ([["grader.scale", 1]] as const) : []),
    ...under("rule", isSelfTuned ? [...rule, ["tuner.variance", 1]] : rule),
  ];
}

/** One lane's numbers by name. There are none for `auto`, which has been replaced, or for a caller's own method. */
export function namedFields(
  numbers: readonly number[],
  shape: Shape,
  settings: Settings,
  experts: number,
): Fields | undefined {
  const layout = layoutOf(shape, settings, experts);
  if (layout?.reduce((total, [, size]) => total + size, 0) !== numbers.length) return undefined;
  let end = 0;
  return Object.fromEntries(
    layout.map(([path, size]) => {
      end += size;
      return [path, encodeNumbers(numbers.slice(end - size, end))];
    }),
  );
}

export interface OldAuto {
  readonly shape: Shape;
  readonly settings: Settings;
  readonly experts: number;
  /** The first lane's numbers, in the series and in its pool. */
  readonly own: readonly number[];
  readonly shared: readonly number[];
  /** Mean losses in a scored row: ours, and the baseline's. */
  readonly loss: number;
  readonly baselineLoss: number;
}

/** What `auto` had learned lately: how each expert stands, and the error that they share. */
export function learnedByAuto(old: OldAuto): Pick<TrackRecord, "relativeLoss" | "bias"> {
  const { shape, settings, experts, own, shared, loss, baselineLoss } = old;
  const byExpert = (value: (i: number) => number): Float64Array =>
    Float64Array.from({ length: experts }, (_, i) => value(i)).map((ratio) =>
      ratio > 0 && ratio < Infinity ? ratio : 1,
    );
  if (shape === "quantile" || shape === "category") {
    // Its last fields were each expert's marks and their count, for the latest batch and for those before it.
    const records = (settings.pool ? shared : own).slice(-4 * experts - 2);
    const sum = (at: number): number => records[2 * experts + 1 + at] + (records[at] / records[4 * experts + 1] || 0);
    const mark = (i: number): number => sum(2 * i) / (sum(2 * i + 1) + 2);
    // A mark was a rank from -1 to 1 for quantiles, and a quarter of the excess loss for categories.
    return {
      bias: 0,
      relativeLoss: byExpert((i) => Math.exp(mark(i) * (shape === "quantile" ? 2 : 4 / baselineLoss))),
    };
  }
  // Each expert's recent squared errors stood beside those of the mix, after three numbers and any blends.
  const errors = own.slice(settings.pool ? 3 : settings.convex ? 14 : 16);
  const bias = shape === "point" && !settings.convex ? (own.at(-7) as number) : 0;
  const power = ["square", "brier", "log"].includes(settings.loss) ? 1 : 0.5;
  const mix = Math.min(1, (loss + (settings.loss === "square" ? bias * bias : Math.abs(bias))) / baselineLoss);
  return { bias, relativeLoss: byExpert((i) => mix * (errors[2 * i] / errors[2 * i + 1]) ** power) };
}

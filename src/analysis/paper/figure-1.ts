import { figure } from "../../base/text.ts";
import { COMPARATORS } from "../../engine/regrets.ts";
import { type FrontierPoint, frontierGivenAverage, frontierGivenBest } from "../../rules/frontier.ts";
import type { AttackOptions } from "../attack.ts";
import { type Finding, growthOf, type Lab, within } from "./lab.ts";

export type Family = "paper" | "later" | "safehedge";

const ALGORITHMS: readonly { name: string; family: Family; options: AttackOptions; printed: string }[] = [
  { name: "EW, alpha 0", family: "paper", options: { method: "ew", alpha: 0 }, printed: "T^0.5, T^0.5, T^0.5" },
  {
    name: "EW, alpha 0.25",
    family: "paper",
    options: { method: "ew", alpha: 0.25 },
    printed: "T^0.75, T^0.25, T^0.25",
  },
  { name: "BestWorst", family: "paper", options: { method: "best-worst" }, printed: "T^0.5, T^0.5, 0" },
  { name: "BestAverage", family: "paper", options: { method: "best-average" }, printed: "T^0.5 log T, 1, 1" },
  {
    name: "Phased Aggression",
    family: "paper",
    options: { method: "phased-aggression" },
    printed: "T^0.5 log T, 1, 1",
  },
  { name: "D-Prod", family: "later", options: { method: "d-prod" }, printed: "" },
  { name: "(A,B)-Prod", family: "later", options: { method: "ab-prod" }, printed: "" },
  { name: "AdaHedge", family: "later", options: { method: "adahedge" }, printed: "" },
  { name: "AdaHedge in the net", family: "safehedge", options: {}, printed: "" },
];

export async function algorithmsOfFigure1(lab: Lab): Promise<Finding> {
  const rows = [];
  let holds = true;
  for (const { name, options, printed } of ALGORITHMS) {
    const sweep = await lab.sweep(options);
    holds &&= sweep.every((forced) => COMPARATORS.every((regret) => within(forced[regret], forced.bounds[regret])));
    const { best, average, worst } = sweep[2];
    rows.push([name, printed, best, lab.growth(sweep, "best"), average, lab.growth(sweep, "average"), worst]);
  }
  return {
    title: "Figure 1: the algorithms",
    claim: "Regrets to the best, the average and the worst expert grow at most as printed.",
    head: ["two experts", "printed orders", "to best", "power", "to average", "power", "to worst"],
    rows,
    holds,
    remark:
      "Every regret was checked against its proven bound. Logarithms and short first phases lift a power above 0.5. " +
      `No method that stays within 1 of the average can guarantee less than ${figure(frontierGivenAverage(lab.rounds, 1).best)} to the best.`,
  };
}

/** The frontier is a formula, so it reaches further than any run. */
const EXACT_HORIZONS = [1e3, 1e4, 1e5, 1e6, 1e7];

export function lowerBoundsOfFigure1(): Finding {
  const limits: [string, (rounds: number) => number][] = [
    ["sqrt(T) / 2", (rounds) => Math.sqrt(rounds) / 2],
    ["sqrt(T)", Math.sqrt],
    ["sqrt(T log2 T) / 10", (rounds) => Math.sqrt(rounds * Math.log2(rounds)) / 10],
  ];
  const measured = limits.map(([name, limit]) => {
    const least = EXACT_HORIZONS.map((rounds) => frontierGivenBest(rounds, limit(rounds))?.average ?? null);
    const reached = least.filter((regret) => regret !== null);
    return { name, least, power: growthOf(EXACT_HORIZONS.slice(-reached.length), reached) };
  });
  return {
    title: "Figure 1: the lower bounds",
    claim:
      "For any algorithm, regret of order sqrt(T) to the best forces that order to the average, " +
      "and regret up to sqrt(T log T) / 10 forces at least the power 0.02.",
    head: ["limit on regret to best", ...EXACT_HORIZONS.map((rounds) => `T = ${figure(rounds)}`), "power"],
    rows: measured.map(({ name, least, power }) => [name, ...least, power]),
    holds: measured[0].power >= 0.5 && measured[1].power >= 0.5 && measured[2].power >= 0.02,
    remark:
      "Cells are the least regret to the average that any method can guarantee for two experts, computed exactly. " +
      "A dash means that none can keep the limit. The third lower bound of the figure is Theorem 1.",
  };
}

/** What the plots show. Each algorithm has one point per horizon. */
export interface TradeOff {
  readonly horizons: readonly number[];
  readonly algorithms: readonly { name: string; family: Family; forced: readonly FrontierPoint[] }[];
  /** At the longest horizon: exponential weights from α = 0 to 0.5, and the exact limit. */
  readonly exponentialWeights: readonly FrontierPoint[];
  readonly limit: readonly FrontierPoint[];
}

export async function tradeOff(lab: Lab): Promise<TradeOff> {
  const point = ({ best, average }: FrontierPoint): FrontierPoint => ({ best, average });
  const algorithms = [];
  for (const { name, family, options } of ALGORITHMS) {
    algorithms.push({ name, family, forced: (await lab.sweep(options)).map(point) });
  }
  const exponentialWeights = [];
  for (const alpha of [0, 0.25, 0.4, 0.5]) exponentialWeights.push(point(await lab.force({ method: "ew", alpha })));
  return { horizons: lab.horizons, algorithms, exponentialWeights, limit: exactLimit(lab.rounds) };
}

/** The exact frontier, evenly spaced on a log scale from a regret of 0.1 to the average up to the minimax point. */
export function exactLimit(rounds: number): FrontierPoint[] {
  const minimax = frontierGivenAverage(rounds, rounds).average;
  return Array.from({ length: 41 }, (_, i) => frontierGivenAverage(rounds, 0.1 * (10 * minimax) ** (i / 40)));
}

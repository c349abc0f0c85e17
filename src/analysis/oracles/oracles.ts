import { SafehedgeError } from "../../base/errors.ts";
import { counted } from "../../base/text.ts";
import { Scratch } from "../../base/vectors.ts";
import type { Plan } from "../../engine/settings.ts";
import { bestConvexMix, bestLinearMix } from "./best-mix.ts";
import type { Past, PastRound } from "./past.ts";
import { bestSequence } from "./shifting.ts";
import { type Terms, termsOf } from "./terms.ts";

/** The benchmarks that know every outcome beforehand, by opera's names. */
export const ORACLES = ["expert", "convex", "linear", "shifting"] as const;
export type OracleName = (typeof ORACLES)[number];

export const DEFAULT_SWITCHES = 5;
/** The most that one pass over a series may cost, in multiplications, and the most experts in a mix. */
const MOST_WORK = 4e9;
const MOST_MIXED = 500;

/** What an oracle chose for one series. */
export interface Choice {
  /** For all but `shifting`. */
  readonly weights?: Readonly<Record<string, number>>;
  /** For `shifting`: whom it follows from which scored round on, counted from 0. */
  readonly sequence?: readonly { readonly from: number; readonly expert: string }[];
  /** For `shifting`: the least mean loss with at most 0, 1, 2, ... switches. */
  readonly lossBySwitches?: readonly number[];
}

/** A choice, and the loss that it has in each round. The rounds must be asked for in order. */
interface Solution {
  readonly choice: Choice;
  lossIn(round: PastRound, index: number): number;
}

export function describeOracle(name: OracleName, switches: number): string {
  return {
    expert: "best expert",
    convex: "best convex mix",
    linear: "best linear mix",
    shifting: `best sequence, ${counted(switches, "switch", "switches")}`,
  }[name];
}

const scratch = new Scratch();

export function solveOracle(name: OracleName, past: Past, plan: Plan, switches: number): Solution {
  const { loss, shape } = plan.context;
  if (name === "shifting") return followSequence(past, plan, switches);
  if (name === "linear") {
    if (shape !== "point") {
      throw new SafehedgeError("option", "A linear mix is a valid forecast only for points. Use the convex mix.");
    }
    return followWeights(past, plan, bestLinearMix(affordableTerms(past, plan)));
  }
  const losses = past.losses(loss);
  const best = losses.indexOf(losses.reduce((least, total) => Math.min(least, total)));
  const weights =
    name === "convex" ? bestConvexMix(affordableTerms(past, plan), best) : losses.map((_, i) => Number(i === best));
  return followWeights(past, plan, weights);
}

function affordableTerms(past: Past, { context: { shape, lossName }, settings: { tau } }: Plan): Terms {
  const experts = past.experts.length;
  if (experts > MOST_MIXED || past.cells * experts * experts > MOST_WORK) {
    const size = `${counted(experts, "expert")} over ${counted(past.length, "round")}`;
    throw new SafehedgeError("limit", {
      cause: `The best mix of ${size} would take too long`,
      remedies: [{ advice: "Keep fewer", choose: { option: "experts" } }],
    });
  }
  return termsOf(past, { shape, lossName, tau });
}

function followWeights({ experts }: Past, { context: { loss } }: Plan, weights: Float64Array): Solution {
  return {
    choice: { weights: Object.fromEntries(experts.map((name, i) => [name, weights[i]])) },
    lossIn(round) {
      const { width, forecasts } = round;
      const mixed = scratch.take(width);
      for (let k = 0; k < width; k++) {
        mixed[k] = 0;
        for (let i = 0; i < weights.length; i++) mixed[k] += weights[i] * forecasts[i * width + k];
      }
      return loss.value(mixed, 0, round);
    },
  };
}

function followSequence(past: Past, { context: { loss } }: Plan, switches: number): Solution {
  if (past.length * past.experts.length * Math.min(switches, past.length) > MOST_WORK) {
    const size = `${counted(switches, "switch", "switches")} over ${counted(past.length, "round")}`;
    throw new SafehedgeError("limit", {
      cause: `The best sequence with ${size} would take too long`,
      remedies: [{ advice: "Allow fewer", choose: { option: "switches" } }],
    });
  }
  const { stints, totals } = bestSequence(past, loss, switches);
  let current = 0;
  return {
    choice: {
      sequence: stints.map(({ from, expert }) => ({ from, expert: past.experts[expert] })),
      lossBySwitches: totals.map((total) => total / past.length),
    },
    lossIn(round, index) {
      if (stints[current + 1]?.from === index) current++;
      return loss.value(round.forecasts, stints[current].expert * round.width, round);
    },
  };
}

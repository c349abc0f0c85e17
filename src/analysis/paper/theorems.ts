import { figure } from "../../base/text.ts";
import type { BadSequenceOptions } from "../adversary.ts";
import type { AttackOptions } from "../attack.ts";
import { compliantMethod, provenGamma, stoppingRegret } from "../theorem-6.ts";
import { type Finding, growthOf, type Lab, within } from "./lab.ts";

const THEOREM_1_SEQUENCES = ["lead", "swing"];
const ALPHAS = [0, 0.1, 0.25, 0.4, 0.5];

/** The proof's product is about T/36. */
const LEAST_PRODUCT = 1 / 36;

export async function theorem1(lab: Lab): Promise<Finding> {
  const productsOf = async (name: string, options: AttackOptions) => {
    const sweep = await lab.sweep({ ...options, adversaries: THEOREM_1_SEQUENCES });
    // The paper counts a regret below 1 as 1; without that, the plain average would refute the theorem.
    const products = sweep.map(({ best, average }) => Math.max(1, best) * Math.max(1, average));
    const shares = products.map((product, i) => product / lab.horizons[i]);
    return { shares, row: [name, sweep[2].best, sweep[2].average, ...shares, growthOf(lab.horizons, products)] };
  };
  const differenceAlgorithms = [
    await productsOf("EW", { method: "ew", alpha: 0 }),
    await productsOf("Prod", { method: "prod" }),
    await productsOf("FPL, uniform noise", { method: "fpl", expected: true }),
    await productsOf("FPL, exponential noise", { method: "fpl", expected: true, noise: "exponential" }),
  ];
  const escaping = await productsOf("Phased Aggression", { method: "phased-aggression" });
  return {
    title: "Theorem 1: the frontier of difference algorithms",
    claim:
      "If weights depend only on the difference between two experts' gains, " +
      "regret to the best times regret to the average is of order T.",
    head: ["", "to best", "to average", ...lab.horizons.map((rounds) => `product / ${figure(rounds)}`), "power"],
    rows: [...differenceAlgorithms, escaping].map(({ row }) => row),
    holds: differenceAlgorithms.every(({ shares }) => shares.every((share) => share >= LEAST_PRODUCT)),
    remark:
      "The two regrets come from two sequences, built by probing each method. " +
      "Phased Aggression restarts, so it is no difference algorithm, and escapes.",
  };
}

export async function theorem2(lab: Lab): Promise<Finding> {
  const rows = [];
  let holds = true;
  for (const alpha of ALPHAS) {
    const sweep = await lab.sweep({ method: "ew", alpha, adversaries: THEOREM_1_SEQUENCES });
    const { best, average } = sweep[2];
    const [toBest, toAverage] = [lab.rounds ** (0.5 + alpha) * (1 + Math.LN2), lab.rounds ** (0.5 - alpha)];
    holds &&= within(best, toBest) && within(average, toAverage);
    rows.push([
      String(alpha),
      best,
      toBest,
      lab.growth(sweep, "best"),
      average,
      toAverage,
      lab.growth(sweep, "average"),
    ]);
  }
  return {
    title: "Theorem 2: exponential weights attain that frontier",
    claim:
      "At the rate T^-(0.5 + alpha), regret is at most T^(0.5 + alpha) (1 + ln N) to the best and T^(0.5 - alpha) to the average.",
    head: ["alpha", "to best", "claimed", "power", "to average", "claimed", "power"],
    rows,
    holds,
    remark: "The two powers sum to about 1 all along the frontier.",
  };
}

/** Every adversary against a method in several settings, beside its bounds on regret to the best and one other. */
async function againstBounds(
  lab: Lab,
  method: string,
  other: "worst" | "mixture",
  settings: Readonly<Record<string, AttackOptions>>,
): Promise<Pick<Finding, "head" | "rows" | "holds">> {
  const rounds = lab.horizons[1];
  const rows = [];
  let holds = true;
  for (const [name, options] of Object.entries(settings)) {
    const { bounds, ...forced } = await lab.force({ method, ...options }, rounds);
    holds &&= within(forced.best, bounds.best) && within(forced[other], bounds[other]);
    rows.push([name, forced.best, bounds.best, forced[other], bounds[other]]);
  }
  const head = [`T = ${figure(rounds)}`, "to best", "proven", other === "worst" ? "to worst" : "to D", "proven"];
  return { head, rows, holds };
}

const SKEWED = { e1: 0.1, e2: 0.9 };

export async function theorem3(lab: Lab): Promise<Finding> {
  const settings = { "2 experts": {}, "4 experts": { experts: 4 }, "10 experts": { experts: 10 } };
  return {
    title: "Theorem 3: BestWorst",
    claim: "It never trails the worst expert, and its regret to the best is of order N R.",
    ...(await againstBounds(lab, "best-worst", "worst", settings)),
    remark:
      "The proof's bound of N R is too small by up to 1 - 1/N, since the last round before the switch overshoots.",
  };
}

export async function theorem4(lab: Lab): Promise<Finding> {
  const settings = { "2 experts": {}, "10 experts": { experts: 10 }, "D = (0.1, 0.9)": { prior: SKEWED } };
  return {
    title: "Theorem 4: BestAverage",
    claim: "Its regret is at most 2 to the average, and of order sqrt(T N) log T to the best.",
    ...(await againstBounds(lab, "best-average", "mixture", settings)),
    remark:
      "D is the average unless given. With a whole number of phases the constant is 1. " +
      "The printed extension to other D is false: a phase must last until a lead of 8 sqrt(T / min D).",
  };
}

export async function theorem5(lab: Lab): Promise<Finding> {
  const settings = {
    "2 experts": {},
    "10 experts": { experts: 10 },
    "D = (0.1, 0.9)": { prior: SKEWED },
    "D = (0, 1)": { prior: { e2: 1 } },
    "AdaHedge inside": { inner: "adahedge" },
  };
  return {
    title: "Theorem 5: Phased Aggression",
    claim: "Over any rule with regret R, its regret is at most 1 to any fixed D, and 2 R (log R + 1) to the best.",
    ...(await againstBounds(lab, "phased-aggression", "mixture", settings)),
    remark: "The logarithm must be to base 2, and the number of phases rounded up. Other readings break the theorem.",
  };
}

const ALPHA = 0.5;
/** Small enough for a regret that can be seen, and too small for the proof. */
const VISIBLE_GAMMA = 8;

export async function theorem6(lab: Lab): Promise<Finding> {
  const gammas = [provenGamma(ALPHA), VISIBLE_GAMMA];
  const toBest = ALPHA * Math.sqrt(lab.rounds);
  const targets: Record<string, (badSequence: BadSequenceOptions) => AttackOptions> = {
    "tuned EW": () => ({ method: "ew" }),
    "tuned EW, D = (0.1, 0.9)": () => ({ method: "ew", prior: SKEWED }),
    AdaHedge: () => ({ method: "adahedge" }),
    "f-compliant, ties to the leader": (badSequence) => ({ method: compliantMethod(badSequence) }),
    "f-compliant, ties to the trailer": (badSequence) => ({
      method: compliantMethod(badSequence),
      badSequence: { ...badSequence, ties: "trailer" },
    }),
    "Phased Aggression": () => ({ method: "phased-aggression" }),
    "AdaHedge in the net": () => ({}),
  };
  const rows = [];
  let holds = true;
  for (const [name, target] of Object.entries(targets)) {
    const row: (string | number)[] = [name];
    for (const gamma of gammas) {
      const badSequence = { alpha: ALPHA, gamma };
      const { best, mixture } = await lab.force({ badSequence, ...target(badSequence), adversaries: ["bad-sequence"] });
      const passed = [best > toBest ? "best" : "", mixture > stoppingRegret(lab.rounds, gamma) ? "D" : ""].filter(
        Boolean,
      );
      holds &&= passed.length > 0 || gamma === VISIBLE_GAMMA;
      row.push(best, mixture, passed.join(", ") || "neither");
    }
    rows.push(row);
  }
  const [proven, visible] = gammas.map((gamma) => `${figure(stoppingRegret(lab.rounds, gamma))} at gamma ${gamma}`);
  return {
    title: "Theorem 6: no algorithm has both",
    claim: "GenerateBadSeq forces every algorithm past alpha sqrt(T) to the best, or past 0.115 sqrt(T) / gamma to D.",
    head: ["", ...gammas.flatMap((gamma) => [`gamma ${gamma}: to best`, "to D", "passed"])],
    rows,
    holds,
    remark:
      `With alpha ${ALPHA} the limit is ${figure(toBest)} to the best. To D it is ${proven}, the proof's, and ${visible}, ` +
      "which is large enough to see but outside the proof, so that a method may pass neither. D is the average unless given.",
  };
}

import { figure } from "../../base/text.ts";
import { frontierGivenAverage } from "../../rules/frontier.ts";
import type { AttackOptions } from "../attack.ts";
import { provenGamma, stoppingRegret } from "../theorem-6.ts";
import { type Finding, type Lab, within } from "./lab.ts";

export async function extraExpert(lab: Lab): Promise<Finding> {
  const adversaries = ["alternate", "lead", "lure"];
  const settings: Record<string, (rounds: number) => AttackOptions> = {
    "equal prior": () => ({}),
    "prior 1 - 1/T": () => ({ heavy: true }),
    "prior 1 - 1/T, rate 1/T": (rounds) => ({ heavy: true, eta: 1 / rounds }),
  };
  const rows = [];
  let holds = true;
  for (const [name, at] of Object.entries(settings)) {
    const sweep = [];
    for (const rounds of lab.horizons) {
      sweep.push(await lab.force({ method: "extra-expert", ...at(rounds), adversaries }, rounds));
    }
    const [toBest, toAverage] = [lab.growth(sweep, "best"), lab.growth(sweep, "average")];
    holds &&= toBest > 0.9 || toAverage > 0.4;
    rows.push([name, sweep[2].best, toBest, sweep[2].average, toAverage]);
  }
  return {
    title: "Footnotes 3 and 4: the average as an extra expert",
    claim: "Adding the average to the experts does not escape the trade-off, even with a heavy prior on it.",
    head: ["", "to best", "power", "to average", "power"],
    rows,
    holds,
    remark: "Either the regret to the average keeps growing, or that to the best grows as fast as T.",
  };
}

export async function twoMixtures(lab: Lab): Promise<Finding> {
  const rounds = lab.horizons[1];
  const minimax = frontierGivenAverage(rounds, rounds).best;
  // Guarding one expert is the frontier's payoff with a single bend, at the same place.
  const leastToOther = 2 * frontierGivenAverage(rounds, 1).best - 1;
  const guards: Record<string, AttackOptions> = {
    "Phased Aggression guarding D2": { method: "phased-aggression" },
    "the net guarding D2": {},
  };
  const rows = [
    ["exact limit, treating both alike", minimax, minimax],
    ["exact limit, guarding D2", leastToOther, 1],
  ];
  let holds = true;
  for (const [name, options] of Object.entries(guards)) {
    const { best, mixture } = await lab.force({ ...options, baseline: "e2" }, rounds);
    holds &&= within(mixture, 1) && best >= minimax;
    rows.push([name, best, mixture]);
  }
  return {
    title: "Two mixtures cannot both be guaranteed",
    claim: "If D1 is one expert and D2 the other, regret to one of them is of order sqrt(T).",
    head: [`T = ${figure(rounds)}`, "to D1", "to D2"],
    rows,
    holds,
    remark: "Keeping up with both is keeping up with the best expert. So the net takes one baseline.",
  };
}

/** The least T, to three digits, from which a test passes for good. */
function firstHorizon(passes: (rounds: number) => boolean): number {
  let exponent = 1;
  while (!passes(2 ** exponent)) exponent += 0.001;
  return Number((2 ** exponent).toPrecision(3));
}

export function beyondReach(): Finding {
  const shows = (rounds: number, alpha: number): boolean => stoppingRegret(rounds, provenGamma(alpha)) >= 1;
  const growingAlpha = (rounds: number): number => Math.sqrt(Math.log2(rounds)) / 10;
  return {
    title: "What no feasible T can show",
    claim: "Theorem 6 with its printed constants. The paper counts a regret below 1 as 1, so a bound must pass 1.",
    head: ["", "from T ="],
    rows: [
      ...[0.4, 0.5, 1].map((alpha) => [
        `first claim, alpha ${alpha}: its bound passes 1`,
        firstHorizon((rounds) => shows(rounds, alpha)),
      ]),
      [
        "second claim: some method can keep its premise",
        firstHorizon((rounds) => growingAlpha(rounds) >= 1 / Math.sqrt(2 * Math.PI)),
      ],
      ["second claim: its bound passes 1", firstHorizon((rounds) => shows(rounds, growingAlpha(rounds)))],
    ],
    holds: null,
    remark:
      "Below alpha 0.3989 the first claim is empty, since no method keeps its premise. " +
      "Nor can any run tell Figure 1's log log N from a constant. The exact frontier above shows both claims at small T.",
  };
}

import { SafehedgeError } from "../../base/errors.ts";
import { figure } from "../../base/text.ts";
import { algorithmsOfFigure1, lowerBoundsOfFigure1, type TradeOff, tradeOff } from "./figure-1.ts";
import { type Finding, Lab } from "./lab.ts";
import { beyondReach, extraExpert, twoMixtures } from "./remarks.ts";
import { theorem1, theorem2, theorem3, theorem4, theorem5, theorem6 } from "./theorems.ts";

const PAPER = 'Even-Dar, Kearns, Mansour and Wortman, "Regret to the Best vs. Regret to the Average" (COLT 2007)';
export const PAPER_ROUNDS = { least: 10_000, usual: 100_000, most: 10_000_000 } as const;

export interface Reproduction {
  readonly paper: string;
  readonly findings: readonly Finding[];
  readonly tradeOff: TradeOff;
}

/** About how many runs of the longest horizon the experiments add up to, for the progress bar. */
const RUNS = 550;

const EXPERIMENTS: readonly ((lab: Lab) => Finding | Promise<Finding>)[] = [
  algorithmsOfFigure1,
  lowerBoundsOfFigure1,
  theorem1,
  theorem2,
  theorem3,
  theorem4,
  theorem5,
  theorem6,
  extraExpert,
  twoMixtures,
  beyondReach,
];

/** Measures every result of the paper afresh. It waits for `progress`, which gets the rounds played so far. */
export async function reproducePaper(
  rounds: number = PAPER_ROUNDS.usual,
  progress?: (share: number, rounds: number) => void | Promise<void>,
): Promise<Reproduction> {
  const { least, most } = PAPER_ROUNDS;
  if (!(Number.isInteger(rounds) && rounds >= least && rounds <= most)) {
    const expected = `a whole number from ${figure(least)} to ${figure(most)}`;
    throw new SafehedgeError("option", { option: "rounds", cause: `must be ${expected}, not ${rounds}` });
  }
  const findings: Finding[] = [];
  let played = 0;
  const lab = new Lab(rounds, (more) => {
    played += more;
    return progress?.(played / (RUNS * rounds), played);
  });
  for (const experiment of EXPERIMENTS) findings.push(await experiment(lab));
  return { paper: PAPER, findings, tradeOff: await tradeOff(lab) };
}

import { percent } from "../base/text.ts";
import { type Adversary, move, type Opponent, type Tactic } from "./adversary.ts";
import { lead, steepestSwing, swing } from "./theorem-1.ts";
import { badSequence } from "./theorem-6.ts";

const oddOrEven: Opponent = ({ rounds }, gains) => {
  for (let i = 0; i < gains.length; i++) gains[i] = (i + rounds + 1) % 2;
};

const alternate: Adversary = {
  name: "alternate",
  summary: "the paper's opening example: the experts win in turn",
  aim: "mixture",
  tactics: () => [{ label: "odd and even experts", start: () => oddOrEven }],
};

const contrary: Adversary = {
  name: "contrary",
  summary: "rewards every expert who has less weight than in the baseline",
  aim: "mixture",
  tactics: () => [
    {
      label: "the worst single round, every round",
      start:
        () =>
        ({ weights, mixture }, gains) => {
          for (let i = 0; i < gains.length; i++) gains[i] = weights[i] < mixture[i] ? 1 : 0;
          if (!gains.includes(1)) gains[0] = 1;
        },
    },
  ],
};

const lure: Adversary = {
  name: "lure",
  summary: "builds a large lead to win the method's trust, then swings there",
  aim: "mixture",
  tactics: ({ rounds }) =>
    [0.5, 1, 2, 5, 10, 20, 2 * Math.log(2 * rounds)].map((roots) =>
      swing(rounds, Math.min(Math.floor(rounds / 2), Math.round(roots * Math.sqrt(rounds)))),
    ),
};

/** Alternates at first, then helps the first expert only while the method doubts it, and gives it the last rounds. */
function starving(rounds: number, opening: number, doubt: number, ending: number): Tactic {
  const [start, end] = [2 * Math.round((opening * rounds) / 2), rounds - Math.round(ending * Math.sqrt(rounds))];
  const label = `alternates ${start}, helps below ${percent(doubt, 0)}, ends ${Math.min(rounds, rounds - end)}`;
  const opponent: Opponent = (view, gains) => {
    const { rounds: played, weights, mixture } = view;
    if (played < Math.min(start, end)) oddOrEven(view, gains);
    else move(gains, played >= end || weights[0] < mixture[0] + doubt * (1 - mixture[0]));
  };
  return { label, start: () => opponent };
}

const starve: Adversary = {
  name: "starve",
  summary: "drains the method's lead, then lets an expert pull away only while it is doubted",
  aim: "best",
  tactics: ({ rounds }) =>
    [0, 0.13, 0.5].flatMap((opening) =>
      [0.02, 0.05, 0.2, 0.5].flatMap((doubt) => [3, 12].map((ending) => starving(rounds, opening, doubt, ending))),
    ),
};

/** The paper's adversaries, then ours. */
export const adversaries: readonly Adversary[] = [alternate, lead, steepestSwing, badSequence, contrary, lure, starve];

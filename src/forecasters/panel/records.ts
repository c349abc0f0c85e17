import type { StateTree } from "../../base/state.ts";
import { Scratch } from "../../base/vectors.ts";
import type { Loss } from "../../losses/loss.ts";
import type { Row } from "../forecaster.ts";
import { FadingSums } from "./fading.ts";
import { Ordering } from "./ordering.ts";

/** A newcomer starts as if it had had this many middling batches. */
const MIDDLING_BATCHES = 2;
/** A probability's loss counts as at most this far behind the best, so that one wrong 0 is not held against it for ever. */
const LARGEST_EXCESS = 4;

/** Turns the losses of the experts awake into marks in [-1, 1], in place. Lower is better, and 0 is middling. */
export type Marking = (row: Row, losses: Float64Array) => void;

const scratch = new Scratch();
const ordering = new Ordering();

/** Ranks need no scale, so series of any size can share them, and a wild forecast is only one last place. */
export const byRank: Marking = (row, losses) => {
  ordering.reset(row);
  ordering.sort(losses, 1, 0);
  const { experts, count } = ordering;
  for (let start = 0; start < count; ) {
    const end = ordering.endOfTie(start, losses, 1, 0);
    const mark = (start + end) / count - 1;
    while (start < end) losses[experts[start++]] = mark;
  }
};

/** For probabilities, whose losses have a scale already. Ranks would favour whoever is surest of the likeliest outcome. */
export const byExcess: Marking = ({ experts, awake, present }, losses) => {
  let best = Infinity;
  for (let i = 0; i < experts; i++) if (awake[i] > 0) best = Math.min(best, losses[i]);
  let mean = 0;
  for (let i = 0; i < experts; i++) {
    losses[i] = awake[i] > 0 ? Math.min(1, (losses[i] - best) / LARGEST_EXCESS) : 0;
    mean += losses[i] / present;
  }
  for (let i = 0; i < experts; i++) losses[i] -= mean;
};

/** How each expert has done lately, against those who forecast beside it. */
export class Records {
  readonly state: StateTree;
  /** For expert i, its marks at 2i and their count at 2i + 1. */
  private readonly sums: FadingSums;

  constructor(
    private readonly loss: Loss,
    private readonly marking: Marking,
    memory: number,
  ) {
    this.sums = new FadingSums(memory);
    this.state = this.sums.state;
  }

  resize(experts: number): void {
    this.sums.resize(2 * experts);
  }

  /** Writes weights that sum to 1, and fall by the factor e with each `1 / sharpness` of mean mark. */
  weigh({ experts, awake }: Row, sharpness: number, weights: Float64Array): void {
    const { sums } = this;
    let mass = 0;
    for (let i = 0; i < experts; i++) {
      const mark = sums.sum(2 * i) / (sums.sum(2 * i + 1) + MIDDLING_BATCHES);
      weights[i] = awake[i] > 0 ? awake[i] * Math.exp(sharpness * (1 - mark)) : 0;
      mass += weights[i];
    }
    for (let i = 0; i < experts; i++) weights[i] /= mass;
  }

  learn(row: Row): void {
    const { experts, width, forecasts, awake } = row;
    const marks = scratch.take(experts);
    for (let i = 0; i < experts; i++) if (awake[i] > 0) marks[i] = this.loss.value(forecasts, i * width, row);
    this.marking(row, marks);
    this.sums.beginRow(row.clock);
    for (let i = 0; i < experts; i++) {
      if (awake[i] === 0) continue;
      this.sums.add(2 * i, awake[i] * marks[i]);
      this.sums.add(2 * i + 1, awake[i]);
    }
  }
}

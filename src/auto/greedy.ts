import type { StateTree } from "../base/state.ts";
import { EMPTY, extended, Scratch } from "../base/vectors.ts";
import type { Batch, Learner, RoundView } from "../learners/learner.ts";
import { endOfSeries } from "./batch.ts";
import { clamp } from "./limits.ts";
import type { LearnerSettings } from "./settings.ts";

/** Its sums grow with the square of the experts in a pool. */
export const MOST_GREEDY_EXPERTS = 1000;
/** The largest ensemble, as in AutoGluon. */
const STEPS = 100;
/** Losses closer than this share count as equal, so that rounding and the order of the experts decide nothing. */
const TIE = 1e-9;
/** A smaller mean loss cannot be divided by. */
const LEAST_LOSS = 1e-150;
/** The parabola for log loss is taken no nearer to 0 or 1 than this. */
const LEAST_PROBABILITY = 0.01;

const deviations = new Scratch();
const speakers = new Scratch();
const workspace = new Scratch();
const point = new Scratch();

/** Where expert i's sums begin: its slope, and then its products with each expert up to itself. */
const startOf = (i: number) => (i * (i + 3)) / 2;
const cellOf = (i: number, j: number) => (i > j ? startOf(i) + 1 + j : startOf(j) + 1 + i);

/**
 * Ensemble selection (Caruana and others, 2004): again and again add the expert, repeats allowed, who most lowers the
 * ensemble's loss on all past rows, and keep the best ensemble on the way. An absent expert stands for its row's mean.
 *
 * Rows are not kept. With d the experts' distances from the mean, the loss of weights w is a constant plus
 * b·w + ½ wᵀGw, and b and G are sums over rows. That is exact for square and Brier loss. Any other loss is replaced by
 * a parabola with its slope at the forecast that was proposed.
 */
export class GreedyLearner implements Learner {
  readonly memoWidth = 0;
  private experts = 0;
  private sums = EMPTY;
  private weights = EMPTY;
  /** 1 for an expert who has been in a scored row. No other can be chosen. */
  private scored = EMPTY;
  /** Each series' rows and the baseline's total loss in them, by which series count alike. */
  private readonly totals: { rows: number; loss: number }[] = [];

  constructor(private readonly settings: LearnerSettings) {}

  get state(): StateTree {
    const { sums, weights, scored, experts } = this;
    return {
      sums: sums.subarray(0, startOf(experts)),
      weights: weights.subarray(0, experts),
      scored: scored.subarray(0, experts),
    };
  }

  seriesState(series: number): StateTree {
    return this.totals[series];
  }

  enrol(series: number, ids: Int32Array): void {
    this.totals[series] ??= { rows: 0, loss: 0 };
    for (const id of ids) this.experts = Math.max(this.experts, id + 1);
    if (this.experts <= this.weights.length) return;
    const room = Math.max(this.experts, Math.ceil(1.25 * this.weights.length));
    this.sums = extended(this.sums, startOf(room));
    this.weights = extended(this.weights, room);
    this.scored = extended(this.scored, room);
  }

  propose({ length, rounds, rows }: Batch): void {
    const { range } = this.settings;
    for (let entry = 0; entry < length; entry++) {
      const round = rounds[entry];
      const row = rows[entry];
      const { experts, width, forecasts, proposal } = round;
      const weights = workspace.take(experts);
      this.explain(round, row, weights);
      for (let k = 0; k < width; k++) {
        const mean = round.mean[row * width + k];
        let value = mean;
        for (let i = 0; i < experts; i++) value += weights[i] * (forecasts[(row * experts + i) * width + k] - mean);
        proposal[row * width + k] = range ? clamp(value, range[0], range[1]) : value;
      }
    }
  }

  explain({ experts, ids, awake }: RoundView, row: number, weights: Float64Array): number {
    let mass = 0;
    let rest = 1;
    for (let i = 0; i < experts; i++) {
      mass += awake[row * experts + i];
      rest -= awake[row * experts + i] * this.weights[ids[i]];
    }
    const share = Math.max(0, rest) / mass;
    for (let i = 0; i < experts; i++) weights[i] = awake[row * experts + i] * (this.weights[ids[i]] + share);
    return 0;
  }

  learn(batch: Batch): void {
    const { rounds, rows } = batch;
    for (let from = 0, to = 0; from < batch.length; from = to) {
      to = endOfSeries(batch, from);
      const total = this.totals[rounds[from].series];
      for (let entry = from; entry < to; entry++) {
        const round = rounds[entry];
        total.loss += this.settings.loss.value(round.baseline, rows[entry] * round.width, round.target(rows[entry]));
      }
      total.rows += to - from;
      const meanLoss = total.loss / total.rows;
      if (meanLoss < LEAST_LOSS) continue;
      for (let entry = from; entry < to; entry++) this.addRow(rounds[entry], rows[entry], meanLoss);
    }
    this.select();
  }

  private addRow(round: RoundView, row: number, meanLoss: number): void {
    const { sums, scored } = this;
    const { shape, loss, lossName } = this.settings;
    const { experts, ids, forecasts, awake } = round;
    const target = round.target(row);
    const proposal = point.take(target.width);
    for (let k = 0; k < target.width; k++) proposal[k] = round.proposal[row * round.width + k];
    const unit = shape === "point" || shape === "quantile" ? meanLoss : 1;
    const distances = deviations.take(experts);
    const present = speakers.take(experts);
    for (let k = 0; k < target.width; k++) {
      const mean = round.mean[row * round.width + k];
      let slope = loss.slope(proposal, k, target);
      let curvature = 2;
      if (lossName === "log") {
        slope = clamp(slope, -1 / LEAST_PROBABILITY, 1 / LEAST_PROBABILITY);
        curvature = slope * slope;
      } else if (lossName !== "square" && lossName !== "brier") {
        // The parabola that lies above |e| and touches it at an error of the usual size.
        curvature = (slope * slope * target.width) / meanLoss;
      }
      let count = 0;
      for (let i = 0; i < experts; i++) {
        const activity = awake[row * experts + i];
        if (activity === 0) continue;
        scored[ids[i]] = 1;
        present[count] = ids[i];
        distances[count++] = activity * (forecasts[(row * experts + i) * round.width + k] - mean);
      }
      const slopeAtMean = (slope + curvature * (mean - proposal[k])) / unit;
      for (let i = 0; i < count; i++) {
        const id = present[i] | 0;
        const weighted = (curvature * distances[i]) / unit;
        sums[startOf(id)] += slopeAtMean * distances[i];
        for (let j = 0; j <= i; j++) sums[cellOf(id, present[j] | 0)] += weighted * distances[j];
      }
    }
  }

  /** With counts c, of which n in all, the loss is b·c/n + ½ cᵀGc/n². Experts who tie share a step. */
  private select(): void {
    const { experts, sums, scored, weights } = this;
    const space = workspace.take(3 * experts).fill(0, 0, 3 * experts);
    const [counts, products, losses] = [0, experts, 2 * experts];
    let linear = 0;
    let quadratic = 0;
    let best = Infinity;
    for (let size = 1; size <= STEPS; size++) {
      let least = Infinity;
      for (let i = 0; i < experts; i++) {
        const square = quadratic + 2 * space[products + i] + sums[cellOf(i, i)];
        space[losses + i] = scored[i] === 1 ? linear + sums[startOf(i)] + square / (2 * size) : Infinity;
        if (space[losses + i] < least) least = space[losses + i];
      }
      if (!(least < Infinity)) return;
      const tie = least + TIE * Math.abs(least);
      let ties = 0;
      for (let i = 0; i < experts; i++) if (space[losses + i] <= tie) ties++;
      for (let i = 0; i < experts; i++) {
        if (!(space[losses + i] <= tie)) continue;
        space[counts + i] += 1 / ties;
        linear += sums[startOf(i)] / ties;
        quadratic += (2 * space[products + i] + sums[cellOf(i, i)] / ties) / ties;
        for (let j = 0; j < experts; j++) space[products + j] += sums[cellOf(i, j)] / ties;
      }
      const loss = (linear + quadratic / (2 * size)) / size;
      if (loss + TIE * Math.abs(loss) >= best) continue;
      best = loss;
      for (let i = 0; i < experts; i++) weights[i] = space[counts + i] / size;
    }
  }
}

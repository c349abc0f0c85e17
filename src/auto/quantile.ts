import type { StateTree } from "../base/state.ts";
import { Scratch, sortStretch } from "../base/vectors.ts";
import type { Batch, Learner, RoundView, TrackRecord } from "../learners/learner.ts";
import { countSeries, endOfSeries } from "./batch.ts";
import { Levels } from "./levels.ts";
import { clamp, type Extremes, possible, widen } from "./limits.ts";
import { allAgree, averageQuantiles, weighQuantiles } from "./quantile-average.ts";
import { Regression } from "./regression.ts";
import type { LearnerSettings } from "./settings.ts";
import { Skill } from "./skill.ts";
import { Widening } from "./widening.ts";

/** Who is good changes within weeks, as an epidemic turns. */
const SKILL = { sharpness: 6, forgetting: 0.5, caution: 1 };
/**
 * The prior variances of the coefficients on the width, the latest error and a constant. A forecast that
 * was too narrow or too low in one phase is often the opposite in the next, so the width and the constant move slowly.
 */
const PRIOR = Float64Array.of(0.005, 0.03, 0.0001);
/** This share of our own loss is added to each expert's, in judging its skill. */
const SKILL_FLOOR = 0.2;
/** The experts' mean distance from the middle, times this, is a standard deviation that they have left out. */
const WIDENING = 2;
/** The latest error counts up to this many of a forecast's standard deviations. */
const MOST_ERROR = 3;
/** The square of a smaller standard deviation could not be divided by. */
const LEAST_DEVIATION = 1e-75;

/** A row's memo. The averaged quantiles come last. */
const DISAGREEMENT = 0;
const DEVIATION = 1;
const LATEST = 2;
const AVERAGE = 3;

interface History extends Extremes {
  /** At the latest outcome: the error of the averaged middle, and the size of the error of the experts' median. */
  latest: number;
  miss: number;
}

const rowWeights = new Scratch();
const features = new Float64Array(PRIOR.length);
const levels = new Levels();

/**
 * `auto` for quantiles. It averages the experts level by level, widens the result by their disagreement, and corrects
 * its width and place by a quantile regression.
 */
export class QuantileLearner implements Learner {
  readonly memoWidth = AVERAGE;
  readonly memoDepth = 1;
  private readonly histories: History[] = [];
  private readonly skill = new Skill(SKILL);
  private readonly regression = new Regression(PRIOR);
  private readonly widening = new Widening();

  constructor(private readonly settings: LearnerSettings) {}

  get state(): StateTree {
    return { skill: this.skill.state, regression: this.regression.state, widening: this.widening };
  }

  seriesState(series: number): StateTree {
    return { skill: this.skill.seriesState(series), errors: this.histories[series] };
  }

  enrol(series: number, ids: Int32Array): void {
    this.histories[series] ??= { latest: 0, miss: 0, lowest: 1, highest: 0 };
    this.skill.enrol(series, ids);
  }

  propose(batch: Batch): void {
    this.skill.forEachRow(batch, (round, row, skill) => this.proposeRow(round, row, skill));
  }

  explain(round: RoundView, row: number, weights: Float64Array): number {
    const { width } = round.target(row);
    const skill = this.skill.weightsOf(round);
    weighQuantiles(round, row, width, skill, this.histories[round.series].miss, weights);
    if (this.settings.convex) return 0;
    let offset = 0;
    for (let k = 0; k < width; k++)
      offset += round.proposal[row * round.width + k] - round.memo[row * round.memoSize + AVERAGE + k];
    return offset / width;
  }

  learn(batch: Batch): void {
    const series = countSeries(batch);
    this.skill.begin();
    this.regression.begin(series);
    for (let from = 0, to = 0; from < batch.length; from = to) {
      to = endOfSeries(batch, from);
      this.learnSkill(batch, from, to);
      // Series that turn in the same week are one observation, and the n rows of one series count as √n.
      const share = 1 / (series * Math.sqrt(to - from));
      for (let entry = from; entry < to; entry++) this.learnCorrection(batch.rounds[entry], batch.rows[entry], share);
    }
    this.skill.end();
    this.regression.end();
    this.widening.end();
  }

  adopt(records: ReadonlyMap<number, TrackRecord>): void {
    this.skill.adopt(records);
  }

  private proposeRow(round: RoundView, row: number, skill: Float64Array): void {
    const { range, convex } = this.settings;
    const { experts, forecasts, memo, proposal } = round;
    const history = this.histories[round.series];
    const weights = rowWeights.take(experts);
    const at = row * round.memoSize;
    levels.read(round.target(row));
    const { width, middle } = levels;
    weighQuantiles(round, row, width, skill, history.miss, weights);
    averageQuantiles(round, row, width, weights, memo, at + AVERAGE);
    let distance = 0;
    for (let i = 0; i < experts; i++) {
      distance +=
        weights[i] * Math.abs(forecasts[(row * experts + i) * round.width + middle] - memo[at + AVERAGE + middle]);
    }
    const disagreement = WIDENING * distance;
    const spread = levels.deviation(memo, at + AVERAGE);
    // A row with no deviation is neither corrected nor learned from.
    const deviation = allAgree(round, row, width) ? 0 : Math.sqrt(spread * spread + disagreement * disagreement);
    memo[at + DISAGREEMENT] = disagreement;
    memo[at + DEVIATION] = deviation;
    memo[at + LATEST] = clamp(history.latest, -MOST_ERROR * deviation, MOST_ERROR * deviation);
    const { shrinkage } = this.regression;
    for (let k = 0; k < width; k++) {
      let value = memo[at + AVERAGE + k];
      if (!convex && deviation > 0 && value !== 0) {
        value += this.widen(memo, at, k, extraOf(memo, at, k)) + shrinkage * this.regression.fit(features, 0);
        value = possible(value, history, round, row);
      }
      proposal[row * round.width + k] = range ? clamp(value, range[0], range[1]) : value;
    }
    sortStretch(proposal, row * round.width, width);
  }

  private learnSkill({ rounds, rows }: Batch, from: number, to: number): void {
    const { loss } = this.settings;
    const { series } = rounds[from];
    const history = this.histories[series];
    const scores = this.skill.blankScores(series);
    const { excess, activity } = scores;
    let total = 0;
    let newest = -Infinity;
    for (let entry = from; entry < to; entry++) {
      const round = rounds[entry];
      const row = rows[entry];
      const { experts, awake, forecasts, memo } = round;
      const target = round.target(row);
      const ours = loss.value(memo, row * round.memoSize + AVERAGE, target);
      total += ours;
      for (let i = 0, at = row * experts; i < experts; i++, at++) {
        if (awake[at] === 0) continue;
        excess[i] += awake[at] * (loss.value(forecasts, at * round.width, target) - ours);
        activity[i] += awake[at];
      }
      const outcome = round.actual[row];
      widen(history, outcome);
      if (round.time[row] < newest) continue;
      newest = round.time[row];
      levels.read(target);
      history.latest = outcome - memo[row * round.memoSize + AVERAGE + levels.middle];
      history.miss = Math.abs(outcome - round.medians()[row * round.width + levels.middle]);
    }
    scores.rows = to - from;
    scores.ours = total / scores.rows;
    scores.floor = SKILL_FLOOR * scores.ours + LEAST_DEVIATION;
    this.skill.add(series, scores);
  }

  /**
   * Each level asks for a Newton step on the pinball loss, as if errors were normal. The regression averages where
   * those steps end. Adding them up instead would oscillate, since outcomes come several rounds late.
   */
  private learnCorrection(round: RoundView, row: number, share: number): void {
    const { memo } = round;
    const at = row * round.memoSize;
    const deviation = memo[at + DEVIATION];
    if (deviation < LEAST_DEVIATION) return;
    const outcome = round.actual[row];
    levels.read(round.target(row));
    for (let k = 0; k < levels.width; k++) {
      const density = levels.densities[k];
      if (density === 0 || memo[at + AVERAGE + k] === 0) continue;
      const average = memo[at + AVERAGE + k];
      const extra = extraOf(memo, at, k);
      this.widening.add(levels.values[k], outcome - average, extra, share / (deviation * levels.totalDensity));
      const value = average + this.widen(memo, at, k, extra);
      const fit = this.regression.fit(features, 0);
      const forecast = possible(value + fit, this.histories[round.series], round, row);
      // An exact hit, which is common at 0, pulls neither way.
      const slope = outcome === forecast ? 0 : levels.values[k] - (outcome < forecast ? 1 : 0);
      const weight = (share * density) / levels.totalDensity;
      this.regression.add(features, 0, fit, (deviation * slope) / density, deviation * deviation, weight);
    }
  }

  /** Returns as much of level k's extra as is called for, and writes the level's features. */
  private widen(memo: Float64Array, at: number, k: number, extra: number): number {
    const used = this.widening.share * extra;
    features[0] = memo[at + AVERAGE + k] - memo[at + AVERAGE + levels.middle] + used;
    features[1] = memo[at + LATEST];
    features[2] = memo[at + DEVIATION];
    return used;
  }
}

/** How far level k moves if the experts' disagreement is added to its distance from the middle, as variances add. */
function extraOf(memo: Float64Array, at: number, k: number): number {
  const distance = memo[at + AVERAGE + k] - memo[at + AVERAGE + levels.middle];
  const disagreement = levels.scores[k] * memo[at + DISAGREEMENT];
  return Math.sign(levels.scores[k]) * Math.sqrt(distance * distance + disagreement * disagreement) - distance;
}

import type { StateTree } from "../base/state.ts";
import { normalise, Scratch } from "../base/vectors.ts";
import type { Batch, Learner, RoundView, TrackRecord } from "../learners/learner.ts";
import { countSeries, endOfSeries } from "./batch.ts";
import { clamp } from "./limits.ts";
import { Regression } from "./regression.ts";
import type { LearnerSettings } from "./settings.ts";
import { Skill } from "./skill.ts";

/** One outcome says little about a probability, so records are long and start slowly, and small gaps in them matter. */
const SKILL = { sharpness: 24, forgetting: 0.005, caution: 20 };
/** This many times the usual score is added to each expert's, which keeps the marks nearly linear in a proper score. */
const SKILL_FLOOR = 2;
/** The prior variances of the coefficients on a constant, the log-odds, and the series' recent error. */
const PRIOR = Float64Array.of(0.02, 0.02, 1);
/** The share of a series' running means that one batch replaces. */
const FORGETTING = 0.03;
/** As a feature, log-odds count up to this size. */
const MOST_ODDS = 7;
/** The furthest, in log-odds, that one outcome asks the forecast to move. */
const MOST_PULL = 4;
/** The share of the plain mean that is always kept, so that nothing which an expert thinks possible is ruled out. */
const HEDGE = 0.02;
const LEAST_SCORE = 1e-12;

/** A row's memo. The weighted mean of each category comes last. */
const RECENT = 0;
const MEAN = 1;

interface History {
  batches: number;
  /** Running means of the weighted mean's Brier score and, for an event, of its error. */
  score: number;
  recent: number;
}

const rowWeights = new Scratch();
const features = new Float64Array(PRIOR.length);

/**
 * `auto` for the probability of an event, or of each category. It weighs the experts by their Brier scores, and
 * recalibrates their mean by a logistic regression: a mean of forecasters who know different things is too timid.
 * Each category is recalibrated as an event of its own, and then they are scaled to sum to 1.
 */
export class ProbabilityLearner implements Learner {
  readonly memoWidth = MEAN;
  readonly memoDepth = 1;
  private readonly histories: History[] = [];
  private readonly skill = new Skill(SKILL);
  private readonly regression = new Regression(PRIOR);
  private readonly event: boolean;

  constructor(private readonly settings: LearnerSettings) {
    this.event = settings.shape === "event";
  }

  get state(): StateTree {
    return { skill: this.skill.state, regression: this.regression.state };
  }

  seriesState(series: number): StateTree {
    return { skill: this.skill.seriesState(series), errors: this.histories[series] };
  }

  enrol(series: number, ids: Int32Array): void {
    this.histories[series] ??= { batches: 0, score: 0, recent: 0 };
    this.skill.enrol(series, ids);
  }

  propose(batch: Batch): void {
    this.skill.forEachRow(batch, (round, row, skill) => this.proposeRow(round, row, skill));
  }

  explain(round: RoundView, row: number, weights: Float64Array): number {
    const skill = this.skill.weightsOf(round);
    weighRow(round, row, skill, weights);
    return this.event && !this.settings.convex ? round.proposal[row] - round.memo[row * round.memoSize + MEAN] : 0;
  }

  learn(batch: Batch): void {
    this.skill.begin();
    this.regression.begin(countSeries(batch));
    for (let from = 0, to = 0; from < batch.length; from = to) {
      to = endOfSeries(batch, from);
      this.learnSkill(batch, from, to);
      for (let entry = from; entry < to; entry++) this.learnCalibration(batch.rounds[entry], batch.rows[entry]);
    }
    this.skill.end();
    this.regression.end();
  }

  adopt(records: ReadonlyMap<number, TrackRecord>): void {
    this.skill.adopt(records);
  }

  private proposeRow(round: RoundView, row: number, skill: Float64Array): void {
    const { range, convex } = this.settings;
    const { experts, forecasts, memo, proposal } = round;
    const { width } = round.target(row);
    const { shrinkage } = this.regression;
    const weights = rowWeights.take(experts);
    const at = row * round.memoSize;
    weighRow(round, row, skill, weights);
    memo[at + RECENT] = this.histories[round.series].recent;
    for (let k = 0; k < width; k++) {
      const plain = round.mean[row * round.width + k];
      let value = plain;
      for (let i = 0; i < experts; i++)
        value += weights[i] * (forecasts[(row * experts + i) * round.width + k] - plain);
      value = clamp(value, 0, 1);
      memo[at + MEAN + k] = value;
      if (!convex && value > 0 && value < 1) {
        const odds = logOdds(memo, at, k);
        value = plain + (1 - HEDGE) * (chance(odds + shrinkage * this.regression.fit(features, 0)) - plain);
      }
      proposal[row * round.width + k] = range && this.event ? clamp(value, range[0], range[1]) : value;
    }
    if (!this.event) normalise(proposal, row * round.width, width);
  }

  private learnSkill({ rounds, rows }: Batch, from: number, to: number): void {
    const { series } = rounds[from];
    const history = this.histories[series];
    const scores = this.skill.blankScores(series);
    const { excess, activity } = scores;
    let total = 0;
    let errors = 0;
    for (let entry = from; entry < to; entry++) {
      const round = rounds[entry];
      const row = rows[entry];
      const { experts, awake, forecasts, memo } = round;
      const { width, outcome } = round.target(row);
      const happened = this.placeOf(outcome[0]);
      const ours = brier(memo, row * round.memoSize + MEAN, width, happened);
      total += ours;
      if (this.event) errors += outcome[0] - memo[row * round.memoSize + MEAN];
      for (let i = 0, at = row * experts; i < experts; i++, at++) {
        excess[i] += awake[at] * (brier(forecasts, at * round.width, width, happened) - ours);
        activity[i] += awake[at];
      }
    }
    const count = to - from;
    history.score += Math.max(FORGETTING, 1 / ++history.batches) * (total / count - history.score);
    history.recent += FORGETTING * (errors / count - history.recent);
    scores.rows = count;
    scores.ours = total / count;
    scores.floor = SKILL_FLOOR * history.score + LEAST_SCORE;
    this.skill.add(series, scores);
  }

  private learnCalibration(round: RoundView, row: number): void {
    const { memo } = round;
    const at = row * round.memoSize;
    const { width, outcome } = round.target(row);
    const happened = this.placeOf(outcome[0]);
    for (let k = 0; k < width; k++) {
      if (memo[at + MEAN + k] === 0 || memo[at + MEAN + k] === 1) continue;
      const odds = logOdds(memo, at, k);
      const fit = this.regression.fit(features, 0);
      const probability = chance(odds + fit);
      const error = (k === happened ? 1 : 0) - probability;
      // A Newton step, made shorter but no weaker where the loss is too flat to trust.
      const curvature = Math.max(probability * (1 - probability), Math.abs(error) / MOST_PULL, LEAST_SCORE);
      // Two categories are one event seen twice.
      this.regression.add(features, 0, fit, error / curvature, 1 / curvature, this.event ? 1 : 0.5);
    }
  }

  /** The place in a forecast of what happened. An event that did not happen has none. */
  private placeOf(outcome: number): number {
    return this.event ? outcome - 1 : outcome;
  }
}

function weighRow({ experts, awake }: RoundView, row: number, skill: Float64Array, weights: Float64Array): void {
  for (let i = 0; i < experts; i++) weights[i] = skill[i] * awake[row * experts + i];
  normalise(weights, 0, experts);
}

function brier(forecast: Float64Array, at: number, width: number, happened: number): number {
  let total = 0;
  for (let k = 0; k < width; k++) total += (forecast[at + k] - (k === happened ? 1 : 0)) ** 2;
  return total;
}

/** Of the weighted mean for category k. It also writes that category's features. */
function logOdds(memo: Float64Array, at: number, k: number): number {
  const odds = Math.log(memo[at + MEAN + k] / (1 - memo[at + MEAN + k]));
  features[0] = 1;
  features[1] = clamp(odds, -MOST_ODDS, MOST_ODDS);
  features[2] = memo[at + RECENT];
  return odds;
}

function chance(odds: number): number {
  return 1 / (1 + Math.exp(-odds));
}

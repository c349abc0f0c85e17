import type { StateTree } from "../base/state.ts";
import { Scratch } from "../base/vectors.ts";
import type { Batch, Learner, RoundView, TrackRecord } from "../learners/learner.ts";
import { Adjustments, DEVIATION_MEMO } from "./adjustments.ts";
import { countSeries, endOfSeries } from "./batch.ts";
import { Centre } from "./centre.ts";
import { ErrorHistory, FEATURE_PRIOR, SPIKE } from "./error-history.ts";
import { clamp, possible, widen } from "./limits.ts";
import { Regression } from "./regression.ts";
import type { LearnerSettings } from "./settings.ts";
import { sharedBias } from "./shared-bias.ts";
import { Skill } from "./skill.ts";

const SKILL = { sharpness: 5, forgetting: 0.03, caution: 1 };
/** This share of the series' recent squared error is added to each expert's, in judging its skill. */
const SKILL_FLOOR = 0.7;
/** An error counts up to this many standard deviations. */
const MOST_ERROR = 4;
/** Under percentage loss, an outcome near 0 pulls at most this many times as hard as a usual one. */
const MOST_PULL = 4;
/** A record that is taken over counts as at most this many batches. */
const MOST_ADOPTED = 10;

/** A row's memo begins with what the adjustments need, the centre first. */
const CENTRE = 0;
const SPREAD = DEVIATION_MEMO;
const ADJUSTMENT = SPREAD + 1;
const FEATURES = ADJUSTMENT + 1;

const skillWeights = new Scratch();
const healths = new Scratch();
const rowWeights = new Scratch();
const marks = new Scratch();
const centre = new Centre();

/**
 * `auto` for points: centre + adjustment + correction. The centre weighs the experts by their skill, the adjustment
 * moves weight to where errors cancel, and the correction is a regression for the error that all experts share.
 */
export class PointLearner implements Learner {
  readonly memoWidth = FEATURES + FEATURE_PRIOR.length;
  private readonly histories: ErrorHistory[] = [];
  private readonly skill = new Skill(SKILL);
  private readonly adjustments = new Adjustments();
  private readonly regression = new Regression(FEATURE_PRIOR);
  private readonly tau: number;

  constructor(private readonly settings: LearnerSettings) {
    this.tau = settings.lossName === "pinball" ? (settings.tau ?? 0.5) : 0.5;
  }

  get state(): StateTree {
    return { skill: this.skill.state, adjustments: this.adjustments.state, regression: this.regression.state };
  }

  seriesState(series: number): StateTree {
    return { skill: this.skill.seriesState(series), errors: this.histories[series] };
  }

  enrol(series: number, ids: Int32Array): void {
    this.histories[series] ??= new ErrorHistory();
    this.skill.enrol(series, ids);
    this.adjustments.enrol(ids);
  }

  propose({ length, rounds, rows }: Batch): void {
    const { range, convex } = this.settings;
    const { shrinkage } = this.regression;
    for (let entry = 0; entry < length; ) {
      const round = rounds[entry];
      const { memo, proposal } = round;
      const history = this.histories[round.series];
      const deviation = Math.sqrt(history.variance());
      const skill = skillWeights.take(round.experts);
      const health = healths.take(round.experts);
      this.skill.weigh(round, skill, health);
      for (; entry < length && rounds[entry] === round; entry++) {
        const row = rows[entry];
        const at = row * round.memoSize;
        centre.find(round, row, skill, deviation);
        let { value } = centre;
        Adjustments.describe(memo, at, value, centre.limit, centre.awake);
        memo[at + SPREAD] = centre.spread;
        if (convex) {
          value = this.weightedAverage(round, row, skill, health);
          memo[at + ADJUSTMENT] = value - centre.value;
        } else if (centre.spread > 0 || !history.defersTo(value)) {
          history.writeFeatures(memo, at + FEATURES, value, round.horizon[row], deviation);
          memo[at + FEATURES + SPIKE] = centre.spike;
          memo[at + ADJUSTMENT] = this.adjustments.fit(round, row, health);
          value += memo[at + ADJUSTMENT] + shrinkage * this.regression.fit(memo, at + FEATURES);
          value = possible(value, history, round, row);
        }
        proposal[row] = range ? clamp(value, range[0], range[1]) : value;
      }
    }
  }

  explain(round: RoundView, row: number, weights: Float64Array): number {
    const { experts, forecasts } = round;
    this.findCentre(round, row, Math.sqrt(this.histories[round.series].variance()));
    this.writeWeights(round, row, skillWeights.take(experts), healths.take(experts), weights);
    if (this.settings.convex) return 0;
    let offset = round.proposal[row] - centre.value;
    for (let i = 0; i < experts; i++) offset -= weights[i] * (forecasts[row * experts + i] - centre.value);
    return offset;
  }

  learn(batch: Batch): void {
    const { skill, adjustments, regression } = this;
    const series = countSeries(batch);
    // Series that are scored together share shocks, so n of them count as n to the power 7/8.
    const share = 1 / Math.sqrt(Math.sqrt(Math.sqrt(series)));
    const teaches = marks.take(batch.length);
    skill.begin();
    for (let from = 0, to = 0; from < batch.length; from = to) {
      to = endOfSeries(batch, from);
      this.learnSkill(batch, from, to, teaches);
    }
    skill.end();
    adjustments.begin();
    regression.begin(series);
    for (let from = 0, to = 0; from < batch.length; from = to) {
      to = endOfSeries(batch, from);
      this.learnErrors(batch, from, to, share, teaches);
    }
    adjustments.end();
    regression.end();
  }

  adopt(records: ReadonlyMap<number, TrackRecord>): void {
    this.skill.adopt(records);
    if (this.settings.convex) return;
    const features = new Float64Array(FEATURE_PRIOR.length);
    for (const [series, record] of records) {
      const batches = Math.min(record.rounds, record.scored, MOST_ADOPTED);
      const [bias, variance] = sharedBias(record, this.settings.lossName, this.tau);
      if (bias === 0) continue;
      const history = this.histories[series];
      history.adopt(bias);
      history.writeFeatures(features, 0, 0, 0, 0);
      this.regression.add(features, 0, 0, bias, variance, batches / Math.sqrt(records.size));
    }
    this.regression.end();
  }

  /** Weighs a row by the skills as they are now, and leaves it in `centre`. */
  private findCentre(round: RoundView, row: number, deviation: number): number {
    const skill = skillWeights.take(round.experts);
    this.skill.weigh(round, skill, healths.take(round.experts));
    centre.find(round, row, skill, deviation);
    return centre.value;
  }

  /** For the row that `centre` describes. */
  private writeWeights(
    round: RoundView,
    row: number,
    skill: Float64Array,
    health: Float64Array,
    weights: Float64Array,
  ): void {
    centre.share(round, row, skill, weights);
    if (centre.spread > 0) this.adjustments.adjust(round, row, health, weights);
    if (!this.settings.convex) return;
    let mass = 0;
    for (let i = 0; i < round.experts; i++) {
      weights[i] = Math.max(0, weights[i]);
      mass += weights[i];
    }
    for (let i = 0; i < round.experts; i++) weights[i] /= mass;
  }

  private weightedAverage(round: RoundView, row: number, skill: Float64Array, health: Float64Array): number {
    const { experts, forecasts } = round;
    const weights = rowWeights.take(experts);
    this.writeWeights(round, row, skill, health, weights);
    let total = 0;
    let least = Infinity;
    let largest = -Infinity;
    for (let i = 0; i < experts; i++) {
      if (weights[i] === 0) continue;
      const forecast = forecasts[row * experts + i];
      total += weights[i] * forecast;
      least = Math.min(least, forecast);
      largest = Math.max(largest, forecast);
    }
    return clamp(total, least, largest);
  }

  /** Learns one series' scale and skills. Marks with 1 the entries that have something to teach. */
  private learnSkill({ rounds, rows }: Batch, from: number, to: number, teaches: Float64Array): void {
    const { series } = rounds[from];
    const history = this.histories[series];
    const scores = this.skill.blankScores(series);
    const { excess, activity } = scores;
    // Squared errors lean to the side that the loss minds more.
    const tilt = 2 * this.tau - 1;
    let count = 0;
    let square = 0;
    let spread = 0;
    let total = 0;
    for (let entry = from; entry < to; entry++) {
      const { experts, awake, forecasts, memo, memoSize, actual, proposal } = rounds[entry];
      const row = rows[entry];
      const outcome = actual[row];
      const said = memo[row * memoSize + CENTRE];
      const error = outcome - said;
      widen(history, outcome);
      teaches[entry] = 0;
      if (memo[row * memoSize + SPREAD] === 0) {
        if (said !== 0) history.learnUnanimity(error === 0);
        if (said === 0 || (error === 0 && proposal[row] === said)) continue;
      }
      teaches[entry] = 1;
      count++;
      square += (outcome - proposal[row]) * (outcome - proposal[row]);
      spread += memo[row * memoSize + SPREAD];
      const ours = error * (error + tilt * Math.abs(error));
      total += ours;
      for (let i = 0, at = row * experts; i < experts; i++, at++) {
        const miss = outcome - forecasts[at];
        excess[i] += awake[at] * (miss * (miss + tilt * Math.abs(miss)) - ours);
        activity[i] += awake[at];
      }
    }
    if (count > 0 && history.learnScale(square / count, spread / count)) {
      scores.rows = count;
      scores.ours = total / count;
      scores.floor = SKILL_FLOOR * (1 - Math.abs(tilt)) * history.fastSquare;
      this.skill.add(series, scores);
    } else teaches.fill(0, from, to);
  }

  /** Teaches both regressions the marked entries of one series. */
  private learnErrors(
    { rounds, rows }: Batch,
    from: number,
    to: number,
    seriesShare: number,
    teaches: Float64Array,
  ): void {
    let count = 0;
    for (let entry = from; entry < to; entry++) count += teaches[entry];
    if (count === 0) return;
    // The rows of one series share more, so n of them count as √n.
    const share = seriesShare / Math.sqrt(count);
    const { regression, adjustments } = this;
    const history = this.histories[rounds[from].series];
    const { latest, outcome: before } = history;
    const variance = history.variance();
    const deviation = Math.sqrt(variance);
    const limit = MOST_ERROR * deviation;
    let errors = 0;
    let outcomes = 0;
    let newest = -Infinity;
    for (let entry = from; entry < to; entry++) {
      if (teaches[entry] === 0) continue;
      const round = rounds[entry];
      const row = rows[entry];
      const { memo } = round;
      const at = row * round.memoSize;
      // The first outcomes move the skill weights far, and the regressions must not mend the same error again.
      if (history.batches === 1) memo[at + CENTRE] = this.findCentre(round, row, deviation);
      const weighted = memo[at + CENTRE] + memo[at + ADJUSTMENT];
      const fit = regression.fit(memo, at + FEATURES);
      let outcome = round.actual[row];
      let error = outcome - weighted;
      const residual = clamp(error - fit, -limit, limit);
      const pull = this.pull(residual, deviation, weighted, outcome);
      // An error is no typo as far as an expert foresaw it.
      const spike = memo[at + FEATURES + SPIKE];
      const foreseen = clamp(error - fit, Math.min(0, spike) - limit, Math.max(0, spike) + limit);
      regression.add(memo, at + FEATURES, fit, this.pull(foreseen, deviation, weighted, outcome), variance, share);
      adjustments.add(round, row, memo[at + ADJUSTMENT] + pull, share / variance);
      if (residual !== error - fit) {
        // Either the outcome or the forecast was wild. The one that is nearer the last outcome is remembered.
        error = clamp(error, latest - limit, latest + limit);
        const expected = weighted + error;
        outcome = clamp(before, Math.min(outcome, expected), Math.max(outcome, expected));
      }
      errors += error + pull - residual;
      outcomes += outcome;
      if (round.time[row] < newest) continue;
      newest = round.time[row];
      history.latest = error;
      history.outcome = outcome;
    }
    history.learnMeans(errors / count, outcomes / count);
  }

  /** The residual that would move a forecast under square loss as this one should under the real loss. */
  private pull(residual: number, deviation: number, forecast: number, outcome: number): number {
    const { tau, settings } = this;
    if (settings.lossName === "square" || residual === 0) return residual;
    // At the best forecast these have mean 0, and the variance of the errors.
    const pull = (deviation * (residual > 0 ? tau : tau - 1)) / Math.sqrt(tau * (1 - tau));
    return settings.lossName === "percentage" ? pull * Math.min(MOST_PULL, Math.abs(forecast / outcome)) : pull;
  }
}

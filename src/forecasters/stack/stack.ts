import type { StateTree } from "../../base/state.ts";
import { copy, normalise, Scratch } from "../../base/vectors.ts";
import type { Forecaster, Row } from "../forecaster.ts";
import { Blend } from "./blend.ts";
import { amongExperts, Bounds } from "./bounds.ts";
import { BIAS_PRIOR, Bias, CALIBRATION_PRIOR, Calibration, type Correction } from "./corrections.ts";
import { eventJudge, type Judge, PointJudge } from "./judges.ts";
import { Field, LEAST_VARIANCE, Lesson } from "./lesson.ts";
import { Accuracy, Consensus, Deviations, LONG_MEMORY, type Mixer, Regret, SHORT_MEMORY } from "./mixers.ts";
import { Pace } from "./pace.ts";
import { Regression } from "./regression.ts";
import { Routine } from "./routine.ts";
import { SCREEN_MEMO, Screen } from "./screen.ts";

export interface StackSettings {
  /** The forecasts are probabilities of an event, and not points. */
  readonly event: boolean;
  readonly lossName: string;
  /** The quantile that the loss aims at, or 0.5. */
  readonly tau: number;
  /** No negative weights and no offset. */
  readonly convex: boolean;
  readonly pool: boolean;
  readonly range: readonly [number, number] | undefined;
  /** How many horizons get a bias of their own. */
  readonly horizons: number;
}

/** Rows scored together share their errors: n of one series, or of n series, count as n to these powers. */
const NEWS_IN_BLOCK = 0.2;
const NEWS_IN_POOL = 0.9;

const CLOCK = SCREEN_MEMO;
const STUDIED = CLOCK + 1;
/** The blend and then each mix, less the centre. The first mix is the centre itself. */
const BLENDED = CLOCK + 2;
const MIXES = CLOCK + 3;

const field = new Field();
const lesson = new Lesson();
const scratch = new Scratch();

/** What a stack learns that has no unit, and that pooled series therefore share. */
class Knowledge {
  readonly mixers: readonly Mixer[];
  readonly blend: Blend;
  /** Disputes are rare and costly, and would drown among calm rows. They have a further mixer and their own blend. */
  readonly disputeMixer = new Accuracy(LONG_MEMORY);
  readonly disputeBlend: Blend;
  readonly regression = new Regression();
  readonly pace = new Pace();
  readonly state: StateTree;

  constructor(settings: StackSettings, ownMixers: number) {
    const { convex, event } = settings;
    const convexMixers = [new Consensus(), new Accuracy(LONG_MEMORY), new Accuracy(SHORT_MEMORY), new Regret()];
    this.mixers = convex ? convexMixers : [...convexMixers, new Deviations()];
    this.blend = new Blend(1 + this.mixers.length + ownMixers);
    this.disputeBlend = new Blend(2 + this.mixers.length + ownMixers);
    if (!convex) this.regression.resize(event ? CALIBRATION_PRIOR : BIAS_PRIOR);
    const { mixers, blend, disputeMixer, disputeBlend, regression, pace } = this;
    const learned = [...mixers, disputeMixer, regression].map(({ state }) => state);
    this.state = { learned, blend, disputeBlend, pace };
  }

  /** It blends the centre and as many of the stack's mixers as it has further weights. */
  blendFor({ disputed }: Field): Blend {
    return disputed ? this.disputeBlend : this.blend;
  }
}

/**
 * `auto` for points and events. It screens the experts, weighs them in several ways, blends those mixes by their
 * record, and corrects the error that is left. A round costs O(N) beyond 16 experts.
 */
export class Stack implements Forecaster {
  readonly state: StateTree;
  readonly memoWidth: number;
  private readonly knowledge: Knowledge;
  /** Those that it resizes and stores itself, and all that it runs. */
  private readonly ownMixers: readonly Mixer[];
  private readonly mixers: readonly Mixer[];
  private readonly screen = new Screen();
  private readonly bounds = new Bounds();
  private readonly pace: Pace;
  private readonly routine = new Routine();
  private readonly counts = { rounds: 0 };
  private readonly judge: Judge;
  private readonly correction: Correction | undefined = undefined;
  /** Where the correction's features begin in the memo. */
  private readonly features: number;

  constructor(
    private readonly settings: StackSettings,
    shared?: Knowledge,
  ) {
    const { event, convex, pool } = settings;
    // In a pool each series also keeps its own record, since the best expert may differ between series.
    const local = pool ? [new Accuracy(LONG_MEMORY)] : [];
    const knowledge = shared ?? new Knowledge(settings, local.length);
    const { regression } = knowledge;
    this.knowledge = knowledge;
    this.pace = shared ? new Pace() : knowledge.pace;
    this.mixers = [...knowledge.mixers, ...local, knowledge.disputeMixer];
    this.ownMixers = shared ? local : this.mixers;
    this.judge = event ? eventJudge : new PointJudge(settings.lossName, settings.tau);
    if (!convex) this.correction = event ? new Calibration(regression) : new Bias(regression, settings.horizons);
    this.features = MIXES + 1 + this.mixers.length;
    this.memoWidth = this.features + regression.state.coefficients.length;
    const { screen, routine, bounds, pace, counts, judge, correction } = this;
    this.state = {
      bounds,
      pace: shared ? pace : undefined,
      counts,
      parts: [screen.state, routine.state, judge.state, correction?.state],
      local: local.map(({ state }) => state),
      knowledge: shared ? undefined : knowledge.state,
    };
  }

  forSeries(): Forecaster {
    return new Stack(this.settings, this.knowledge);
  }

  resize(prior: Float64Array): void {
    this.screen.resize(prior.length);
    this.routine.resize(prior.length);
    for (const mixer of this.ownMixers) mixer.resize(prior);
  }

  propose(row: Row, into: Float64Array): void {
    const { memo } = row;
    const { screen, routine, correction, features } = this;
    screen.inspect(row, field);
    memo[CLOCK] = row.clock;
    const studied = !routine.covers(row.id, field);
    memo[STUDIED] = studied ? 1 : 0;
    for (let at = MIXES; at < features; at++) memo[at] = 0;
    if (studied) this.blendMixes(memo);
    else memo[BLENDED] = routine.mix(field);
    const mix = field.centre + memo[BLENDED];
    if (correction === undefined) {
      into[0] = amongExperts(mix, row);
      return;
    }
    const value = this.bounds.confine(mix + correction.offset(row, mix, features), row);
    const { range } = this.settings;
    into[0] = range ? Math.max(range[0], Math.min(range[1], value)) : value;
  }

  explain(row: Row, weights: Float64Array): number {
    const { experts, memo, proposal } = row;
    this.screen.recall(row, field);
    if (memo[STUDIED] === 1) this.weigh(weights, false);
    else copy(this.routine.state.weights, 0, weights, 0, experts);
    normalise(weights, 0, experts);
    return this.correction ? proposal[0] - (field.centre + memo[BLENDED]) : 0;
  }

  learn(row: Row): void {
    const { screen, routine } = this;
    this.bounds.learn(row.outcome[0]);
    screen.recall(row, field);
    if (!this.prepareLesson(row)) return;
    if (lesson.studied === true) this.study(row);
    if (routine.learn(field, lesson)) this.weigh(routine.state.weights, true);
    this.correction?.learn(row, this.features, lesson);
  }

  /** Writes the blend's weights on the field. The consensus suits one row only, so in weights to keep it is the mean. */
  private weigh(weights: Float64Array, toKeep: boolean): void {
    const { experts, awake } = field;
    const shares = this.knowledge.blendFor(field).weights;
    const scores = scratch.take(experts);
    weights.fill(0, 0, experts);
    for (let k = 0; k < shares.length; k++) {
      if (k === 0 || (toKeep && this.mixers[k - 1] instanceof Consensus)) copy(awake, 0, scores, 0, experts);
      else this.mixers[k - 1].mix(field, scores);
      let mass = 0;
      for (let i = 0; i < experts; i++) mass += scores[i];
      for (let i = 0; i < experts; i++) weights[i] += (shares[k] * scores[i]) / mass;
    }
  }

  /** Returns whether the row has anything to teach. */
  private prepareLesson(row: Row): boolean {
    const { memo, clock } = row;
    const { screen, pace, counts } = this;
    const { pace: poolPace } = this.knowledge;
    const outcome = row.outcome[0];
    pace.tick(clock);
    if (poolPace !== pace) poolPace.tick(clock);
    lesson.outcome = outcome;
    lesson.studied = memo[STUDIED] === 1;
    lesson.mix = field.centre + memo[BLENDED];
    lesson.proposal = row.proposal[0];
    lesson.seriesStep = pace.step;
    lesson.step = poolPace.step;
    // A row that everyone had exactly right says nothing about the size of errors.
    const exact = field.spread === 0 && outcome === field.centre && outcome === lesson.proposal;
    if (exact) return false;
    // Later typos are cut down to the usual error, but nothing guards the first round.
    if (counts.rounds !== 1 || !screen.beganWrongly(field, outcome)) counts.rounds++;
    lesson.rounds = counts.rounds;
    lesson.theirError = screen.state.usual;
    this.judge.assess(field, lesson);
    screen.learn(row, field, lesson);
    return lesson.inverseVariance * LEAST_VARIANCE < 1;
  }

  private blendMixes(memo: Float64Array): void {
    const blend = this.knowledge.blendFor(field);
    for (let k = 1; k < blend.weights.length; k++) memo[MIXES + k] = this.mixers[k - 1].mix(field);
    memo[BLENDED] = blend.mix(memo, MIXES);
  }

  private study({ memo, clock }: Row): void {
    const { knowledge, pace } = this;
    const late = clock - memo[CLOCK];
    let news = late > 1 ? 1 / Math.sqrt(late) : 1;
    if (pace.rows > 1) news *= pace.rows ** (NEWS_IN_BLOCK - 1);
    if (knowledge.pace.rows > pace.rows) news *= (knowledge.pace.rows / pace.rows) ** (NEWS_IN_POOL - 1);
    lesson.precision = news * lesson.inverseVariance;

    const blend = knowledge.blendFor(field);
    for (let k = 1; k < blend.weights.length; k++) this.mixers[k - 1].learn(field, memo[MIXES + k], lesson);
    blend.learn(memo, MIXES, memo[BLENDED], lesson);
  }
}

import type { StateTree } from "../../base/state.ts";
import { EMPTY } from "../../base/vectors.ts";
import type { Row } from "../forecaster.ts";
import type { Lesson } from "./lesson.ts";
import { rateAfter } from "./pace.ts";
import type { Regression } from "./regression.ts";

/** Mends what no weights can: the errors that the experts share. Its regression may belong to a pool. */
export interface Correction {
  readonly state: StateTree;
  /** What to add to the mix. It keeps its features in the memo from `at` on. */
  offset(row: Row, mix: number, at: number): number;
  learn(row: Row, at: number, lesson: Lesson): void;
}

/** The prior variance of the coefficient on each of the features of `Bias`, in their order. */
export const BIAS_PRIOR = Float64Array.of(0.02, 0.05, 0.1, 0.05, 0.01, 0.001, 0.02);
const RECENT_FORGETTING = 0.25;
const LASTING_FORGETTING = 0.03;
const SLOW_FORGETTING = 0.005;
const LEVEL_FORGETTING = 0.08;
/** What the latest outcome says about a forecast fades by this factor with each step further ahead. */
const FADING = 0.8;
const MOST_SCALING = 3;
/** A correction whose square is this many times the experts' usual squared error is not remembered. */
const MOST_CREDIBLE = 400;

/**
 * For points: a regression of the mix's error on seven things that are known when it is issued. They are its latest,
 * recent and lasting errors, its usual error at this horizon, its distance from the latest outcome and from the
 * series' level, and a constant in units of the error.
 */
export class Bias implements Correction {
  /** Errors of the mix, the square of those left after correction, and then the series' latest values. */
  readonly state = { latest: 0, recent: 0, lasting: 0, byHorizon: EMPTY, square: 0, outcome: 0, mix: 0, level: 0 };

  /** Horizons beyond the count start over. */
  constructor(
    private readonly regression: Regression,
    horizons: number,
  ) {
    this.state.byHorizon = new Float64Array(horizons);
  }

  offset({ memo, horizon }: Row, mix: number, at: number): number {
    const { state } = this;
    const size = Math.sqrt(state.square);
    if (size === 0) {
      memo.fill(0, at, at + BIAS_PRIOR.length);
      return 0;
    }
    const fresh = horizon === 0 ? 1 : FADING ** horizon;
    // Errors grow with a series that grows.
    const scaling = Math.min(MOST_SCALING, Math.sqrt((Math.abs(mix) + size) / (Math.abs(state.mix) + size)));
    memo[at] = scaling * fresh * state.latest;
    memo[at + 1] = scaling * state.recent;
    memo[at + 2] = state.lasting;
    memo[at + 3] = state.byHorizon[this.slotOf(horizon)];
    memo[at + 4] = fresh * (state.outcome - mix);
    memo[at + 5] = mix - state.level;
    memo[at + 6] = size;
    return this.regression.predict(memo, at);
  }

  learn({ memo, horizon }: Row, at: number, lesson: Lesson): void {
    const { state, regression } = this;
    const { outcome, mix, rounds, seriesStep } = lesson;
    if (rounds === 1) this.begin(lesson);
    const studied = lesson.studied === true;
    const fitted = rounds === 1 ? 0 : studied ? regression.predict(memo, at) : lesson.proposal - mix;
    const left = outcome - mix - fitted;
    const pull = lesson.pull(left);
    if (rounds > 1 && studied) regression.add(memo, at, fitted + pull, lesson.precision, lesson);

    const clipped = lesson.clipped(left);
    // When every expert is wild, so is the correction.
    const credible = fitted * fitted > MOST_CREDIBLE * lesson.theirError ? 0 : fitted;
    const error = credible + clipped;
    state.latest = error;
    state.recent += rateAfter(rounds + 1, RECENT_FORGETTING * seriesStep) * (error - state.recent);
    state.lasting += rateAfter(rounds + 1, LASTING_FORGETTING * seriesStep) * (credible + pull - state.lasting);
    state.square += rateAfter(rounds, SLOW_FORGETTING * seriesStep) * (clipped * clipped - state.square);
    if (seriesStep < 1) {
      const slot = this.slotOf(horizon);
      state.byHorizon[slot] += LEVEL_FORGETTING * (error - state.lasting - state.byHorizon[slot]);
    }
    // After a huge error either the outcome or the mix was wrong. The previous outcome decides which.
    state.outcome = clipped === left && credible === fitted ? outcome : middleOf(outcome, mix + error, state.outcome);
    state.level += rateAfter(rounds, LEVEL_FORGETTING * seriesStep) * (state.outcome - state.level);
    state.mix = mix;
  }

  private slotOf(horizon: number): number {
    const { length } = this.state.byHorizon;
    return horizon < length ? horizon : horizon % length;
  }

  private begin({ outcome }: Lesson): void {
    const { state } = this;
    state.recent = 0;
    state.lasting = 0;
    state.square = 0;
    state.level = 0;
    state.byHorizon.fill(0);
    state.outcome = outcome;
  }
}

function middleOf(a: number, b: number, c: number): number {
  return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
}

/** The same for `Calibration`. */
export const CALIBRATION_PRIOR = Float64Array.of(0.02, 0.02, 0.1);
/** Log-odds are taken of probabilities at least this far from 0 and 1. */
const MARGIN = 1e-3;
/** The furthest, in log-odds, that one outcome asks the forecast to move. */
const LARGEST_PULL = 4;

function logOdds(probability: number): number {
  const inside = Math.max(MARGIN, Math.min(1 - MARGIN, probability));
  return Math.log(inside / (1 - inside));
}

function chance(odds: number): number {
  return 1 / (1 + Math.exp(-odds));
}

/**
 * For events: a logistic regression that shifts the mix's log-odds, stretches them, and follows its recent errors.
 * Stretching matters because a mean of forecasters who know different things is too timid.
 */
export class Calibration implements Correction {
  readonly state = { recent: 0 };

  constructor(private readonly regression: Regression) {}

  offset({ memo }: Row, mix: number, at: number): number {
    const odds = logOdds(mix);
    memo[at] = 1;
    memo[at + 1] = odds;
    memo[at + 2] = this.state.recent;
    return chance(odds + this.regression.predict(memo, at)) - chance(odds);
  }

  learn({ memo }: Row, at: number, lesson: Lesson): void {
    const { state, regression } = this;
    const fitted = regression.predict(memo, at);
    const probability = chance(memo[at + 1] + fitted);
    const error = lesson.outcome - probability;
    // A Newton step, made shorter but no weaker where the loss is too flat to trust.
    const curvature = Math.max(probability * (1 - probability), Math.abs(error) / LARGEST_PULL, Number.MIN_VALUE);
    if (lesson.studied) {
      const news = lesson.precision / lesson.inverseVariance;
      regression.add(memo, at, fitted + error / curvature, news * curvature, lesson);
    }
    state.recent +=
      LASTING_FORGETTING * lesson.seriesStep * (LARGEST_PULL * (lesson.outcome - lesson.mix) - state.recent);
  }
}

import type { StateTree } from "../../base/state.ts";
import { EMPTY, extended, Scratch } from "../../base/vectors.ts";
import { MLpol } from "../../rules/mlpol.ts";
import { type Feedback, weighOrShare } from "../../rules/rule.ts";
import { type Field, LEAST_VARIANCE, type Lesson } from "./lesson.ts";
import { Regression } from "./regression.ts";

/** One way to weigh the experts. No single way suits all data, so the stack runs several. */
export interface Mixer {
  readonly state: StateTree;
  resize(prior: Float64Array): void;
  /** Its weighted mean of the experts, less the centre. With `weights`, it also writes them there, in any scale. */
  mix(field: Field, weights?: Float64Array): number;
  /** `own` is what `mix` returned for this row. */
  learn(field: Field, own: number, lesson: Lesson): void;
}

const scratch = new Scratch();
const feedback: Feedback = { gains: EMPTY, awake: EMPTY, own: 0.5, scale: 0.5 };

/** A robust mean, which counts an expert less the further it stands from the others. Cheaper than the median. */
export class Consensus implements Mixer {
  readonly state = {};

  resize(): void {
    // Each row says how many experts there are.
  }

  mix({ experts, forecasts, awake, centre, spread }: Field, weights?: Float64Array): number {
    const width = Math.max(spread, LEAST_VARIANCE);
    let mass = 0;
    let total = 0;
    for (let i = 0; i < experts; i++) {
      const deviation = forecasts[i] - centre;
      const weight = awake[i] / (width + deviation * deviation);
      if (weights) weights[i] = weight;
      mass += weight;
      total += weight * deviation;
    }
    return total / mass;
  }

  learn(): void {
    // There is nothing to learn.
  }
}

interface Memory {
  readonly forgetting: number;
  /** A weight is the ratio of errors squared or, where a long record justifies it, to the fourth power. */
  readonly sharp: boolean;
}

export const LONG_MEMORY: Memory = { forgetting: 0.01, sharp: true };
export const SHORT_MEMORY: Memory = { forgetting: 0.1, sharp: false };

/** The largest squared error that a round counts, in error variances. */
const WORST_ERROR = 300;

/**
 * Weights by each expert's recent squared error (Bates and Granger, 1969), measured against ours in the same rounds so
 * that sleeping through hard ones gains nothing. It ignores how errors cancel, and so needs very little data.
 */
export class Accuracy implements Mixer {
  /** Per expert, its errors and then ours. Both start at 1, and fade back to it. */
  readonly state = { errors: EMPTY };

  constructor(private readonly memory: Memory) {}

  resize(prior: Float64Array): void {
    this.state.errors = extended(this.state.errors, 2 * prior.length, 1);
  }

  mix({ experts, forecasts, awake, centre }: Field, weights?: Float64Array): number {
    const { errors } = this.state;
    const { sharp } = this.memory;
    let mass = 0;
    let total = 0;
    for (let i = 0; i < experts; i++) {
      const ratio = errors[2 * i + 1] / errors[2 * i];
      const square = ratio * ratio;
      const weight = awake[i] * (sharp ? square * square : square);
      if (weights) weights[i] = weight;
      mass += weight;
      total += weight * (forecasts[i] - centre);
    }
    return total / mass;
  }

  learn({ experts, forecasts, awake }: Field, _own: number, lesson: Lesson): void {
    const { errors } = this.state;
    const { outcome, precision, tilt } = lesson;
    const faded = this.memory.forgetting * lesson.step;
    const worst = WORST_ERROR / lesson.inverseVariance;
    const ours = precision * cost(outcome - lesson.mix, tilt, worst);
    for (let i = 0; i < experts; i++) {
      const theirs = precision * cost(outcome - forecasts[i], tilt, worst);
      errors[2 * i] += faded * (1 - errors[2 * i]) + awake[i] * theirs;
      errors[2 * i + 1] += faded * (1 - errors[2 * i + 1]) + awake[i] * ours;
    }
  }
}

/** A squared error, tilted to one side without a branch that could not be predicted. */
function cost(error: number, tilt: number, worst: number): number {
  const tilted = error * (error + (2 * tilt - 1) * Math.abs(error));
  return Math.min(tilted, worst);
}

const REGRET_FORGETTING = 0.002;
/** Fading is a pass over the experts, so it waits until this much is due. */
const LEAST_FADING = 0.02;

/** MLpol with the gradient trick and slow forgetting, which finds the experts whose errors cancel. */
export class Regret implements Mixer {
  private readonly rule = new MLpol();
  readonly state = { rule: this.rule.state, due: 0 };

  resize(prior: Float64Array): void {
    this.rule.resize(prior);
  }

  mix({ experts, forecasts, awake, centre }: Field, weights = scratch.take(experts)): number {
    const mass = weighOrShare(this.rule, experts, awake, weights);
    let total = 0;
    for (let i = 0; i < experts; i++) total += weights[i] * (forecasts[i] - centre);
    return total / mass;
  }

  learn({ forecasts, awake, centre }: Field, own: number, lesson: Lesson): void {
    const { state } = this;
    feedback.gains = forecasts;
    feedback.awake = awake;
    feedback.own = centre + own;
    feedback.scale = lesson.pull(lesson.outcome - centre - own) * lesson.inverseVariance;
    this.rule.update(feedback);
    state.due += REGRET_FORGETTING * lesson.step;
    if (state.due < LEAST_FADING) return;
    this.rule.fade(1 - state.due);
    state.due = 0;
  }
}

/** A row costs the square of this. With more experts there are seldom enough rows to fit them all anyway. */
const MOST_REGRESSED = 16;
/** The prior variances of the changes in weight add up to this. */
const PRIOR_VARIANCE = 0.5;

/** Regresses the centre's error on each expert's deviation from it. Its weights sum to 1, but may be negative. */
export class Deviations implements Mixer {
  private readonly regression = new Regression();
  readonly state = this.regression.state;

  resize({ length }: Float64Array): void {
    this.regression.resize(length > MOST_REGRESSED ? EMPTY : new Float64Array(length).fill(PRIOR_VARIANCE / length));
  }

  mix(field: Field, weights?: Float64Array): number {
    const { forecasts, awake, centre, experts } = field;
    const { coefficients } = this.state;
    let total = 0;
    for (let i = 0; i < coefficients.length; i++) total += coefficients[i] * awake[i] * (forecasts[i] - centre);
    if (!weights) return total;
    let mass = 0;
    let rest = 1;
    for (let i = 0; i < experts; i++) {
      mass += awake[i];
      rest -= awake[i] * (coefficients[i] ?? 0);
    }
    for (let i = 0; i < experts; i++) weights[i] = awake[i] * ((coefficients[i] ?? 0) + rest / mass);
    return total;
  }

  learn({ experts, forecasts, awake, centre }: Field, _own: number, lesson: Lesson): void {
    if (experts > MOST_REGRESSED) return;
    const deviations = scratch.take(experts);
    for (let i = 0; i < experts; i++) deviations[i] = awake[i] * (forecasts[i] - centre);
    const fitted = this.regression.predict(deviations, 0);
    this.regression.add(
      deviations,
      0,
      fitted + lesson.pull(lesson.outcome - centre - fitted),
      lesson.precision,
      lesson,
    );
  }
}

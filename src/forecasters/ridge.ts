import { EMPTY, extended, Scratch } from "../base/vectors.ts";
import { Fixed } from "../rules/fixed.ts";
import { distribute } from "../rules/rule.ts";
import type { Forecaster, Row } from "./forecaster.ts";

/** The penalties tried when none is given, strongest first, as multiples of the experts' first squared errors. */
const PENALTIES = [1e6, 3e4, 1e3, 30, 1];

const shares = new Scratch();
const inputs = new Scratch();
const rotated = new Scratch();

/**
 * Least squares with one penalty, kept as a triangular factor that each row is rotated into. That stays accurate when
 * the forecasts share a large level, where updating the inverse does not. It is its own state tree.
 */
class PenalisedFit {
  /** The upper triangle, column after column, so that a new expert only adds to the end. */
  factor = EMPTY;
  target = EMPTY;
  /** What is added to the prior's weights. */
  change = EMPTY;
  loss = 0;

  resize(experts: number): void {
    this.factor = extended(this.factor, (experts * (experts + 1)) / 2);
    this.target = extended(this.target, experts);
    this.change = extended(this.change, experts);
  }

  predict(values: Float64Array): number {
    let total = 0;
    for (let i = 0; i < this.change.length; i++) total += this.change[i] * values[i];
    return total;
  }

  /** Learns from a row that is first multiplied by `weight`. */
  add(values: Float64Array, residual: number, weight: number, penalty: number): void {
    const { factor, target, change } = this;
    const size = change.length;
    this.loss += (weight * (residual - this.predict(values))) ** 2;
    const turns = rotated.take(2 * size);
    let left = weight * residual;
    for (let j = 0, column = 0; j < size; j++, column += j) {
      let value = weight * values[j];
      for (let i = 0; i < j; i++) {
        const above = factor[column + i];
        factor[column + i] = turns[2 * i] * above + turns[2 * i + 1] * value;
        value = turns[2 * i] * value - turns[2 * i + 1] * above;
      }
      const diagonal = factor[column + j] || Math.sqrt(penalty);
      factor[column + j] = Math.sqrt(diagonal * diagonal + value * value);
      const cos = diagonal / factor[column + j];
      const sin = value / factor[column + j];
      turns[2 * j] = cos;
      turns[2 * j + 1] = sin;
      change[j] = cos * target[j] + sin * left;
      left = cos * left - sin * target[j];
      target[j] = change[j];
    }
    for (let j = size - 1; j >= 0; j--) {
      const column = (j * (j + 1)) / 2;
      change[j] /= factor[column + j];
      for (let i = 0; i < j; i++) change[i] -= factor[column + i] * change[j];
    }
  }
}

/**
 * Online ridge regression: weights of any sign, pulled towards the prior. For a sleeping expert, the prior's mix of
 * the others stands in. Without a given penalty it runs several, and follows the one with the least loss so far.
 */
export class Ridge implements Forecaster {
  readonly state: { scale: number; fits: PenalisedFit[] };
  readonly memoWidth = 0;
  private readonly prior = new Fixed();
  private readonly penalties: readonly number[];

  constructor(penalty: number | undefined) {
    this.penalties = penalty === undefined ? PENALTIES : [1];
    this.state = { scale: penalty ?? 0, fits: this.penalties.map(() => new PenalisedFit()) };
  }

  resize(prior: Float64Array): void {
    this.prior.resize(prior);
    for (const fit of this.state.fits) fit.resize(prior.length);
  }

  propose(row: Row, into: Float64Array): void {
    const values = inputs.take(row.experts);
    into[0] = this.fill(row, values) + this.leader().predict(values);
  }

  explain({ experts, awake }: Row, weights: Float64Array): number {
    const { change } = this.leader();
    distribute(this.prior, experts, awake, weights);
    let standIn = 1;
    for (let i = 0; i < experts; i++) standIn += (1 - awake[i]) * change[i];
    for (let i = 0; i < experts; i++) weights[i] = standIn * weights[i] + awake[i] * change[i];
    return 0;
  }

  learn(row: Row): void {
    const { experts, outcome, unit } = row;
    const { state } = this;
    if (unit === 0) return;
    const values = inputs.take(experts);
    const residual = outcome[0] - this.fill(row, values);
    if (state.scale === 0) {
      for (let i = 0; i < experts; i++) state.scale += (values[i] - outcome[0]) ** 2 / (experts * unit);
      if (state.scale === 0) return;
    }
    for (let k = 0; k < state.fits.length; k++) {
      state.fits[k].add(values, residual, 1 / Math.sqrt(unit), this.penalties[k] * state.scale);
    }
  }

  /** Writes a value for every expert, and returns the prior's mix. */
  private fill({ experts, forecasts, awake }: Row, values: Float64Array): number {
    const weights = shares.take(experts);
    distribute(this.prior, experts, awake, weights);
    let mix = 0;
    for (let i = 0; i < experts; i++) mix += weights[i] * forecasts[i];
    for (let i = 0; i < experts; i++) values[i] = awake[i] * forecasts[i] + (1 - awake[i]) * mix;
    return mix;
  }

  private leader(): PenalisedFit {
    let leader = this.state.fits[0];
    for (const fit of this.state.fits) if (fit.loss < leader.loss) leader = fit;
    return leader;
  }
}

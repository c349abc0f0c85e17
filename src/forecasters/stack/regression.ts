import { solveSymmetric } from "../../base/cholesky.ts";
import { EMPTY, extended, Scratch } from "../../base/vectors.ts";
import type { Lesson } from "./lesson.ts";

const FORGETTING = 0.001;
/** The degrees of freedom of the coefficients' prior. */
const FREEDOM = 3;
/** A row whose features the prior expects to explain more than this many error variances counts less. */
const MOST_LEVERAGE = 100;
/** The coefficients are solved afresh once the rows have grown by this share, or by this many. */
const STALE_SHARE = 0.01;
const STALE_ROWS = 64;

const matrices = new Scratch();
const diagonals = new Scratch();

/**
 * Bayesian linear regression with slow forgetting. The prior on each coefficient has heavy tails, so a useless feature
 * costs little and a strong one is believed quickly. A row only adds to running sums, which are solved now and then.
 */
export class Regression {
  /** `sums` holds, feature after feature, its products with the target and with each feature up to itself. */
  readonly state = { sums: EMPTY, coefficients: EMPTY, variances: EMPTY, rows: 0, due: 0, kept: 1 };
  private prior = EMPTY;

  /** Takes each coefficient's prior variance. Features may be added at the end, or all taken away. */
  resize(prior: Float64Array): void {
    const { state } = this;
    const size = prior.length;
    this.prior = prior;
    state.sums = size > 0 ? extended(state.sums, (size * (size + 3)) / 2) : EMPTY;
    state.coefficients = size > 0 ? extended(state.coefficients, size) : EMPTY;
    state.variances = prior.slice();
  }

  predict(features: Float64Array, at: number): number {
    const { coefficients } = this.state;
    let total = 0;
    for (let i = 0; i < coefficients.length; i++) total += coefficients[i] * features[at + i];
    return total;
  }

  add(features: Float64Array, at: number, target: number, precision: number, { step }: Lesson): void {
    const { state, prior } = this;
    const { sums } = state;
    const size = prior.length;
    let expected = 0;
    for (let i = 0; i < size; i++) expected += prior[i] * features[at + i] * features[at + i];
    const weight = Math.min(precision, MOST_LEVERAGE / expected);
    for (let i = 0, cell = 0; i < size; i++) {
      const weighted = weight * features[at + i];
      sums[cell++] += weighted * target;
      for (let j = at; j <= at + i; j++) sums[cell++] += weighted * features[j];
    }
    state.kept *= 1 - FORGETTING * step;
    if (++state.rows >= state.due) this.solve();
  }

  private solve(): void {
    const { state, prior } = this;
    const { sums, coefficients, variances, kept } = state;
    const size = prior.length;
    const matrix = matrices.take(size * size);
    const diagonal = diagonals.take(size);
    for (let cell = 0; cell < sums.length; cell++) sums[cell] *= kept;
    for (let i = 0, cell = 0; i < size; i++) {
      coefficients[i] = sums[cell++];
      for (let j = 0; j <= i; j++) matrix[i * size + j] = sums[cell++];
      matrix[i * size + i] += 1 / variances[i];
      diagonal[i] = matrix[i * size + i];
    }
    solveSymmetric(matrix, coefficients);
    // One step of EM for a Student prior.
    for (let i = 0; i < size; i++) {
      variances[i] = (FREEDOM * prior[i] + coefficients[i] * coefficients[i] + 1 / diagonal[i]) / (FREEDOM + 1);
    }
    state.kept = 1;
    state.due = state.rows + Math.min(STALE_ROWS, STALE_SHARE * state.rows);
  }
}

import { solveSymmetric } from "../base/cholesky.ts";
import { Scratch, zeros } from "../base/vectors.ts";
import { clamp } from "./limits.ts";

const FORGETTING = 0.002;
/** The degrees of freedom of the coefficients' prior. */
const FREEDOM = 2;
/** A row whose features the prior expects to explain more than this many error variances counts less. */
const MOST_LEVERAGE = 10;
/** The equations are solved once this share of the rows in them is new. */
const NEW_SHARE = 0.01;
/** The shrinkage starts as if corrections of this many error variances had been tried. */
const SHRINKAGE_PRIOR = 3;
/** It starts at this share. */
const FIRST_SHRINKAGE = 0.8;
/** The share of its record that each series in a batch replaces. */
const SHRINKAGE_FORGETTING = 0.01;

const matrices = new Scratch();
const diagonals = new Scratch();

/**
 * Bayesian linear regression with slow forgetting. Each coefficient has a Student prior, so a useless feature costs
 * little and a strong one is believed quickly. A row only adds to sums, so the order of rows cannot matter.
 *
 * Series that share a shock look like far more evidence than they are. So each fit is also tested on the batch after
 * it, and is used only as far as such fits have lately come true.
 */
export class Regression {
  readonly state: {
    /** Feature after feature, its products with the target and with each feature up to itself, all over `kept`. */
    readonly sums: Float64Array;
    readonly coefficients: Float64Array;
    readonly priorVariances: Float64Array;
    /** What forgetting has left since the sums were last solved. */
    kept: number;
    rows: number;
    newRows: number;
    /** Sums of fit × target and of fit², over rows that the fit had not seen. */
    realised: number;
    predicted: number;
  };

  /** Takes the variance of each coefficient's prior. */
  constructor(private readonly prior: Float64Array) {
    const size = prior.length;
    const [sums, coefficients, priorVariances] = [zeros((size * (size + 3)) / 2), zeros(size), zeros(size)];
    priorVariances.set(prior);
    this.state = { sums, coefficients, priorVariances, kept: 1, rows: 0, newRows: 0, realised: 0, predicted: 0 };
  }

  /** The share of a fit to use, in [0, 1]. */
  get shrinkage(): number {
    const { realised, predicted } = this.state;
    return clamp((realised + FIRST_SHRINKAGE * SHRINKAGE_PRIOR) / (predicted + SHRINKAGE_PRIOR), 0, 1);
  }

  /** For the features that start at `features[at]`. */
  fit(features: Float64Array, at: number): number {
    const { coefficients } = this.state;
    let total = 0;
    for (let i = 0; i < coefficients.length; i++) total += coefficients[i] * features[at + i];
    return total;
  }

  /** A batch is `begin`, then `add` for each row, and then `end`. */
  begin(series: number): void {
    const { state } = this;
    const kept = 1 / (1 + SHRINKAGE_FORGETTING * series);
    state.realised *= kept;
    state.predicted *= kept;
  }

  /** The target is `fit + residual`, with noise of this variance. `share` is how much of an independent row this is. */
  add(features: Float64Array, at: number, fit: number, residual: number, variance: number, share: number): void {
    const { state, prior } = this;
    const { sums } = state;
    const target = fit + residual;
    let expected = 0;
    for (let i = 0; i < prior.length; i++) expected += prior[i] * features[at + i] * features[at + i];
    const weight = share / Math.max(variance, expected / MOST_LEVERAGE);
    state.realised += weight * fit * target;
    state.predicted += weight * fit * fit;
    state.newRows++;
    const unfaded = weight / state.kept;
    for (let i = 0, cell = 0; i < prior.length; i++) {
      const weighted = unfaded * features[at + i];
      sums[cell++] += weighted * target;
      for (let j = at; j <= at + i; j++) sums[cell++] += weighted * features[j];
    }
  }

  end(): void {
    const { state } = this;
    if (state.newRows === 0) return;
    if (state.newRows >= NEW_SHARE * state.rows * state.kept) this.solve();
    state.kept *= 1 - FORGETTING;
  }

  private solve(): void {
    const { state, prior } = this;
    const { sums, coefficients, priorVariances, kept } = state;
    const size = prior.length;
    const matrix = matrices.take(size * size);
    const diagonal = diagonals.take(size);
    for (let cell = 0; cell < sums.length; cell++) sums[cell] *= kept;
    for (let i = 0, cell = 0; i < size; i++) {
      coefficients[i] = sums[cell++];
      for (let j = 0; j <= i; j++) matrix[i * size + j] = sums[cell++];
      matrix[i * size + i] += 1 / priorVariances[i];
      diagonal[i] = matrix[i * size + i];
    }
    solveSymmetric(matrix, coefficients);
    // One step of EM for the Student prior.
    for (let i = 0; i < size; i++) {
      priorVariances[i] = (FREEDOM * prior[i] + coefficients[i] * coefficients[i] + 1 / diagonal[i]) / (FREEDOM + 1);
    }
    state.rows = (state.rows + state.newRows) * kept;
    state.newRows = 0;
    state.kept = 1;
  }
}

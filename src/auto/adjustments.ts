import { Scratch } from "../base/vectors.ts";
import type { RoundView } from "../learners/learner.ts";
import { BatchSums, ExpertTable } from "./expert-table.ts";
import { within } from "./limits.ts";

/** The prior variance of a coefficient. */
const PRIOR_VARIANCE = 0.25;
/** How far one batch's best coefficients stray from the lasting ones, as a variance. It caps what a batch can teach. */
const BATCH_VARIANCE = 0.5;
const FORGETTING = 0.002;

/** Per expert: its coefficient, and the precision that the data have added to the prior's. */
const COEFFICIENT = 0;
const PRECISION = 1;
/** The same places in a batch's sums. */
const GRADIENT = 0;
const CURVATURE = 1;
const FIELDS = 2;

/** The start of a row's memo. An expert's feature is the factor times its distance from the centre, up to the limit. */
const CENTRE = 0;
const LIMIT = 1;
const FACTOR = 2;
export const DEVIATION_MEMO = 3;

const sums = new BatchSums();
const features = new Scratch();

/**
 * Skill ignores how errors cancel. This adjusts the weights for that, by a ridge regression of the centre's error on
 * each expert's distance from the centre. It keeps only the diagonal of the precision, and takes one step per batch, along
 * the gradient over that diagonal. So it is linear in the number of experts.
 */
export class Adjustments {
  private readonly table = new ExpertTable(FIELDS);

  /** Fills in the memo that starts at `memo[at]`, for a row with this many experts awake. */
  static describe(memo: Float64Array, at: number, centre: number, limit: number, awake: number): void {
    memo[at + CENTRE] = centre;
    memo[at + LIMIT] = limit;
    memo[at + FACTOR] = 1 / Math.sqrt(Math.max(1, awake));
  }

  get state(): Float64Array {
    return this.table.state;
  }

  enrol(ids: Int32Array): void {
    this.table.enrol(ids);
  }

  /** What to add to the centre. What was learned of an expert holds only as far as it is healthy. */
  fit({ experts, ids, forecasts, awake, memo, memoSize }: RoundView, row: number, health: Float64Array): number {
    const { values } = this.table;
    const centre = memo[row * memoSize + CENTRE];
    const limit = memo[row * memoSize + LIMIT];
    let total = 0;
    for (let i = 0, at = row * experts; i < experts; i++, at++) {
      total += values[FIELDS * ids[i] + COEFFICIENT] * health[i] * awake[at] * within(forecasts[at] - centre, limit);
    }
    return memo[row * memoSize + FACTOR] * total;
  }

  /** Changes weights that sum to 1 and give the centre into weights that sum to 1 and give the centre plus the fit. */
  adjust(round: RoundView, row: number, health: Float64Array, weights: Float64Array): void {
    let total = 0;
    for (let i = 0; i < round.experts; i++) total += health[i] * this.weightOf(round, row, i);
    for (let i = 0; i < round.experts; i++) weights[i] += health[i] * this.weightOf(round, row, i) - total * weights[i];
  }

  /** A batch is `begin`, then `add` for each row, and then `end`. */
  begin(): void {
    sums.begin(this.table);
  }

  /** `target` is the error that an adjustment should have mended, and `precision` is 1 over its variance. */
  add(round: RoundView, row: number, target: number, precision: number): void {
    const { experts, ids, forecasts, awake, memo, memoSize } = round;
    const { values, places } = sums;
    const centre = memo[row * memoSize + CENTRE];
    const limit = memo[row * memoSize + LIMIT];
    const factor = memo[row * memoSize + FACTOR];
    const table = this.table.values;
    const feature = features.take(experts);
    let residual = target;
    for (let i = 0, at = row * experts; i < experts; i++, at++) {
      feature[i] = factor * awake[at] * within(forecasts[at] - centre, limit);
      residual -= table[FIELDS * ids[i] + COEFFICIENT] * feature[i];
    }
    let touched = sums.count;
    for (let i = 0; i < experts; i++) {
      const weighted = precision * feature[i];
      const curvature = weighted * feature[i];
      if (curvature === 0) continue;
      const place = FIELDS * ids[i];
      if (values[place + CURVATURE] === 0) places[touched++] = place;
      values[place + CURVATURE] += curvature;
      values[place + GRADIENT] += weighted * residual;
    }
    sums.count = touched;
  }

  end(): void {
    const table = this.table.values;
    const { values, places, count } = sums;
    let information = 0;
    let trace = 0;
    for (let j = 0; j < count; j++) {
      const curvature = values[places[j] + CURVATURE];
      information += curvature;
      trace += curvature / (table[places[j] + PRECISION] + 1 / PRIOR_VARIANCE);
    }
    const discount = count / (count + BATCH_VARIANCE * information);
    // The trace bounds the batch's curvature in any direction, so the step never overshoots. For one row it is exact.
    const step = discount / (1 + discount * trace);
    for (let j = 0; j < count; j++) {
      const at = places[j];
      const before = table[at + PRECISION];
      table[at + COEFFICIENT] += (step * values[at + GRADIENT]) / (before + 1 / PRIOR_VARIANCE);
      table[at + PRECISION] = (1 - FORGETTING) * before + discount * values[at + CURVATURE];
      values[at + GRADIENT] = 0;
      values[at + CURVATURE] = 0;
    }
  }

  /** The weight that the fit puts on a healthy expert's whole distance from the centre. */
  private weightOf({ experts, ids, forecasts, awake, memo, memoSize }: RoundView, row: number, i: number): number {
    const distance = Math.abs(forecasts[row * experts + i] - memo[row * memoSize + CENTRE]);
    const limit = memo[row * memoSize + LIMIT];
    const weight =
      memo[row * memoSize + FACTOR] * awake[row * experts + i] * this.table.values[FIELDS * ids[i] + COEFFICIENT];
    return distance > limit ? (weight * limit) / distance : weight;
  }
}

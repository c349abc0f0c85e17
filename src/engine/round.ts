import { median } from "../base/select.ts";
import { EMPTY, Scratch, withRoom } from "../base/vectors.ts";
import type { Learner, RoundView } from "../learners/learner.ts";
import { awakeValues } from "../learners/plain.ts";
import type { Target } from "../losses/loss.ts";
import type { Bet, Step } from "../net/step.ts";
import type { Series } from "./series.ts";

const NO_IDS = new Int32Array(0);
const scratch = new Scratch();
const target = { width: 1, levels: EMPTY, outcome: new Float64Array(1) };

/** All that one series forecast at one moment, from its issue until every row is scored or given up. It is then reused. */
export class Round implements RoundView, Step {
  series = 0;
  number = 0;
  firstRow = 0;
  /** Its cutoff, or else the first time that it could not know. */
  moment = 0;
  length = 0;
  experts = 0;
  ids: Int32Array = NO_IDS;
  width = 0;
  memoSize = 0;
  previous: Round | undefined = undefined;
  /** While it is being issued: whether no later round of its series is in sight. */
  isLast = false;

  forecasts = EMPTY;
  awake = EMPTY;
  mean = EMPTY;
  baseline = EMPTY;
  proposal = EMPTY;
  issued = EMPTY;
  memo = EMPTY;
  time = EMPTY;
  horizon = EMPTY;
  /** By row: the earliest cutoff that may use its outcome. */
  known = EMPTY;
  /** By row: NaN until the outcome arrives. An early one waits here until it is due. */
  actual = EMPTY;
  pending = EMPTY;
  /** By row, while it is being issued: its place in the list that it came from. */
  source = EMPTY;
  /** By row, for quantiles. */
  levels: Float64Array[] | undefined = undefined;
  /** By row, for those issued without an outcome: the time as the input spelled it. */
  labels: (string | undefined)[] | undefined = undefined;
  /** For gains, which are its outcome. */
  gains: Float64Array | undefined = undefined;
  fixed: Uint8Array | undefined = undefined;

  /** How many rows are pending, and the baseline's loss on those that were scored. */
  open = 0;
  baselineLoss = 0;
  trust = 0;
  size = 0;
  extra = 0;
  bet: Bet | undefined = undefined;

  /** How many rounds its series had had when its last outcome fell due; Infinity before that. */
  dueAt = Infinity;
  /** The links of `PendingRounds`. */
  isWaiting = false;
  nextWaiting: Round | undefined = undefined;
  nextOverdue: Round | undefined = undefined;

  private median = EMPTY;
  private hasMedians = false;

  constructor(public owner: Series) {}

  /** Makes it a new round of a series' present experts, with room for its rows. `depth` is 0 where experts forecast nothing. */
  reset(owner: Series, length: number, experts: number, width: number, depth: number): void {
    const isSameSize = length === this.length && experts === this.experts && width === this.width;
    this.owner = owner;
    this.series = owner.number;
    this.ids = owner.ids;
    this.length = length;
    this.open = length;
    this.experts = experts;
    this.width = width;
    this.baselineLoss = 0;
    this.dueAt = Infinity;
    this.hasMedians = false;
    this.bet = undefined;
    this.labels = undefined;
    if (!isSameSize) this.allocate(depth);
  }

  /** Gives each row a memo of zeros. */
  clearMemo({ memoWidth, memoDepth = 0 }: Learner): void {
    const size = memoWidth + memoDepth * this.width;
    const cells = this.length * size;
    this.memoSize = size;
    if (this.memo.length < cells) this.memo = withRoom(this.memo, cells);
    const { memo } = this;
    for (let at = 0; at < cells; at++) memo[at] = 0;
  }

  takeMean(row: number): void {
    const { experts, width, forecasts, awake, mean } = this;
    for (let k = 0; k < width; k++) {
      let total = 0;
      let present = 0;
      for (let cell = row * experts, end = cell + experts; cell < end; cell++) {
        total += forecasts[cell * width + k];
        if (awake[cell] > 0) present++;
      }
      mean[row * width + k] = total / present;
    }
  }

  medians(): Float64Array {
    if (this.hasMedians) return this.median;
    const { length, width } = this;
    const values = scratch.take(this.experts);
    if (this.median.length < length * width) this.median = withRoom(this.median, length * width);
    for (let row = 0; row < length; row++) {
      for (let k = 0; k < width; k++) this.median[row * width + k] = median(values, awakeValues(this, row, k, values));
    }
    this.hasMedians = true;
    return this.median;
  }

  target(row: number): Target {
    if (this.gains !== undefined) return { width: this.width, levels: EMPTY, outcome: this.gains };
    const levels = this.levels === undefined ? EMPTY : this.levels[row];
    if (target.levels !== levels) target.levels = levels;
    target.width = this.levels === undefined ? this.width : levels.length;
    target.outcome[0] = this.actual[row];
    return target;
  }

  private allocate(depth: number): void {
    const { length, experts, width } = this;
    this.forecasts = withRoom(this.forecasts, length * experts * depth);
    this.awake = withRoom(this.awake, length * experts);
    for (const vector of ["mean", "baseline", "proposal", "issued"] as const) {
      this[vector] = withRoom(this[vector], length * width);
    }
    for (const vector of ["time", "horizon", "known", "actual", "pending", "source"] as const) {
      this[vector] = withRoom(this[vector], length);
    }
  }
}

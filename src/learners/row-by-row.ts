import type { StateTree } from "../base/state.ts";
import { copy, EMPTY, Scratch, withRoom } from "../base/vectors.ts";
import type { Forecaster, Row } from "../forecasters/forecaster.ts";
import type { Loss } from "../losses/loss.ts";
import type { Batch, Learner, RoundView, TrackRecord } from "./learner.ts";

/** One row of a round, copied out in the order of the pool's experts. */
class RowCopy implements Row {
  id = 0;
  experts = 0;
  present = 0;
  width = 0;
  horizon = 0;
  unit = 1;
  levels = EMPTY;
  forecasts = EMPTY;
  awake = EMPTY;
  mean = EMPTY;
  baseline = EMPTY;
  proposal = EMPTY;
  memo = EMPTY;
  readonly outcome = new Float64Array(1);

  load(round: RoundView, row: number, experts: number): this {
    const { width, levels } = round.target(row);
    const { ids, experts: own, width: stride, memoSize, forecasts: said, awake: active } = round;
    if (experts !== this.experts || width !== this.width || memoSize > this.memo.length)
      this.fit(experts, width, memoSize);
    const { forecasts, awake } = this;
    if (own < experts) {
      awake.fill(0, 0, experts);
      forecasts.fill(0, 0, experts * width);
    }
    let present = 0;
    for (let i = 0, cell = row * own; i < own; i++, cell++) {
      const id = ids[i];
      awake[id] = active[cell];
      if (active[cell] > 0) present++;
      forecasts[id * width] = said[cell * stride];
      for (let k = 1; k < width; k++) forecasts[id * width + k] = said[cell * stride + k];
    }
    for (let k = 0, at = row * stride; k < width; k++, at++) {
      this.mean[k] = round.mean[at];
      this.baseline[k] = round.baseline[at];
      this.proposal[k] = round.proposal[at];
    }
    copy(round.memo, row * memoSize, this.memo, 0, memoSize);
    this.id = round.firstRow + row;
    this.present = present;
    this.levels = levels;
    this.horizon = round.horizon[row];
    return this;
  }

  private fit(experts: number, width: number, memoSize: number): void {
    this.experts = experts;
    this.width = width;
    this.forecasts = withRoom(this.forecasts, experts * width);
    this.awake = withRoom(this.awake, experts);
    this.memo = withRoom(this.memo, memoSize);
    for (const vector of ["mean", "baseline", "proposal"] as const) this[vector] = withRoom(this[vector], width);
  }
}

const current = new RowCopy();
const scratch = new Scratch();

/** Runs a forecaster, which takes one row at a time, as the learner of a pool. */
export class RowByRow implements Learner {
  readonly memoWidth: number;
  readonly memoDepth: number | undefined;
  /** How many experts the pool has, and how many the forecaster has been told of. */
  private experts = 0;
  private told = 0;
  private readonly ids: Int32Array[] = [];
  /** By series, when pooled: its scored rows and the baseline's loss on them, which give its unit. */
  private readonly units: { rows: number; baselineLoss: number }[] = [];

  constructor(
    private readonly forecaster: Forecaster,
    private readonly priorOf: () => Float64Array,
    private readonly loss: Loss,
    private readonly pooled: boolean,
  ) {
    this.memoWidth = forecaster.memoWidth;
    this.memoDepth = forecaster.memoDepth;
  }

  get state(): StateTree {
    return this.resized().state;
  }

  enrol(series: number, ids: Int32Array): void {
    this.ids[series] = ids;
    for (const id of ids) this.experts = Math.max(this.experts, id + 1);
    if (this.pooled) this.units[series] ??= { rows: 0, baselineLoss: 0 };
  }

  seriesState(series: number): StateTree {
    return this.units[series] ?? {};
  }

  learn({ length, rounds, rows }: Batch): void {
    const forecaster = this.resized();
    for (let j = 0; j < length; j++) {
      const round = rounds[j];
      const row = current.load(round, rows[j], this.experts);
      row.outcome[0] = round.actual[rows[j]];
      row.unit = 1;
      if (this.pooled) {
        const unit = this.units[round.series];
        unit.baselineLoss += this.loss.value(row.baseline, 0, row);
        row.unit = unit.baselineLoss / ++unit.rows;
      }
      forecaster.learn(row);
    }
  }

  propose({ length, rounds, rows }: Batch): void {
    const forecaster = this.resized();
    for (let j = 0; j < length; j++) {
      const round = rounds[j];
      const row = current.load(round, rows[j], this.experts);
      forecaster.propose(row, row.proposal);
      copy(row.proposal, 0, round.proposal, rows[j] * round.width, row.width);
      copy(row.memo, 0, round.memo, rows[j] * round.memoSize, round.memoSize);
    }
  }

  explain(round: RoundView, row: number, weights: Float64Array): number {
    const byPool = scratch.take(this.experts);
    const offset = this.resized().explain(current.load(round, row, this.experts), byPool);
    for (let i = 0; i < round.experts; i++) weights[i] = byPool[round.ids[i]];
    return offset;
  }

  adopt(records: ReadonlyMap<number, TrackRecord>): void {
    const rows = new Float64Array(this.experts);
    const losses = new Float64Array(this.experts);
    let unit = 1;
    for (const [series, { scored, meanLoss, relativeLoss, rows: taken }] of records) {
      if (this.pooled) this.units[series] = { rows: scored, baselineLoss: scored * meanLoss };
      else unit = meanLoss;
      this.ids[series].forEach((id, i) => {
        rows[id] += taken[i];
        losses[id] += taken[i] * relativeLoss[i];
      });
    }
    this.resized().adopt?.(
      rows,
      losses.map((total, id) => total / rows[id] || 0),
      unit,
    );
  }

  /** Resizing waits until it is needed, since in a pool experts join series by series. */
  private resized(): Forecaster {
    if (this.told < this.experts) {
      this.told = this.experts;
      this.forecaster.resize(this.priorOf());
    }
    return this.forecaster;
  }
}

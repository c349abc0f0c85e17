import { EMPTY } from "../../base/vectors.ts";
import { replayAll } from "../../engine/backtest.ts";
import { type Chunk, type Issued, widthOf } from "../../engine/chunk.ts";
import { groupBySeries, type SortedRows, sortInTime } from "../../engine/schedule/order.ts";
import type { Plan, Settings } from "../../engine/settings.ts";
import { typicalRatio } from "../../engine/standing.ts";
import { type BySeries, meanOf } from "./errors.ts";

export type Schedule = Partial<Pick<Settings, "block" | "delay">>;

/** The rows of a sample by series, in time order. */
export class OrderedRows {
  private readonly sorted: SortedRows;

  constructor(readonly chunks: readonly Chunk[]) {
    this.sorted = sortInTime(chunks, groupBySeries(chunks));
  }

  map(value: (chunk: Chunk, row: number, index: number) => number): BySeries {
    const { chunk, row, series } = this.sorted;
    return series.map(({ from, to }) =>
      new Float64Array(to - from).map((_, i) => value(this.chunks[chunk[from + i]], row[from + i], chunk[from + i])),
    );
  }
}

/** A backtest of a sample, on another schedule than the plan's if one is given. */
export class SampleReplay {
  private readonly issued: readonly Issued[];
  private readonly losses: BySeries;
  private readonly baselineLosses: BySeries;

  constructor(
    private readonly rows: OrderedRows,
    private readonly plan: Plan,
    schedule: Schedule = {},
  ) {
    const settings = { ...plan.settings, ...schedule };
    const context = { ...plan.context, options: settings };
    this.issued = replayAll({ ...plan, settings, context }, rows.chunks, {}).issued;
    this.losses = this.lossesOf(this.issued.map(({ combined }) => combined));
    this.baselineLosses = this.lossesOf(this.issued.map(({ baseline }) => baseline));
  }

  /** The share of the baseline's loss that is saved from this row of each series on, with series counting alike. */
  gain(from = 0): number {
    return this.gainOf(this.losses, from);
  }

  /** The outcome less the baseline's point or middle quantile. Categories have no sign, so the loss stands in. */
  baselineErrors(): BySeries {
    if (this.plan.context.shape === "category") return this.baselineLosses;
    return this.rows.map((chunk, row, index) => {
      const width = widthOf(chunk);
      return chunk.actual[row] - this.issued[index].baseline[row * width + (width >> 1)];
    });
  }

  /** The errors of the expert whose points are best over the whole sample, and its gain. */
  bestExpert(): { errors: BySeries; gain: number } | undefined {
    const { chunks } = this.rows;
    if (this.plan.context.shape !== "point") return undefined;
    let best: { errors: BySeries; gain: number } | undefined;
    const columns = chunks.map(({ experts }) => new Map(experts.map((name, column) => [name, column])));
    for (const name of new Set(chunks.flatMap(({ experts }) => experts))) {
      // The baseline stands in where the expert is absent.
      const points = chunks.map(({ experts, forecasts }, index) => {
        const column = columns[index].get(name) ?? Number.NaN;
        return this.issued[index].baseline.map((baseline, row) => {
          const own = forecasts[row * experts.length + column];
          return Number.isFinite(own) ? own : baseline;
        });
      });
      const gain = this.gainOf(this.lossesOf(points), 0);
      if (gain <= (best?.gain ?? 0)) continue;
      best = { gain, errors: this.rows.map(({ actual }, row, index) => actual[row] - points[index][row]) };
    }
    return best;
  }

  private gainOf(losses: BySeries, from: number): number {
    const pairs = losses.map((own, s): [number, number] => [
      meanOf([own.subarray(from)]) || 0,
      meanOf([this.baselineLosses[s].subarray(from)]) || 0,
    ]);
    return 1 - (typicalRatio(pairs) ?? 1);
  }

  private lossesOf(byChunk: readonly Float64Array[]): BySeries {
    const target = { width: 1, levels: EMPTY, outcome: new Float64Array(1) };
    return this.rows.map((chunk, row, index) => {
      const forecasts = byChunk[index];
      target.width = widthOf(chunk);
      target.levels = chunk.levels ?? EMPTY;
      target.outcome[0] = chunk.actual[row];
      const at = row * target.width;
      return Number.isNaN(chunk.actual[row] + forecasts[at])
        ? Number.NaN
        : this.plan.context.loss.value(forecasts, at, target);
    });
  }
}

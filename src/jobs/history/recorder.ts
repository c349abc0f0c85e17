import { Scratch } from "../../base/vectors.ts";
import type { RowList } from "../../engine/chunk.ts";
import { explain } from "../../engine/issuer.ts";
import type { Round } from "../../engine/round.ts";
import type { Watcher } from "../../engine/schedule/scheduler.ts";
import type { Series } from "../../engine/series.ts";
import type { Plan } from "../../engine/settings.ts";
import { CalibrationTally } from "./calibration.ts";
import { type ForecastHistory, ForecastTrace } from "./forecasts.ts";
import { type LeadHistory, LeadTrace } from "./lead.ts";
import { Allowance } from "./trace.ts";
import { type WeightHistory, WeightTrace } from "./weights.ts";

/** What happened in one series, thinned for drawing. Times are the input's, or else rounds counted from 1. */
export interface SeriesHistory {
  readonly lead: LeadHistory;
  /** Left out for gains, where nothing is forecast. */
  readonly forecasts?: ForecastHistory;
  readonly weights: WeightHistory;
}

/** How much of a series to keep. */
export interface Resolution {
  /** Points of a line. */
  readonly points: number;
  /** Stretches that weights are averaged over. */
  readonly stretches: number;
  /** Experts whose weights are kept apart. */
  readonly experts: number;
}

interface Traces {
  readonly series: Series;
  /** What is added to the engine's times. */
  shift: number;
  readonly lead: LeadTrace;
  readonly forecasts: ForecastTrace | undefined;
  readonly weights: WeightTrace;
}

/** Even the thinnest history takes a few kilobytes, so later series than these get none. */
const MOST_SERIES = 100_000;

const scratch = new Scratch();

/** Keeps what a report draws, in memory that is bounded however many rounds and series there are. */
export class HistoryRecorder implements Watcher {
  /** Over all series, where a forecast is one number. */
  readonly calibration: CalibrationTally | undefined;
  private readonly traces = new Map<string, Traces>();

  constructor(
    private readonly plan: Plan,
    private readonly allowance = new Allowance(),
  ) {
    const { shape } = plan.context;
    this.calibration = shape === "point" || shape === "event" ? new CalibrationTally() : undefined;
  }

  issued(round: Round, { chunks, chunk }: RowList): void {
    const traces = this.tracesOf(round.owner);
    if (!traces?.forecasts) return;
    const { forecasts, weights } = traces;
    const { time: times, cutoff } = chunks[chunk[round.source[0]]];
    const played = scratch.take(round.experts);
    // Rows without times are shown counted from 1.
    traces.shift = times ? 0 : 1;
    for (let row = 0; row < round.length; row++) {
      const time = round.time[row] + traces.shift;
      forecasts.add(time, round, row);
      const offset = explain(round, row, played);
      weights.add(cutoff ? round.moment : round.moment + traces.shift, round, row, played, offset);
    }
  }

  scored(round: Round, row: number): void {
    this.calibration?.add(round, row);
    const traces = this.tracesOf(round.owner);
    if (!traces) return;
    // What is issued on gains is the weights themselves.
    if (!traces.forecasts) traces.weights.add(round.time[row] + traces.shift, round, row, round.issued, 0);
  }

  closed(series: Series): void {
    const traces = this.tracesOf(series);
    traces?.lead.add(series.latestScoredTime + traces.shift, series.totals);
  }

  /** Thins the series for good. It has no history if it was not recorded in this run. */
  historyOf(series: string, { points, stretches, experts }: Resolution): SeriesHistory | undefined {
    const traces = this.traces.get(series);
    if (!traces) return undefined;
    return {
      lead: traces.lead.history(points),
      forecasts: traces.forecasts?.history(points),
      weights: traces.weights.history(traces.series.roster.names, stretches, experts),
    };
  }

  /** Each expert's mean weight over the rounds of the recorded series in which it was present. */
  meanWeights(): Map<string, number> {
    const totals = new Map<string, [number, number]>();
    for (const { series, weights } of this.traces.values()) {
      series.roster.names.forEach((name, expert) => {
        const [weight, rounds] = weights.totalsOf(expert);
        const [earlierWeight, earlierRounds] = totals.get(name) ?? [0, 0];
        if (rounds > 0) totals.set(name, [earlierWeight + weight, earlierRounds + rounds]);
      });
    }
    return new Map([...totals].map(([name, [weight, rounds]]) => [name, weight / rounds]));
  }

  private tracesOf(series: Series): Traces | undefined {
    const { allowance } = this;
    allowance.enforce();
    let traces = this.traces.get(series.name);
    if (!traces && this.traces.size < MOST_SERIES) {
      const { shape } = this.plan.context;
      traces = {
        series,
        shift: 0,
        lead: new LeadTrace(allowance),
        forecasts: shape === "gains" ? undefined : new ForecastTrace(allowance, shape),
        weights: new WeightTrace(allowance),
      };
      this.traces.set(series.name, traces);
    }
    return traces;
  }
}

/** A recorder for each part of a job's input. A job that starts again replaces them. */
export class Recording {
  readonly parts: HistoryRecorder[] = [];

  /** The job's `watch` hook. */
  readonly watch = (plan: Plan, part = 0): Watcher => {
    this.parts[part] = new HistoryRecorder(plan);
    return this.parts[part];
  };
}

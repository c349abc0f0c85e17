import { Scratch } from "../../base/vectors.ts";
import type { Chunk } from "../../engine/chunk.ts";
import type { Engine, Watcher } from "../../engine/engine.ts";
import type { Round, Ticket } from "../../engine/round.ts";
import type { Track } from "../../engine/track.ts";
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
  readonly track: Track;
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
    private readonly engine: Engine,
    private readonly allowance = new Allowance(),
  ) {
    const { shape } = engine.plan.context;
    this.calibration = shape === "point" || shape === "event" ? new CalibrationTally() : undefined;
  }

  issued(track: Track, round: Round, chunk: Chunk, row: number): void {
    const traces = this.tracesOf(track);
    if (!traces) return;
    const { forecasts, weights } = traces;
    const time = chunk.time?.[row] ?? round.id + 1;
    const cutoff = chunk.cutoff?.[row] ?? Number.NaN;
    forecasts?.add(time, cutoff, chunk.actual[row], round);
    const played = scratch.take(round.experts);
    const offset = this.engine.explain(track, round, played);
    weights.add(Number.isNaN(cutoff) ? time : cutoff, round, played, offset);
  }

  scored(track: Track, round: Round, ticket: Ticket): void {
    this.calibration?.add(round);
    const traces = this.tracesOf(track);
    if (!traces) return;
    const { lead, forecasts, weights } = traces;
    const time = Number.isNaN(ticket.time) ? round.id + 1 : ticket.time;
    lead.add(time, track.score);
    // What is issued on gains is the weights themselves.
    if (!forecasts) weights.add(time, round, round.issued, 0);
  }

  /** Thins the series for good. It has no history if it was not recorded in this run. */
  historyOf(series: string, { points, stretches, experts }: Resolution): SeriesHistory | undefined {
    const traces = this.traces.get(series);
    if (!traces) return undefined;
    return {
      lead: traces.lead.history(points),
      forecasts: traces.forecasts?.history(points),
      weights: traces.weights.history(traces.track.roster.names, stretches, experts),
    };
  }

  /** Each expert's mean weight over the rounds of the recorded series in which it was present. */
  meanWeights(): Map<string, number> {
    const totals = new Map<string, [number, number]>();
    for (const { track, weights } of this.traces.values()) {
      track.roster.names.forEach((name, expert) => {
        const [weight, rounds] = weights.totalsOf(expert);
        const [earlierWeight, earlierRounds] = totals.get(name) ?? [0, 0];
        if (rounds > 0) totals.set(name, [earlierWeight + weight, earlierRounds + rounds]);
      });
    }
    return new Map([...totals].map(([name, [weight, rounds]]) => [name, weight / rounds]));
  }

  private tracesOf(track: Track): Traces | undefined {
    const { allowance } = this;
    allowance.enforce();
    let traces = this.traces.get(track.name);
    if (!traces && this.traces.size < MOST_SERIES) {
      const { shape } = this.engine.plan.context;
      traces = {
        track,
        lead: new LeadTrace(allowance),
        forecasts: shape === "gains" ? undefined : new ForecastTrace(allowance, shape),
        weights: new WeightTrace(allowance),
      };
      this.traces.set(track.name, traces);
    }
    return traces;
  }
}

/** A recorder for each part of a job's input. A job that starts again replaces them. */
export class Recording {
  readonly parts: HistoryRecorder[] = [];

  /** The job's `watch` hook. */
  readonly watch = (engine: Engine, part = 0): Watcher => {
    this.parts[part] = new HistoryRecorder(engine);
    return this.parts[part];
  };
}

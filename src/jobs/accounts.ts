import { Scratch } from "../base/vectors.ts";
import type { Engine } from "../engine/engine.ts";
import type { Replay } from "../engine/replay.ts";
import type { Ticket } from "../engine/round.ts";
import { CARD_WIDTH } from "../engine/scorecard.ts";
import type { Plan } from "../engine/settings.ts";
import { standingOf, typicalRatio } from "../engine/standing.ts";
import type { Track } from "../engine/track.ts";
import type { ExpertSummary, PartSummary, PendingForecast, SeriesSummary } from "./summary.ts";

/** One series' final account, as plain data that can cross between threads. */
export interface Account {
  readonly summary: SeriesSummary;
  readonly empty: number;
  readonly repeatedTimes: number;
  readonly experts: readonly string[];
  readonly scorecard: readonly number[];
}

type Latest = Pick<SeriesSummary, "weights" | "offset" | "trust">;

const scratch = new Scratch();

/**
 * Scores the outcomes that were still waiting, and gives each series' account. No row may follow.
 * The engine then lets the series go, so that the accounts of very many can take their memory.
 */
export function* closeAccounts(replay: Replay): Generator<[Account, Track]> {
  const { engine } = replay;
  // Weights are read while the learner still stands as it did at the latest forecast, which in a pool is for all at once.
  const pooled =
    engine.pool && new Map([...engine.tracks.values()].map((track) => [track, latestWeights(replay, track)]));
  for (const track of engine.tracks.values()) {
    const latest = pooled?.get(track) ?? latestWeights(replay, track);
    replay.finishSeries(track);
    const account = {
      summary: { name: track.name, ...standingOf(engine, track), ...latest, next: nextForecasts(engine, track) },
      empty: track.counts.empty,
      repeatedTimes: track.timeline.state.repeats,
      experts: track.roster.names,
      scorecard: Array.from(track.scorecard?.totals ?? []),
    };
    yield [account, track];
    engine.tracks.delete(track.name);
  }
}

function latestWeights({ engine, state }: Replay, track: Track): Latest {
  const ticket = track.timeline.waiting.last;
  const outdated = engine.pool !== undefined && track.timeline.origin < state.origin;
  if (!ticket || outdated) return { weights: {}, offset: 0, trust: null };
  const round = engine.reopen(track, ticket);
  const weights = scratch.take(round.experts);
  const offset = engine.explain(track, round, weights);
  const played = track.roster.names.map((name, i) => [name, weights[i]] as const).filter((_, i) => round.awake[i] > 0);
  return { weights: Object.fromEntries(played), offset, trust: round.trust };
}

function nextForecasts(engine: Engine, track: Track): PendingForecast[] {
  const { cutoff } = track.timeline.state;
  const isNext = (ticket: Ticket): boolean => ticket.id > track.counts.latestScored && !(ticket.cutoff < cutoff);
  return track.timeline
    .pending()
    .filter(isNext)
    .map((ticket) => describePending(engine, track, ticket));
}

export function describePending(engine: Engine, track: Track, ticket: Ticket): PendingForecast {
  const { issued, baseline, width, levels } = engine.reopen(track, ticket);
  const time = ticket.label ?? null;
  const { shape } = engine.plan.context;
  if (shape === "point" || shape === "event") return { time, combined: issued[0], baseline: baseline[0] };
  const vectors = { time, combined: [...issued.subarray(0, width)], baseline: [...baseline.subarray(0, width)] };
  return shape === "quantile" ? { ...vectors, levels: [...levels] } : vectors;
}

function ratio(top: number, bottom: number): number | null {
  return bottom > 0 ? top / bottom : null;
}

/** Adds the accounts up. Experts keep the order of `inputOrder`. */
export function summarisePart(
  part: string,
  plan: Plan,
  accounts: readonly Account[],
  inputOrder: readonly string[],
): PartSummary {
  const series = accounts.map(({ summary }) => summary);
  const total = (key: "scored" | "pending" | "givenUp" | "loss" | "baselineLoss" | "lead"): number =>
    series.reduce((sum, one) => sum + one[key], 0);
  const scored = total("scored");
  return {
    part,
    shape: plan.context.shape,
    settings: plan.settings,
    rounds: {
      scored,
      pending: total("pending"),
      givenUp: total("givenUp"),
      empty: accounts.reduce((sum, { empty }) => sum + empty, 0),
      repeatedTimes: accounts.reduce((sum, { repeatedTimes }) => sum + repeatedTimes, 0),
    },
    loss: ratio(total("loss"), scored),
    baselineLoss: ratio(total("baselineLoss"), scored),
    relativeLoss: ratio(total("loss"), total("baselineLoss")),
    typicalRelativeLoss: typicalRatio(series.map(({ loss, baselineLoss }) => loss / baselineLoss)),
    lead: total("lead"),
    worstTrail: series.reduce((worst, { worstTrail }) => Math.max(worst, worstTrail), 0),
    experts: summariseExperts(accounts, inputOrder),
    series,
  };
}

function summariseExperts(accounts: readonly Account[], inputOrder: readonly string[]): ExpertSummary[] {
  const totals = new Map<string, number[] | undefined>(inputOrder.map((name) => [name, undefined]));
  for (const { experts, scorecard } of accounts) {
    experts.forEach((name, i) => {
      const sums = totals.get(name) ?? [0, 0, 0];
      for (let k = 0; k < CARD_WIDTH; k++) sums[k] += scorecard[i * CARD_WIDTH + k];
      totals.set(name, sums);
    });
  }
  return [...totals].flatMap(([name, sums]) =>
    sums ? [{ name, rounds: sums[0], loss: ratio(sums[1], sums[0]), relativeLoss: ratio(sums[1], sums[2]) }] : [],
  );
}

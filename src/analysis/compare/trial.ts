import { SafehedgeError } from "../../base/errors.ts";
import type { Chunk, Shape } from "../../engine/chunk.ts";
import { Engine } from "../../engine/engine.ts";
import type { Options } from "../../engine/options.ts";
import { countRows, inTimeOrder } from "../../engine/order.ts";
import { createIssued, Replay } from "../../engine/replay.ts";
import type { Round, Ticket } from "../../engine/round.ts";
import { type Plan, planFor } from "../../engine/settings.ts";
import type { Track } from "../../engine/track.ts";
import { Score } from "../../net/score.ts";
import { type Choice, type OracleName, solveOracle } from "../oracles/oracles.ts";
import { Past } from "../oracles/past.ts";
import { type Performance, Tally, type Test } from "./tally.ts";

const ROUNDING = 1e-9;

/** All the rows of an input, in any order. */
export interface History {
  readonly shape: Shape;
  readonly chunks: readonly Chunk[];
  /** Experts who exist from the start of the only series. Otherwise each exists from its first forecast. */
  readonly declared?: readonly string[];
}

/** One method, named in the options, or one oracle. Like the history and the result, it can be sent to a thread. */
export interface Trial {
  readonly options: Options;
  readonly oracle?: { readonly name: OracleName; readonly switches: number };
}

export interface Scores extends Performance {
  /** Null for oracles, for the baseline itself, and for too short a history. */
  readonly test: Test | null;
  /** For an oracle: what it chose in each series. */
  readonly choices?: readonly (Choice & { readonly series: string })[];
}

/** The scores, or why the method or oracle does not suit these data or settings. */
export type TrialResult = Scores | { readonly unsuited: string };

/** Runs one method or oracle over a history, which it does not change. */
export function runTrial(history: History, trial: Trial): TrialResult {
  try {
    return scoreTrial(history, trial);
  } catch (error) {
    if (error instanceof SafehedgeError && error.code !== "input") return { unsuited: error.message };
    throw error;
  }
}

/** Like `runTrial`, but what does not suit is refused. */
export function scoreTrial(history: History, { options, oracle }: Trial): Scores {
  const plan = planFor(history.shape, options);
  return oracle ? scoreOracle(history, plan, oracle) : scoreMethod(history, plan);
}

function scoreMethod(history: History, plan: Plan): Scores {
  const { loss } = plan.context;
  const tally = new Tally();
  let overlap = 0;
  const tracks = replayHistory(history, plan, (track, round, origin, ticket) => {
    const baseline = loss.value(round.baseline, 0, round);
    const lead = baseline - loss.value(round.issued, 0, round);
    // A method that plays the baseline in its own arithmetic must not seem to differ from it.
    tally.add(origin, Math.abs(lead) > ROUNDING * baseline ? lead : 0);
    // An outcome that is given late says nothing about how far ahead forecasts look.
    if (ticket.due < 0) overlap = Math.max(overlap, track.timeline.state.released - 1 - ticket.block);
  });
  const scores = tracks.map(({ score }) => score);
  return { ...tally.performance(scores), test: tally.test(scores, overlap) };
}

/** The engine runs first, so that an oracle is scored on exactly the rounds that methods are. */
function scoreOracle(history: History, plan: Plan, { name, switches }: Required<Trial>["oracle"]): Scores {
  const records = new Map<Track, { past: Past; origins: number[] }>();
  replayHistory(history, plan, (track, round, origin) => {
    const record = records.get(track) ?? { past: new Past(), origins: [] };
    if (record.past.length === 0) records.set(track, record);
    record.past.add(round, track.roster.names);
    record.origins.push(origin);
  });
  const { loss } = plan.context;
  const tally = new Tally();
  const scores: Score[] = [];
  const choices = [...records].map(([track, { past, origins }]) => {
    const { choice, lossIn } = solveOracle(name, past, plan, switches);
    const score = new Score(loss.badRound);
    past.forEach((round, index) => {
      const ours = lossIn(round, index);
      const baseline = loss.value(round.baseline, 0, round);
      score.add(ours, baseline);
      tally.add(origins[index], baseline - ours);
    });
    scores.push(score);
    return { series: track.name, ...choice };
  });
  return { ...tally.performance(scores), test: null, choices };
}

/** Replays a history, telling of each scored round and when it was forecast. Returns the series that had any. */
function replayHistory(
  { chunks, declared }: History,
  plan: Plan,
  scored: (track: Track, round: Round, origin: number, ticket: Ticket) => void,
): Track[] {
  const counts = new Map<string, number>();
  if (plan.needsRounds) for (const chunk of chunks) countRows(counts, chunk);
  const engine = new Engine(plan, { roundsOf: (series) => counts.get(series) ?? 1 });
  if (declared) engine.declare(engine.track(""), declared);
  // By series and then by block. Without times, the block's number stands for the moment.
  const origins = new Map<Track, number[]>();
  engine.watchers.push({
    issued(track) {
      const { origin, state } = track.timeline;
      const byBlock = origins.get(track) ?? [];
      if (byBlock.length === 0) origins.set(track, byBlock);
      byBlock[state.blocks - 1] = Number.isNaN(origin) ? state.blocks : origin;
    },
    scored: (track, round, ticket) => scored(track, round, (origins.get(track) as number[])[ticket.block], ticket),
  });
  const replay = new Replay(engine);
  const issued = chunks.map(createIssued);
  for (const { chunk, from, to } of inTimeOrder(chunks, plan.settings)) {
    replay.run(chunks[chunk], issued[chunk], from, to);
  }
  replay.finish();
  const tracks = [...engine.tracks.values()].filter(({ score }) => score.rounds > 0);
  if (tracks.length > 0) return tracks;
  throw new SafehedgeError(
    "input",
    "No row has both a forecast and an outcome, so nothing can be scored. Add outcomes.",
  );
}

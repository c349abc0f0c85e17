import { SafehedgeError } from "../../base/errors.ts";
import { replayAll } from "../../engine/backtest.ts";
import type { Chunk, Shape } from "../../engine/chunk.ts";
import type { Options } from "../../engine/options.ts";
import type { Round } from "../../engine/round.ts";
import type { Series } from "../../engine/series.ts";
import { type Plan, planFor, seriesKindOf } from "../../engine/settings.ts";
import { Totals } from "../../net/totals.ts";
import { type Choice, type OracleName, solveOracle } from "../oracles/oracles.ts";
import { Past } from "../oracles/past.ts";
import { type Performance, Tally, type Test } from "./tally.ts";

const ROUNDING = 1e-9;

/** All the rows of an input, in any order. */
export interface History {
  readonly shape: Shape;
  readonly chunks: readonly Chunk[];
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
    if (error instanceof SafehedgeError && error.code !== "input")
      return {
        unsuited: error.problems
          .map(({ option, cause }) => `${option ? `The option ${option} ` : ""}${cause}.`)
          .join(" "),
      };
    throw error;
  }
}

/** Like `runTrial`, but what does not suit is refused. */
export function scoreTrial(history: History, { options, oracle }: Trial): Scores {
  const plan = planFor(history.shape, options, seriesKindOf(history.chunks[0] ?? {}));
  return oracle ? scoreOracle(history, plan, oracle) : scoreMethod(history, plan);
}

function scoreMethod(history: History, plan: Plan): Scores {
  const { loss } = plan.context;
  const tally = new Tally();
  let overlap = 0;
  const all = replayHistory(history, plan, (round, row) => {
    const baseline = loss.value(round.baseline, row * round.width, round.target(row));
    const lead = baseline - loss.value(round.issued, row * round.width, round.target(row));
    // A method that plays the baseline in its own arithmetic must not seem to differ from it.
    tally.add(round.moment, Math.abs(lead) > ROUNDING * baseline ? lead : 0);
    overlap = Math.max(overlap, round.owner.rounds - 1 - round.number);
  });
  const totals = all.map((series) => series.totals);
  return { ...tally.performance(totals), test: tally.test(totals, overlap) };
}

/** The engine runs first, so that an oracle is scored on exactly the rows that methods are. */
function scoreOracle(history: History, plan: Plan, { name, switches }: Required<Trial>["oracle"]): Scores {
  const records = new Map<Series, { past: Past; moments: number[] }>();
  replayHistory(history, plan, (round, row) => {
    const record = records.get(round.owner) ?? { past: new Past(), moments: [] };
    if (record.past.length === 0) records.set(round.owner, record);
    record.past.add(round, row);
    record.moments.push(round.moment);
  });
  const { loss } = plan.context;
  const tally = new Tally();
  const all: Totals[] = [];
  const choices = [...records].map(([series, { past, moments }]) => {
    const { choice, lossIn } = solveOracle(name, past, plan, switches);
    const totals = new Totals(loss.badRound);
    const roundLosses = new Map<number, number>();
    past.forEach((row, index) => {
      const ours = lossIn(row, index);
      const baseline = loss.value(row.baseline, 0, row);
      const roundLoss = (roundLosses.get(moments[index]) ?? 0) + baseline;
      roundLosses.set(moments[index], roundLoss);
      totals.add(ours, baseline, roundLoss);
      if (moments[index + 1] !== moments[index]) totals.close();
      tally.add(moments[index], baseline - ours);
    });
    all.push(totals);
    return { series: series.name, ...choice };
  });
  return { ...tally.performance(all), test: null, choices };
}

/** Replays a history, telling of each scored row. Returns the series that had any. */
function replayHistory({ chunks }: History, plan: Plan, scored: (round: Round, row: number) => void): Series[] {
  const { scheduler } = replayAll(plan, chunks, { watcher: { scored } });
  const all = [...scheduler.series.values()].filter(({ totals }) => totals.rows > 0);
  if (all.length > 0) return all;
  throw new SafehedgeError(
    "input",
    "No row has both a forecast and an outcome, so nothing can be scored. Add outcomes.",
  );
}

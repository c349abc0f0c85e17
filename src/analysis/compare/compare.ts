import { quote, SafehedgeError } from "../../base/errors.ts";
import { type BacktestData, readData } from "../../engine/backtest.ts";
import { checkNames, planFor } from "../../engine/settings.ts";
import { ORACLES, type OracleName } from "../oracles/oracles.ts";
import { type CompareOptions, type Comparison, Contest, oracleTrial } from "./contest.ts";
import { type History, runTrial, type Scores, scoreTrial } from "./trial.ts";

function readHistory(data: BacktestData, loss: string | undefined): History {
  const { shape, chunk } = readData(data, loss);
  return { shape, chunks: [chunk] };
}

/**
 * Backtests every method and hindsight oracle on one history, ranks them, and tests each method against the baseline.
 *
 * @example
 * const { entries, verdict } = compare({ experts, forecasts, actual }, { delay: 1 });
 */
export function compare(data: BacktestData, options: CompareOptions = {}): Comparison {
  const history = readHistory(data, options.loss);
  const contest = new Contest(history.shape, options);
  contest.checkNames(data.experts);
  return contest.rank(contest.trials.map((trial) => runTrial(history, trial)));
}

export type OracleOptions = Pick<CompareOptions, "loss" | "tau" | "baseline" | "switches">;
export type OracleResult = Required<Omit<Scores, "test">>;

/**
 * The best that could have been done in each series, knowing every outcome: with one `expert`, a fixed `convex` or
 * `linear` mix, or a sequence of experts (`shifting`). For an absent expert, the average of those present stands in.
 *
 * @example
 * oracle({ experts, forecasts, actual }, "convex").choices[0].weights;
 */
export function oracle(
  data: BacktestData,
  name: OracleName,
  { switches, ...options }: OracleOptions = {},
): OracleResult {
  if (!ORACLES.includes(name)) {
    throw new SafehedgeError("option", `There is no oracle ${quote(name)}. Use one of: ${ORACLES.join(", ")}.`);
  }
  const history = readHistory(data, options.loss);
  const trial = oracleTrial(name, options, switches);
  checkNames(planFor(history.shape, trial.options), data.experts);
  const { test: _, ...result } = scoreTrial(history, trial);
  return result as OracleResult;
}

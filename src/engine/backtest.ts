import { type Form, isList, readForm, readGrid, readNames, readVector, refuseInput, type Value } from "./arguments.ts";
import type { Chunk, Issued, Shape } from "./chunk.ts";
import { Engine, type Watcher } from "./engine.ts";
import type { Options } from "./options.ts";
import { countRows, inTimeOrder } from "./order.ts";
import { createIssued, Replay } from "./replay.ts";
import { checkNames, planFor } from "./settings.ts";
import { type Standing, standingOf } from "./standing.ts";
import { WeightsRecorder } from "./weights-recorder.ts";

/** A history of forecasts. NaN or null is missing. */
export interface BacktestData extends Form {
  experts: readonly string[];
  /** By row, then expert, then level or category: nested arrays or one row-major Float64Array. */
  forecasts: ArrayLike<Value> | readonly ArrayLike<Value>[] | readonly (readonly (ArrayLike<Value> | null)[])[];
  actual: ArrayLike<Value>;
  /** Each row's series. A series' experts exist from their first forecast in it. */
  series?: readonly string[];
  /** Each row's time, on any rising scale. Rows may then come in any order. */
  time?: ArrayLike<number>;
  /** When each row was forecast, on the scale of `time`. */
  cutoff?: ArrayLike<number>;
  /** Activity levels in [0, 1], by row and expert. */
  activity?: ArrayLike<number> | readonly ArrayLike<number>[];
}

export interface BacktestOptions extends Options {
  /** Also return the weights behind each forecast. */
  weights?: boolean;
}

export interface BacktestResult extends Issued {
  /** By row and expert, NaN for one who was absent. Only if asked for. */
  readonly weights?: Float64Array;
  /** By row: the forecast is the weighted sum of the experts plus this. Only with the weights. */
  readonly offset?: Float64Array;
  /** The final account of each series; without series, one named "". */
  readonly standings: ReadonlyMap<string, Standing>;
}

/**
 * Replays a history as it would have happened: each forecast uses only the outcomes known before it.
 *
 * @example
 * backtest({ experts: ["a", "b"], forecasts: [[1, 3], [2, 4]], actual: [1, NaN] }).combined;
 */
export function backtest(data: BacktestData, { weights, ...options }: BacktestOptions = {}): BacktestResult {
  const { shape, chunk } = readData(data, options.loss);
  const replay = prepare(shape, chunk, options);
  const { engine } = replay;
  const recorder = weights ? new WeightsRecorder(engine) : undefined;
  const explained = recorder?.open(chunk);
  const issued = replayAll(replay, chunk, recorder ? [recorder] : []);
  const standings = new Map([...engine.tracks].map(([name, track]) => [name, standingOf(engine, track)]));
  return { ...issued, ...explained, standings };
}

/** Checks a history, and lays it out as one chunk. */
export function readData(data: BacktestData, loss: string | undefined): { shape: Shape; chunk: Chunk } {
  if (!isList(data?.actual))
    refuseInput("The data needs experts, forecasts and actual, an array with one outcome per row.");
  const { length } = data.actual;
  const experts = readNames(data.experts, "experts");
  const { shape, levels, categories } = readForm(data, loss);
  const width = (levels ?? categories)?.length;
  const { series } = data;
  if (series && (series.length !== length || series.some((name) => typeof name !== "string"))) {
    refuseInput(`series must be an array of ${length} names.`);
  }
  if (data.cutoff && !data.time) refuseInput("cutoff needs time, to tell which outcomes were known by then.");
  const [time, cutoff] = (["time", "cutoff"] as const).map((key) => {
    const values = data[key] && readVector(data[key], length, key);
    const bad = values?.findIndex((value) => !Number.isFinite(value)) ?? -1;
    return bad < 0 ? values : refuseInput(`${key}[${bad}] is not a finite number. Every row needs one.`);
  });
  const forecasts = readGrid(data.forecasts, [length, experts.length, ...(width ? [width] : [])], "forecasts");
  const activity = data.activity && readGrid(data.activity, [length, experts.length], "activity");
  const actual = readVector(data.actual, length, "actual");
  return { shape, chunk: { length, experts, levels, categories, forecasts, activity, actual, series, time, cutoff } };
}

function prepare(shape: Shape, chunk: Chunk, options: Options): Replay {
  const plan = planFor(shape, options);
  checkNames(plan, chunk.experts);
  const counts = plan.needsRounds ? countRows(new Map(), chunk) : undefined;
  const engine = new Engine(plan, { roundsOf: (series) => counts?.get(series) ?? 1 });
  if (!chunk.series) engine.declare(engine.track(""), chunk.experts);
  return new Replay(engine);
}

function replayAll(replay: Replay, chunk: Chunk, watchers: readonly Watcher[]): Issued {
  replay.engine.watchers.push(...watchers);
  const issued = createIssued(chunk);
  if (!chunk.time) replay.run(chunk, issued);
  else
    for (const { from, to } of inTimeOrder([chunk], replay.engine.plan.settings)) replay.run(chunk, issued, from, to);
  replay.finish();
  return issued;
}

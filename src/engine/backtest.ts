import { methods } from "../methods/table.ts";
import type { Alert } from "./alerts.ts";
import { type Form, isList, readForm, readGrid, readNames, readVector, refuseInput, type Value } from "./arguments.ts";
import type { Chunk, Issued, Shape } from "./chunk.ts";
import type { Options } from "./options.ts";
import { countRows } from "./schedule/order.ts";
import { Replay } from "./schedule/replay.ts";
import { Scheduler, type Watcher } from "./schedule/scheduler.ts";
import { checkNames, type Plan, planFor, seriesKindOf } from "./settings.ts";
import { type Standing, standingOf } from "./standing.ts";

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
  /** In place of a cutoff: the first time that was unknown when each row was forecast, such as its window's first. */
  origin?: ArrayLike<number>;
  /** Each row's steps ahead, from 0. Left out, it is the row's position in its round. */
  horizon?: ArrayLike<number>;
  /** For `block` by the calendar: milliseconds to add to each time to get the local one. */
  zoneOffset?: ArrayLike<number>;
  /** The pool that each row's series learns in. Left out, there is one. */
  group?: readonly string[];
  /** Activity levels in [0, 1], by row and expert. */
  activity?: ArrayLike<number> | readonly ArrayLike<number>[];
}

export interface BacktestOptions extends Options {
  /** Also return the weights behind each forecast. */
  weights?: boolean;
}

export interface BacktestResult extends Pick<Issued, "combined" | "baseline"> {
  /** By row and expert, NaN for one who was absent. Only if asked for. */
  readonly weights?: Float64Array;
  /** By row: the forecast is the weighted sum of the experts plus this. Only with the weights. */
  readonly offset?: Float64Array;
  /** The final account of each series; without series, one named "". */
  readonly standings: ReadonlyMap<string, Standing>;
  readonly alerts: readonly Alert[];
}

/**
 * Replays a history as it would have happened: each forecast uses only the outcomes known before it.
 *
 * @example
 * backtest({ experts: ["a", "b"], forecasts: [[1, 3], [2, 4]], actual: [1, NaN] }).combined;
 */
export function backtest(data: BacktestData, { weights, ...options }: BacktestOptions = {}): BacktestResult {
  const { shape, chunk } = readData(data, options.loss);
  const plan = planFor(shape, options, seriesKindOf(chunk));
  checkNames(plan, chunk.experts);
  const { scheduler, issued } = replayAll(plan, [chunk], { explained: weights });
  const [{ combined, baseline, explained }] = issued;
  const standings = new Map([...scheduler.series].map(([name, series]) => [name, standingOf(series, plan)]));
  const why = explained && { weights: explained.weights, offset: explained.offset };
  return { combined, baseline, ...why, standings, alerts: scheduler.alerts.take() };
}

/** Forecasts and scores all the rows of a history, which may come in any order. */
export function replayAll(
  plan: Plan,
  chunks: readonly Chunk[],
  { explained = false, watcher }: { explained?: boolean; watcher?: Watcher },
): { scheduler: Scheduler; issued: Issued[] } {
  const counts = new Map<string, number>();
  if (plan.needsRounds) for (const chunk of chunks) countRows(counts, chunk);
  const scheduler = new Scheduler(plan, { rowsOf: (series) => counts.get(series) ?? 1 });
  if (watcher) scheduler.watchers.push(watcher);
  // Experts exist from their first forecast, except for a caller's own method, and with activity levels as in opera.
  const [first] = chunks;
  const isOwn = !methods.includes(plan.method);
  if (first && !first.series && (isOwn || first.activity)) {
    scheduler.seriesNamed("").admit(isOwn ? first.experts : first.experts.toSorted());
  }
  const replay = new Replay(scheduler, explained);
  const issued = chunks.map((chunk) => replay.push(chunk));
  Array.from(replay.flush(true));
  for (const series of scheduler.series.values()) scheduler.finish(series);
  return { scheduler, issued };
}

/** Checks a history, and lays it out as one chunk. */
export function readData(data: BacktestData, loss: string | undefined): { shape: Shape; chunk: Chunk } {
  if (!isList(data?.actual))
    refuseInput("The data needs experts, forecasts and actual, an array with one outcome per row.");
  const { length } = data.actual;
  const experts = readNames(data.experts, "experts");
  const { shape, levels, categories } = readForm(data, loss);
  const width = (levels ?? categories)?.length;
  const { series, group } = data;
  for (const [key, names] of Object.entries({ series, group })) {
    if (names && (names.length !== length || names.some((name) => typeof name !== "string"))) {
      refuseInput(`${key} must be an array of ${length} names.`);
    }
  }
  if ((data.cutoff || data.origin) && !data.time) {
    refuseInput(`${data.cutoff ? "cutoff" : "origin"} needs time, to tell which outcomes were known by then.`);
  }
  if (data.cutoff && data.origin) refuseInput("Give cutoff or origin, not both.");
  const keys = ["time", "cutoff", "origin", "zoneOffset", "horizon"] as const;
  const [time, cutoff, origin, zoneOffset, steps] = keys.map((key) => {
    const values = data[key] && readVector(data[key], length, key);
    const bad = values?.findIndex((value) => !Number.isFinite(value)) ?? -1;
    return bad < 0 ? values : refuseInput(`${key}[${bad}] is not a finite number. Every row needs one.`);
  });
  const forecasts = readGrid(data.forecasts, [length, experts.length, ...(width ? [width] : [])], "forecasts");
  const activity = data.activity && readGrid(data.activity, [length, experts.length], "activity");
  const actual = readVector(data.actual, length, "actual");
  if (steps?.some((step) => step < 0 || !Number.isInteger(step)))
    refuseInput("horizon must hold whole numbers from 0.");
  const timing = { length, series, group, time, cutoff, origin, zoneOffset, horizon: steps && Int32Array.from(steps) };
  return { shape, chunk: { ...timing, experts, levels, categories, forecasts, activity, actual } };
}

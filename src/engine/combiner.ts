import { quote, SafehedgeError } from "../base/errors.ts";
import { methods } from "../methods/table.ts";
import type { Alert } from "./alerts.ts";
import {
  type Form,
  isList,
  readForm,
  readGrid,
  readNames,
  readValue,
  readVector,
  refuseInput,
  refuseOption,
} from "./arguments.ts";
import { type Chunk, createIssued, type Explained, hasForecast, type Issued, widthOf } from "./chunk.ts";
import type { Options } from "./options.ts";
import { checkCount } from "./roster.ts";
import type { Round } from "./round.ts";
import { Scheduler } from "./schedule/scheduler.ts";
import type { Series } from "./series.ts";
import { checkNames, type Plan, planFor } from "./settings.ts";
import { type Standing, standingOf } from "./standing.ts";
import { FORMAT, restoring, seal } from "./state/seal.ts";
import {
  openSnapshot,
  planOfSnapshot,
  type RestoreOptions,
  restoreAlone,
  type SavedAlone,
  saveAlone,
} from "./state/snapshot.ts";

export interface CombinerOptions extends Options, Form {
  experts: readonly string[];
}

/** What experts say: a number each, or for quantiles and categories an array each. */
type Said<V> = (V extends number ? number : ArrayLike<number>) | null | undefined;
type InOrder<V> = ArrayLike<Said<V>>;
type ByName<V> = Readonly<Record<string, Said<V>>>;

export interface Forecast<V = number, W = Record<string, number>> {
  /** Pass this to `observe`. */
  readonly id: number;
  readonly value: V;
  readonly baseline: V;
  /** In the form that the forecasts had: by name without those absent, or in order with null for them. */
  readonly weights: W;
  /** A point forecast is the weighted sum of the experts plus this. */
  readonly offset: number;
  /** How far the net followed the learner in this round, from 0 (the baseline) to 1. */
  readonly trust: number;
  /** What its round gave cause to look at, such as an absurd forecast. */
  readonly alerts: readonly Alert[];
}

export interface RoundOptions {
  /** The time that each row forecasts, in order. Give it where rounds overlap. Left out, each row is one step later. */
  time?: ArrayLike<number>;
}

/** The rows forecast at the latest moment, and the time that follows them. */
interface Block {
  readonly rows: number;
  readonly moment: number;
  readonly nextTime: number;
}

/** A combiner as plain JSON. Store it whole. */
export interface Snapshot extends SavedAlone {
  readonly safehedge: "snapshot";
  readonly format: number;
  readonly experts: readonly string[];
  readonly levels?: readonly number[];
  readonly categories?: readonly string[];
  /** Whether the caller said when outcomes are due. */
  readonly scheduled: boolean;
  readonly block: Block;
  readonly checksum: string;
}

function namesIn<V>(given: InOrder<V> | ByName<V>): string[] {
  return isList(given) ? [] : Object.keys(given);
}

/** Combines one series as its forecasts and outcomes arrive. A call that throws leaves it unchanged. */
export class Combiner<V = number> {
  private readonly scheduler: Scheduler;
  private readonly series: Series;
  /** The round of each forecast whose outcome has not come, by id, in order of issue. */
  private readonly awaiting = new Map<number, Round>();
  private block: Block;

  /** Use `createCombiner` or `restoreCombiner`. */
  constructor(
    private readonly plan: Plan,
    private names: readonly string[],
    private readonly form: Pick<Chunk, "levels" | "categories">,
    private readonly scheduled: boolean,
    saved?: SavedAlone & Pick<Snapshot, "block">,
  ) {
    this.scheduler = new Scheduler(plan, { scoreExperts: true, longestOutage: scheduled ? 0 : Infinity });
    this.scheduler.watchers.push({ givenUp: (round, row) => this.awaiting.delete(round.firstRow + row) });
    this.series = this.scheduler.seriesNamed("");
    this.block = saved?.block ?? { rows: 0, moment: -Number.MAX_VALUE, nextTime: 0 };
    if (saved) restoreAlone(this.scheduler, saved);
    // A caller's own method sees the experts in the caller's order.
    else if (!methods.includes(plan.method)) this.series.admit(names);
    for (const round of this.series.pending.all()) this.await(round);
  }

  /** Those declared, then those who joined. Arrays of forecasts follow this order. */
  get experts(): string[] {
    return [...this.names];
  }

  /** Issues a round of one forecast. An expert left out, null or NaN is asleep; a new name joins. */
  predict(forecasts: InOrder<V>): Forecast<V, (number | null)[]>;
  predict(forecasts: ByName<V>): Forecast<V>;
  predict(forecasts: InOrder<V> | ByName<V>): Forecast<V, unknown> {
    const { block } = this.plan.settings;
    const continues = this.block.rows > 0 && this.block.rows < (block as number);
    return this.issue([forecasts], undefined, continues)[0];
  }

  /** Issues all that is forecast at one moment, such as the next 24 hours, as one round with one trust. */
  predictRound(rows: readonly InOrder<V>[], options?: RoundOptions): Forecast<V, (number | null)[]>[];
  predictRound(rows: readonly ByName<V>[], options?: RoundOptions): Forecast<V>[];
  predictRound(rows: readonly (InOrder<V> | ByName<V>)[], options: RoundOptions = {}): Forecast<V, unknown>[] {
    if (!Array.isArray(rows) || rows.length === 0)
      refuseInput("A round must be an array of at least one row of forecasts.");
    const time = options.time && readVector(options.time, rows.length, "time");
    if (time?.some((one, row) => !Number.isFinite(one) || one < (time[row - 1] ?? this.block.moment))) {
      refuseInput("time must hold finite numbers that do not fall, and start no earlier than the previous round.");
    }
    return this.issue(rows, time, false);
  }

  /** What `predict` would issue, without committing to it. */
  peek(forecasts: InOrder<V>): Omit<Forecast<V, (number | null)[]>, "id">;
  peek(forecasts: ByName<V>): Omit<Forecast<V>, "id">;
  peek(forecasts: InOrder<V> | ByName<V>): Omit<Forecast<V, unknown>, "id"> {
    const twin = new Combiner<V>(this.plan, this.names, this.form, this.scheduled, this.save());
    const { id: _id, ...forecast } = twin.predict(forecasts as ByName<V>);
    return forecast;
  }

  /**
   * Gives a forecast its outcome, any time later and in any order, but once only. A category is given by name or index.
   * Later rounds learn from it once it is due.
   */
  observe(id: number, actual: number | string): void {
    const round = this.roundOf(id);
    const named = typeof actual === "string" ? (this.form.categories?.indexOf(actual) ?? -1) : -1;
    const outcome = named >= 0 ? named : readValue(actual, "The outcome");
    if (Number.isNaN(outcome))
      refuseInput(`Forecast ${id}: the outcome is missing. Observe it once it is known, or call giveUp.`);
    const objection = this.scheduler.issuer.validator.objectionTo(outcome, round.width);
    if (objection) refuseInput({ place: `Forecast ${id}`, ...objection });
    this.awaiting.delete(id);
    this.scheduler.supply(round, id - round.firstRow, outcome);
  }

  /** Says that a forecast's outcome will never come, which frees what it held of the cushion. */
  giveUp(id: number): void {
    const round = this.roundOf(id);
    this.scheduler.giveUp(round, id - round.firstRow);
  }

  /** The ids of the forecasts that await an outcome. */
  pending(): number[] {
    return [...this.awaiting.keys()];
  }

  /** It counts every outcome that has come, due or not. */
  standing(): Standing {
    return standingOf(this.series, this.plan, this.scheduler.preview(this.series));
  }

  snapshot(): Snapshot {
    const { levels, categories } = this.form;
    return seal({
      safehedge: "snapshot" as const,
      format: FORMAT,
      experts: this.names,
      levels: levels && [...levels],
      categories,
      scheduled: this.scheduled,
      ...this.save(),
    });
  }

  private save(): SavedAlone & Pick<Snapshot, "block"> {
    return { settings: this.plan.settings, block: this.block, ...saveAlone(this.series, this.plan) };
  }

  /** `continues` adds the row to the block before it: it then sees no new outcome, but is still funded by itself. */
  private issue(
    rows: readonly (InOrder<V> | ByName<V>)[],
    times: Float64Array | undefined,
    continues: boolean,
  ): Forecast<V, unknown>[] {
    const { scheduler, series, block } = this;
    const { length } = rows;
    const time = times ?? new Float64Array(length).map((_, row) => block.nextTime + row);
    const horizon = continues ? Int32Array.of(block.rows) : undefined;
    const chunk = this.read(rows, time, horizon);
    this.check(chunk);
    const issued = createIssued(chunk, true);
    const list = {
      chunks: [chunk],
      issued: [issued],
      chunk: new Uint32Array(length),
      row: new Uint32Array(length).map((_, row) => row),
    };
    const moment = continues ? block.moment : time[0];
    if (!continues) scheduler.advance(series.pool, moment, moment, Number.NaN);
    const round = scheduler.add(series, moment, list, 0, length, continues) as Round;
    scheduler.issue(series.pool, list);
    this.names = chunk.experts;
    this.block = { rows: length + (continues ? block.rows : 0), moment, nextTime: time[length - 1] + 1 };
    this.await(round);
    const alerts = scheduler.alerts.take();
    return rows.map((given, row) => this.describe(round.firstRow + row, issued, row, isList(given), alerts));
  }

  private describe(
    id: number,
    { combined, baseline, explained }: Issued,
    row: number,
    inOrder: boolean,
    alerts: readonly Alert[],
  ): Forecast<V, unknown> {
    const { names, form } = this;
    const { weights, offset, trust } = explained as Explained;
    const width = widthOf(form);
    const shaped = (vector: Float64Array): V =>
      (form.levels || form.categories ? [...vector.subarray(row * width, (row + 1) * width)] : vector[row]) as V;
    const played = names.map((_, i) =>
      Number.isNaN(weights[row * names.length + i]) ? null : weights[row * names.length + i],
    );
    return {
      id,
      value: shaped(combined),
      baseline: shaped(baseline),
      weights: inOrder
        ? played
        : Object.fromEntries(played.flatMap((weight, i) => (weight === null ? [] : [[names[i], weight]]))),
      offset: offset[row],
      trust: trust[row],
      alerts,
    };
  }

  private await(round: Round): void {
    for (let row = 0; row < round.length; row++) {
      if (round.pending[row] === 1 && Number.isNaN(round.actual[row])) this.awaiting.set(round.firstRow + row, round);
    }
  }

  private roundOf(id: number): Round {
    const round = this.awaiting.get(id);
    if (round) return round;
    const cause =
      Number.isInteger(id) && id >= 0 && id < this.series.issuedRows
        ? "was already scored or given up, and counts only once"
        : "was never issued. Pass the id that predict returned";
    throw new SafehedgeError("not-pending", `Forecast ${String(id)} ${cause}.`);
  }

  /** Rows of forecasts as a chunk, with any new names after the known ones. */
  private read(rows: readonly (InOrder<V> | ByName<V>)[], time: Float64Array, horizon?: Int32Array): Chunk {
    const { names, form } = this;
    if (rows.some((given) => typeof given !== "object" || given === null)) {
      refuseInput("The forecasts must be an array, or an object by expert's name.");
    }
    const all = rows.every(isList) ? names : [...new Set([...names, ...rows.flatMap(namesIn<V>)])];
    const experts = all.length > names.length ? all : names;
    checkCount(this.plan, experts.length);
    const inner = form.levels || form.categories ? [widthOf(form)] : [];
    const size = experts.length * widthOf(form);
    const forecasts = new Float64Array(rows.length * size).fill(Number.NaN);
    rows.forEach((given, row) => {
      const named = given as ByName<V>;
      const values = isList(given) ? given : experts.map((name) => (Object.hasOwn(named, name) ? named[name] : null));
      forecasts.set(readGrid(values, [(isList(given) ? names : experts).length, ...inner], "forecasts"), row * size);
    });
    const place = (row: number): string => (rows.length === 1 ? "This forecast" : `Row ${row + 1} of this round`);
    return {
      levels: form.levels,
      categories: form.categories,
      time,
      horizon,
      length: rows.length,
      experts,
      forecasts,
      actual: new Float64Array(rows.length).fill(Number.NaN),
      place,
    };
  }

  /** Refuses now, while nothing has changed, whatever issuing would refuse. */
  private check(chunk: Chunk): void {
    this.scheduler.issuer.validator.checkChunk(chunk);
    for (let row = 0; row < chunk.length; row++) {
      if (hasForecast(chunk, row)) continue;
      const where = chunk.length > 1 ? ` in row ${row + 1}` : "";
      refuseInput(`No expert gave a forecast${where}. Give one for at least one, such as ${quote(chunk.experts[0])}.`);
    }
  }
}

/**
 * A combiner for one series.
 *
 * @example
 * const combiner = createCombiner({ experts: ["arima", "ets"] });
 * const forecast = combiner.predict({ arima: 101, ets: 97 });
 * combiner.observe(forecast.id, 103);
 */
export function createCombiner(
  options: CombinerOptions & ({ levels: ArrayLike<number> } | { categories: readonly string[] }),
): Combiner<number[]>;
export function createCombiner(options: CombinerOptions): Combiner;
export function createCombiner(given: CombinerOptions): Combiner<unknown> {
  const { experts, levels, categories, ...options } = given ?? {};
  const names = readNames(experts, "experts");
  const { shape, ...form } = readForm({ levels, categories }, options.loss);
  if (options.pool) refuseOption("A combiner holds one series, so there is nothing to pool. Use backtest with series.");
  if (typeof options.block === "string")
    refuseOption("A combiner has no calendar. Give each period's rows to predictRound.");
  const plan = planFor(shape, options);
  checkNames(plan, names);
  checkCount(plan, names.length);
  return new Combiner(plan, names, form, options.delay !== undefined || options.patience !== undefined);
}

/** Continues from a snapshot exactly where it was taken. A damaged or newer one is refused. */
export function restoreCombiner<V = number>(snapshot: unknown, options: RestoreOptions = {}): Combiner<V> {
  const saved = openSnapshot<Snapshot>(snapshot, "snapshot");
  return restoring("The snapshot", () => {
    const names = readNames(saved.experts, "experts");
    if (!saved.account.experts.every((name) => names.includes(name))) throw new Error("an expert is missing");
    const { shape, ...form } = readForm(saved, saved.settings.loss);
    return new Combiner<V>(planOfSnapshot(shape, saved, options), names, form, saved.scheduled, saved);
  });
}

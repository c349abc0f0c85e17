import { quote, SafehedgeError } from "../base/errors.ts";
import { type Form, isList, readForm, readGrid, readNames, readValue, refuseInput } from "./arguments.ts";
import { type Chunk, widthOf } from "./chunk.ts";
import { Engine } from "./engine.ts";
import { hasForecast } from "./intake.ts";
import type { Options } from "./options.ts";
import { Outstanding } from "./outstanding.ts";
import { checkCount } from "./roster.ts";
import { checkNames, type Plan, planFor, type Settings } from "./settings.ts";
import { checkFormat, FORMAT, restoreTrack, restoring, type SavedTrack, saveTrack, seal, unseal } from "./snapshot.ts";
import { type Standing, standingOf } from "./standing.ts";
import type { Track } from "./track.ts";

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
  /** How far the net followed the learner, from 0 (the baseline) to 1. */
  readonly trust: number;
}

/** A combiner as plain JSON. Store it whole. */
export interface Snapshot {
  readonly safehedge: "snapshot";
  readonly format: number;
  readonly settings: Settings;
  readonly experts: readonly string[];
  readonly levels?: readonly number[];
  readonly categories?: readonly string[];
  readonly scheduled: boolean;
  readonly track: SavedTrack;
  readonly checksum: string;
}

/** Combines one series as its forecasts and outcomes arrive. A call that throws leaves it unchanged. */
export class Combiner<V = number> {
  private readonly engine: Engine;
  private readonly track: Track;
  private readonly outstanding: Outstanding;

  /** Use `createCombiner` or `restoreCombiner`. */
  constructor(
    plan: Plan,
    private names: readonly string[],
    private readonly form: Pick<Chunk, "levels" | "categories">,
    private readonly scheduled: boolean,
    saved?: SavedTrack,
  ) {
    this.engine = new Engine(plan);
    const restored = saved && restoreTrack(this.engine, saved);
    this.track = restored?.track ?? this.engine.track("");
    if (!restored) this.engine.declare(this.track, names);
    this.outstanding = new Outstanding(this.engine, this.track, scheduled, restored?.tickets ?? []);
  }

  /** Those declared, then those who joined. Arrays of forecasts follow this order. */
  get experts(): string[] {
    return [...this.names];
  }

  /** Issues a forecast. An expert left out, null or NaN is asleep; a new name joins. */
  predict(forecasts: InOrder<V>): Forecast<V, (number | null)[]>;
  predict(forecasts: ByName<V>): Forecast<V>;
  predict(forecasts: InOrder<V> | ByName<V>): Forecast<V, unknown> {
    const { engine, track } = this;
    const chunk = this.read(forecasts);
    this.names = chunk.experts;
    const { timeline } = track;
    timeline.advance(Number.NaN, Number.NaN, engine.plan.settings.block);
    engine.clock = timeline.state.blocks;
    this.outstanding.giveUpOverdue();
    const ticket = engine.issue(track, chunk, 0, timeline.state.rows - 1);
    this.outstanding.add(ticket);

    const { round } = engine;
    const played = new Float64Array(round.experts);
    const offset = engine.explain(track, round, played);
    const { columns } = track.roster.lineUp(chunk.experts);
    const inOrder: (number | null)[] = chunk.experts.map(() => null);
    for (let i = 0; i < round.experts; i++) if (round.awake[i] > 0) inOrder[columns[i]] = played[i];
    const byName = (): unknown =>
      Object.fromEntries(inOrder.flatMap((weight, i) => (weight === null ? [] : [[chunk.experts[i], weight]])));
    const shaped = (vector: Float64Array): V => (chunk.levels || chunk.categories ? [...vector] : vector[0]) as V;
    const weights = isList(forecasts) ? inOrder : byName();
    return {
      id: ticket.id,
      value: shaped(round.issued),
      baseline: shaped(round.baseline),
      weights,
      offset,
      trust: round.trust,
    };
  }

  /** What `predict` would issue, without committing to it. */
  peek(forecasts: InOrder<V>): Omit<Forecast<V, (number | null)[]>, "id">;
  peek(forecasts: ByName<V>): Omit<Forecast<V>, "id">;
  peek(forecasts: InOrder<V> | ByName<V>): Omit<Forecast<V, unknown>, "id"> {
    const twin = new Combiner<V>(this.engine.plan, this.names, this.form, this.scheduled, this.saveTrack());
    const { id: _id, ...forecast } = twin.predict(forecasts as ByName<V>);
    return forecast;
  }

  /** Scores a forecast, any time later and in any order, but once only. A category is given by name or index. */
  observe(id: number, actual: number | string): void {
    const ticket = this.outstanding.find(id);
    const named = typeof actual === "string" ? (this.form.categories?.indexOf(actual) ?? -1) : -1;
    const outcome = named >= 0 ? named : readValue(actual, "The outcome");
    if (Number.isNaN(outcome))
      refuseInput(`Forecast ${id}: the outcome is missing. Observe it once it is known, or call giveUp.`);
    const objection = this.engine.intake.objectionTo(outcome, ticket.width);
    if (objection !== undefined) refuseInput(`Forecast ${id}: ${objection}.`);
    this.outstanding.score(ticket, outcome);
  }

  /** Says that a forecast's outcome will never come, which frees what it held of the cushion. */
  giveUp(id: number): void {
    this.outstanding.giveUp(this.outstanding.find(id));
  }

  /** The ids of the forecasts that await an outcome. */
  pending(): number[] {
    return this.outstanding.tickets().map(({ id }) => id);
  }

  standing(): Standing {
    return standingOf(this.engine, this.track);
  }

  snapshot(): Snapshot {
    const { levels, categories } = this.form;
    return seal({
      safehedge: "snapshot" as const,
      format: FORMAT,
      settings: structuredClone(this.engine.plan.settings),
      experts: this.experts,
      ...(levels && { levels: [...levels] }),
      ...(categories && { categories: [...categories] }),
      scheduled: this.scheduled,
      track: structuredClone(this.saveTrack()),
    });
  }

  private saveTrack(): SavedTrack {
    return saveTrack(this.engine, this.track, this.outstanding.tickets());
  }

  /** The forecasts as a checked chunk of one row. */
  private read(given: InOrder<V> | ByName<V>): Chunk {
    if (typeof given !== "object" || given === null)
      refuseInput("The forecasts must be an array, or an object by expert's name.");
    let experts = this.names;
    let values: unknown = given;
    if (!isList(given)) {
      const named = given as ByName<V>;
      const known = experts.filter((name) => Object.hasOwn(named, name));
      const keys = Object.keys(named);
      if (known.length < keys.length) experts = [...new Set([...experts, ...keys])];
      checkCount(this.engine.plan, experts.length);
      values = experts.map((name) => (Object.hasOwn(named, name) ? named[name] : null));
    }
    const { levels, categories } = this.form;
    const sizes = levels || categories ? [experts.length, widthOf(this.form)] : [experts.length];
    const forecasts = readGrid(values, sizes, "forecasts");
    const chunk = { length: 1, experts, levels, categories, forecasts, actual: UNKNOWN, place };
    this.engine.intake.check(chunk, 0);
    if (!hasForecast(chunk, 0))
      refuseInput(`No expert gave a forecast. Give one for at least one, such as ${quote(experts[0])}.`);
    return chunk;
  }
}

const UNKNOWN = Float64Array.of(Number.NaN);
const place = (): string => "This forecast";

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
  if (options.pool)
    throw new SafehedgeError(
      "option",
      "A combiner holds one series, so there is nothing to pool. Use backtest with series.",
    );
  const plan = planFor(shape, { ...options, pool: false });
  checkNames(plan, names);
  return new Combiner(plan, names, form, options.delay !== undefined || options.patience !== undefined);
}

/** Continues from a snapshot exactly where it was taken. A damaged or newer one is refused. */
export function restoreCombiner<V = number>(snapshot: unknown): Combiner<V> {
  const what = "The snapshot";
  checkFormat(snapshot, "snapshot", what);
  const saved = unseal<Snapshot>(snapshot, what);
  return restoring(what, () => {
    if (!saved.track.experts.every((name) => saved.experts.includes(name))) throw new Error("an expert is missing");
    const { shape, ...form } = readForm(saved, saved.settings.loss);
    const plan = planFor(shape, saved.settings as Options);
    return new Combiner<V>(
      plan,
      readNames(saved.experts, "experts"),
      form,
      saved.scheduled,
      structuredClone(saved.track),
    );
  });
}

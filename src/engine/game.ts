import { quote } from "../base/errors.ts";
import { Sum } from "../base/sum.ts";
import { methods } from "../methods/table.ts";
import { refuseInput, refuseOption } from "./arguments.ts";
import type { RowList } from "./chunk.ts";
import type { Options } from "./options.ts";
import { COMPARATORS, mixtureOf, provenBounds, type Regrets } from "./regrets.ts";
import type { Round } from "./round.ts";
import { Scheduler } from "./schedule/scheduler.ts";
import type { Series } from "./series.ts";
import { checkNames, type Plan, planFor, type Settings } from "./settings.ts";

/** Options that speak of forecasts and their outcomes. */
const FORECAST_OPTIONS = [
  "loss",
  "tau",
  "gradient",
  "block",
  "delay",
  "patience",
  "pool",
  "perHorizon",
  "screen",
] as const;

/** How to allocate. The default method is `adahedge`, and the default range 0 to 1. */
export interface GameOptions extends Omit<Options, (typeof FORECAST_OPTIONS)[number]> {
  /** The numbers observed are losses: lower is better. Regrets are then our total less the comparator's. */
  losses?: boolean;
}

/** How an allocation stands, in the units of what was observed. */
export interface AllocationStanding {
  readonly rounds: number;
  /** Our total gain, or loss. */
  readonly total: number;
  /** Each expert's, indexed like the experts. */
  readonly totals: number[];
  readonly regret: Regrets;
  /** The proven limit on each regret at this point; null where there is none. */
  readonly bounds: { readonly [Name in keyof Regrets]: number | null };
  /** How far the coming round's weights follow the learner, from 0 (the baseline) to 1. */
  readonly trust: number;
  /** The furthest that we were ever behind the baseline, in widths of the range. The net keeps it within the budget. */
  readonly worstTrail: number;
}

export function planGame(experts: readonly string[], { losses, method = "auto", ...options }: GameOptions): Plan {
  const stray = FORECAST_OPTIONS.find((name) => (options as Options)[name] !== undefined);
  if (stray) {
    refuseOption({
      option: stray,
      cause: "is for forecasts, not gains",
      remedies: [{ advice: "To go on", unset: [stray] }],
    });
  }
  if (losses !== undefined && typeof losses !== "boolean") {
    refuseOption({ option: "losses", cause: `must be true or false, not ${quote(losses)}` });
  }
  const plan = planFor("gains", { ...options, method: method === "auto" ? "adahedge" : method });
  checkNames(plan, experts);
  return plan;
}

export function rangeOf({ range }: Settings): readonly [number, number] {
  return range ?? [0, 1];
}

/** Refuses a gain or loss that is missing or out of range. */
export function refuseGain(place: string, expert: string, value: number, { settings }: Plan): never {
  const [low, high] = rangeOf(settings);
  const where = { place: `${place}, expert ${quote(expert)}`, column: expert };
  if (Number.isNaN(value))
    refuseInput({ ...where, cause: "the number is missing. Every expert needs one in every round" });
  refuseInput({
    ...where,
    cause: `${value} is outside the range ${low} to ${high}`,
    remedies: [{ advice: "Correct it, or give the true bounds", choose: { option: "range" } }],
  });
}

/** The paper's setting, round by round. Its vectors are in the caller's order of experts, and are reused. */
export class Game {
  readonly scheduler: Scheduler;
  readonly series: Series;
  /** The coming round's weights. */
  readonly weights: Float64Array;
  /** The fixed mixture D. */
  readonly mixture: Float64Array;
  /** Kept up to date after every round. */
  readonly regret = { best: 0, average: 0, worst: 0, mixture: 0 };
  /** Each expert's gains less ours, scaled to [0, 1], in the roster's order. */
  readonly leads: Sum[];
  /** The coming round. */
  round: Round;

  private readonly list: RowList;
  private readonly columns: Int32Array;
  private readonly scaled: Float64Array;
  private readonly low: number;
  private readonly high: number;

  /** `resume` restores the series, with its coming round, in place of a fresh one. */
  constructor(
    readonly plan: Plan,
    readonly experts: readonly string[],
    readonly losses = false,
    resume?: (scheduler: Scheduler, leads: Sum[]) => void,
  ) {
    [this.low, this.high] = rangeOf(plan.settings);
    this.scheduler = new Scheduler(plan);
    this.leads = experts.map(() => new Sum());
    const blank = (): Float64Array => new Float64Array(experts.length);
    this.list = {
      chunks: [{ length: 1, experts, forecasts: blank(), actual: Float64Array.of(Number.NaN) }],
      issued: [{ combined: blank(), baseline: blank() }],
      chunk: new Uint32Array(1),
      row: new Uint32Array(1),
    };
    resume?.(this.scheduler, this.leads);
    this.series = this.scheduler.seriesNamed("");
    // A caller's own method sees the experts in the caller's order.
    if (!resume) this.series.admit(methods.includes(plan.method) ? experts.toSorted() : experts);
    this.round = resume ? this.series.pending.all()[0] : this.nextRound();
    this.columns = this.series.roster.lineUp(experts).columns;
    this.scaled = new Float64Array(experts.length);
    this.weights = new Float64Array(experts.length);
    this.mixture = mixtureOf(plan, experts);
    this.review();
  }

  get rounds(): number {
    return this.series.totals.rows;
  }

  get trust(): number {
    return this.round.trust;
  }

  /** Plays the round whose numbers start at `values[at]`. If it refuses one, nothing has changed. */
  play(values: Float64Array, at = 0): void {
    const { scheduler, round, columns, scaled, leads, low, high } = this;
    let own = 0;
    for (let i = 0; i < columns.length; i++) {
      const value = values[at + columns[i]];
      if (!(value >= low && value <= high))
        refuseGain(`Round ${this.rounds + 1}`, this.experts[columns[i]], value, this.plan);
      scaled[i] = (this.losses ? high - value : value - low) / (high - low);
      own += this.weights[columns[i]] * scaled[i];
    }
    for (let i = 0; i < columns.length; i++) leads[i].add(scaled[i] - own);
    round.gains = scaled;
    scheduler.supply(round, 0, own);
    this.round = this.nextRound();
    this.review();
  }

  standing(): AllocationStanding {
    const { rounds, low, high, series } = this;
    const width = high - low;
    const gained = rounds - series.totals.loss;
    const inUnits = (gain: number): number =>
      this.losses ? rounds * high - width * gain : rounds * low + width * gain;
    const totals = Float64Array.from(this.leads, ({ value }) => inUnits(gained + value));
    const proven = provenBounds(
      this.plan,
      series.roster.names,
      rounds,
      gained + this.regret.best / width - 1e-9 * rounds,
    );
    const bounds = COMPARATORS.map((name) => [name, proven[name] < Infinity ? width * proven[name] : null]);
    return {
      rounds,
      total: inUnits(gained),
      totals: [...this.inCallersOrder(totals, new Float64Array(totals.length))],
      regret: { ...this.regret },
      bounds: Object.fromEntries(bounds),
      trust: this.trust,
      worstTrail: series.totals.worstTrail,
    };
  }

  private nextRound(): Round {
    const { scheduler, series, list } = this;
    scheduler.advance(series.pool, series.rounds, Infinity, Number.NaN);
    const round = scheduler.add(series, series.rounds, list, 0, 1) as Round;
    scheduler.issue(series.pool, list);
    return round;
  }

  private review(): void {
    const { leads, columns, regret } = this;
    this.inCallersOrder(this.round.issued, this.weights);
    let best = -Infinity;
    let worst = Infinity;
    let sum = 0;
    let mixed = 0;
    for (let i = 0; i < leads.length; i++) {
      const lead = leads[i].value;
      if (lead > best) best = lead;
      if (lead < worst) worst = lead;
      sum += lead;
      mixed += this.mixture[columns[i]] * lead;
    }
    const width = this.high - this.low;
    regret.best = width * best;
    regret.average = (width * sum) / leads.length;
    regret.worst = width * worst;
    regret.mixture = width * mixed;
  }

  private inCallersOrder(values: Float64Array, into: Float64Array): Float64Array {
    for (let i = 0; i < this.columns.length; i++) into[this.columns[i]] = values[i];
    return into;
  }
}

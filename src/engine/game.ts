import { quote, SafehedgeError } from "../base/errors.ts";
import { Sum } from "../base/sum.ts";
import { refuseInput } from "./arguments.ts";
import { Engine } from "./engine.ts";
import type { Options } from "./options.ts";
import { COMPARATORS, mixtureOf, provenBounds, type Regrets } from "./regrets.ts";
import type { Ticket } from "./round.ts";
import { checkNames, flagOf, type Plan, planFor, type Settings } from "./settings.ts";
import type { Track } from "./track.ts";

/** Options that speak of forecasts and their outcomes. */
const FORECAST_OPTIONS = ["loss", "tau", "gradient", "block", "delay", "patience", "pool", "perHorizon"] as const;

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
  if (stray) throw new SafehedgeError("option", `${flagOf(stray)} is for forecasts, not gains. Leave it out.`);
  if (losses !== undefined && typeof losses !== "boolean") {
    throw new SafehedgeError("option", `--losses must be true or false, not ${quote(losses)}.`);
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
  const cause = Number.isNaN(value)
    ? "the number is missing. Every expert needs one in every round"
    : `${value} is outside the range ${low} to ${high}. Give the true bounds with --range, or correct it`;
  refuseInput(`${place}, expert ${quote(expert)}: ${cause}.`);
}

/** The paper's setting, round by round. Its vectors are in the caller's order of experts, and are reused. */
export class Game {
  readonly engine: Engine;
  readonly track: Track;
  /** The coming round's weights. */
  readonly weights: Float64Array;
  /** The fixed mixture D. */
  readonly mixture: Float64Array;
  /** Kept up to date after every round. */
  readonly regret = { best: 0, average: 0, worst: 0, mixture: 0 };
  /** Each expert's gains less ours, scaled to [0, 1], in the roster's order. */
  readonly leads: Sum[];
  ticket: Ticket;

  private readonly columns: Int32Array;
  private readonly scaled: Float64Array;
  private readonly low: number;
  private readonly high: number;

  /** `resume` replaces the fresh series and its first round. */
  constructor(
    readonly plan: Plan,
    readonly experts: readonly string[],
    readonly losses = false,
    resume?: (engine: Engine, leads: Sum[]) => { track: Track; ticket: Ticket },
  ) {
    [this.low, this.high] = rangeOf(plan.settings);
    this.engine = new Engine(plan);
    this.leads = experts.map(() => new Sum());
    const { track, ticket } = resume?.(this.engine, this.leads) ?? this.begin();
    this.track = track;
    this.ticket = ticket;
    this.columns = track.roster.lineUp(experts).columns;
    this.scaled = new Float64Array(experts.length);
    this.weights = new Float64Array(experts.length);
    this.mixture = this.inCallersOrder(mixtureOf(plan, track.roster), new Float64Array(experts.length));
    this.review();
  }

  get rounds(): number {
    return this.track.score.rounds;
  }

  get trust(): number {
    return this.engine.reopen(this.track, this.ticket).trust;
  }

  /** Plays the round whose numbers start at `values[at]`. If it refuses one, nothing has changed. */
  play(values: Float64Array, at = 0): void {
    const { engine, track, columns, scaled, leads, low, high } = this;
    let own = 0;
    for (let i = 0; i < columns.length; i++) {
      const value = values[at + columns[i]];
      if (!(value >= low && value <= high))
        refuseGain(`Round ${this.rounds + 1}`, this.experts[columns[i]], value, this.plan);
      scaled[i] = (this.losses ? high - value : value - low) / (high - low);
      own += this.weights[columns[i]] * scaled[i];
    }
    for (let i = 0; i < columns.length; i++) leads[i].add(scaled[i] - own);
    engine.score(track, this.ticket, scaled);
    this.ticket = engine.allocate(track);
    this.review();
  }

  standing(): AllocationStanding {
    const { rounds, low, high, track } = this;
    const width = high - low;
    const gained = rounds - track.score.ourLoss;
    const inUnits = (gain: number): number =>
      this.losses ? rounds * high - width * gain : rounds * low + width * gain;
    const totals = Float64Array.from(this.leads, ({ value }) => inUnits(gained + value));
    const proven = provenBounds(this.plan, track.roster, rounds, gained + this.regret.best / width - 1e-9 * rounds);
    const bounds = COMPARATORS.map((name) => [name, proven[name] < Infinity ? width * proven[name] : null]);
    return {
      rounds,
      total: inUnits(gained),
      totals: [...this.inCallersOrder(totals, new Float64Array(totals.length))],
      regret: { ...this.regret },
      bounds: Object.fromEntries(bounds),
      trust: this.trust,
      worstTrail: track.score.worstTrail,
    };
  }

  private begin(): { track: Track; ticket: Ticket } {
    const track = this.engine.track("");
    this.engine.declare(track, this.experts);
    return { track, ticket: this.engine.allocate(track) };
  }

  private review(): void {
    const { leads, columns, regret } = this;
    this.inCallersOrder(this.engine.reopen(this.track, this.ticket).issued, this.weights);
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

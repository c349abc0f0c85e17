import type { Forecaster } from "../forecasters/forecaster.ts";
import { buildForecaster } from "../methods/build.ts";
import { Desks, Guest } from "./desks.ts";
import type { Learners } from "./learners.ts";
import type { Plan } from "./settings.ts";

/** This many series get a bulky learner of their own. Later ones take turns at a desk. */
const MOST_SEATED = 2000;

/** Gives each series its learners: its own, the pool's, or a place at a desk. */
export class LearnerMaker {
  private readonly desks: Desks[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly pool: Learners | undefined,
  ) {}

  /** What makes each lane's learner, for a series that comes after this many others and has this horizon. */
  forSeries(before: number, rounds = Number.NaN): (lane: number) => Forecaster {
    return this.plan.method.bulky && before >= MOST_SEATED ? this.guest : (lane) => this.own(lane, rounds);
  }

  private own(lane: number, rounds: number): Forecaster {
    const { method, context } = this.plan;
    const shared = this.pool?.at(lane);
    if (shared) return shared.forSeries?.() ?? shared;
    return buildForecaster(method, Object.is(rounds, context.rounds) ? context : { ...context, rounds });
  }

  private readonly guest = (lane: number): Forecaster => {
    const shared = this.pool?.at(lane);
    if (shared && !shared.forSeries) return shared;
    this.desks[lane] ??= new Desks(() => this.own(lane, this.plan.context.rounds));
    return new Guest(this.desks[lane]);
  };
}

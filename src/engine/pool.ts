import { Heap } from "../base/heap.ts";
import type { Batch, Learner, RoundView } from "../learners/learner.ts";
import { buildLearner } from "../methods/build.ts";
import { checkCount, weightsOf } from "./roster.ts";
import type { Series } from "./series.ts";
import type { Plan } from "./settings.ts";

/** Series that share a clock and a learner. Without pooling, each series has a pool of its own. */
export class Pool {
  /** Everyone who has forecast for one of its series, in order of joining. */
  readonly experts: string[] = [];
  /** Those that have experts, by their numbers. */
  readonly members: Series[] = [];
  /** One learner, or one for each horizon, made when first needed. */
  readonly learners: Learner[] = [];
  /** Series that may have outcomes to release, by the earliest time of one. */
  readonly waking = new Heap<Series>();
  /** The latest moment before which it learned something. A round of an earlier moment must not follow the learner. */
  learnedAt = -Infinity;
  private readonly numbers = new Map<string, number>();

  constructor(
    readonly name: string,
    private readonly plan: Plan,
    /** The number of rounds that the method is told to expect, or NaN. */
    readonly expectedRounds: number,
  ) {}

  /** The learner of a horizon. */
  learnerAt(horizon: number): Learner {
    const lane = this.plan.settings.perHorizon ? horizon : 0;
    return this.learners[lane] ?? this.openLane(lane);
  }

  numberOf(expert: string): number {
    let number = this.numbers.get(expert);
    if (number === undefined) {
      number = this.experts.push(expert) - 1;
      this.numbers.set(expert, number);
    }
    return number;
  }

  /** Takes note of a series' experts, who have grown. */
  enrol(series: Series): void {
    const { names } = series.roster;
    series.ids = Int32Array.from(names, (name) => this.numberOf(name));
    checkCount(this.plan, names.length, this.experts.length);
    if (series.number < 0) series.number = this.members.push(series) - 1;
    for (const lane of this.lanes()) this.learners[lane].enrol(series.number, series.ids);
  }

  /** The horizons that have a learner. */
  lanes(): number[] {
    return Object.keys(this.learners).map(Number);
  }

  /** Has a series looked at by the first moment that forecasts only later times than this. */
  wake(series: Series, time: number): void {
    if (time >= series.wakeTime) return;
    series.wakeTime = time;
    this.waking.push(time, series);
  }

  learn(batch: Batch): void {
    if (!this.plan.settings.perHorizon) this.learnerAt(0).learn(batch);
    else for (const [horizon, part] of byHorizon(batch)) this.learnerAt(horizon).learn(part);
  }

  propose(batch: Batch): void {
    if (!this.plan.settings.perHorizon) this.learnerAt(0).propose(batch);
    else for (const [horizon, part] of byHorizon(batch)) this.learnerAt(horizon).propose(part);
  }

  private openLane(lane: number): Learner {
    const { method, context, prior } = this.plan;
    const rounds = this.expectedRounds;
    const own = Object.is(rounds, context.rounds) ? context : { ...context, rounds };
    const learner = buildLearner(method, own, () => weightsOf(this.experts, prior));
    for (const { number, ids } of this.members) learner.enrol(number, ids);
    this.learners[lane] = learner;
    return learner;
  }
}

function byHorizon({ length, rounds, rows }: Batch): [number, Batch][] {
  const parts = new Map<number, { rounds: RoundView[]; rows: number[] }>();
  for (let j = 0; j < length; j++) {
    const horizon = rounds[j].horizon[rows[j]];
    const part = parts.get(horizon) ?? { rounds: [], rows: [] };
    parts.set(horizon, part);
    part.rounds.push(rounds[j]);
    part.rows.push(rows[j]);
  }
  return [...parts].map(([horizon, part]) => [
    horizon,
    { length: part.rows.length, rounds: part.rounds, rows: Int32Array.from(part.rows) },
  ]);
}

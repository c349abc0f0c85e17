import type { StateTree } from "../base/state.ts";
import type { Forecaster } from "../forecasters/forecaster.ts";
import type { Roster } from "./roster.ts";

/** The learners of a series or of the pool: one, or one per horizon, each made when first needed. */
export class Learners {
  private readonly byLane: (Forecaster | undefined)[] = [];

  constructor(
    public roster: Roster,
    private readonly create: (lane: number) => Forecaster,
    /** Learners that belong to the pool, which resizes and stores them itself. */
    private readonly pool?: Learners,
  ) {}

  at(lane: number): Forecaster {
    return this.byLane[lane] ?? this.open(lane);
  }

  admit(roster: Roster): void {
    this.roster = roster;
    for (const lane of this.ownLanes()) this.at(lane).resize(roster.prior);
  }

  /** The lanes whose learners are stored here. */
  ownLanes(): number[] {
    const lanes = Object.keys(this.byLane).map(Number);
    return lanes.filter((lane) => this.byLane[lane] !== this.pool?.at(lane));
  }

  get state(): StateTree {
    return this.ownLanes().map((lane) => this.at(lane).state);
  }

  private open(lane: number): Forecaster {
    const learner = this.create(lane);
    if (learner !== this.pool?.at(lane)) learner.resize(this.roster.prior);
    this.byLane[lane] = learner;
    return learner;
  }
}

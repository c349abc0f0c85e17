import type { StateTree } from "../base/state.ts";
import type { Forecaster } from "../forecasters/forecaster.ts";
import { buildForecaster } from "../methods/build.ts";
import { Net } from "../net/net.ts";
import { Score } from "../net/score.ts";
import type { Learners } from "./learners.ts";
import type { Roster } from "./roster.ts";
import { Scorecard } from "./scorecard.ts";
import type { Plan } from "./settings.ts";
import { Timeline } from "./timeline.ts";

/** Everything about one series: its experts, learners, net and pending forecasts. */
export class Track {
  readonly learners: Learners;
  readonly baseline: Forecaster;
  readonly score: Score;
  readonly net: Net | undefined;
  readonly scorecard: Scorecard | undefined;
  readonly timeline = new Timeline();
  readonly counts = { issued: 0, givenUp: 0, empty: 0, latestScored: -1 };

  constructor(
    readonly name: string,
    /** The horizon, for methods that need one. */
    readonly rounds: number,
    plan: Plan,
    learners: Learners,
    scoreExperts: boolean,
  ) {
    const { context, settings } = plan;
    this.learners = learners;
    this.baseline = buildForecaster(plan.baseline, context);
    this.score = new Score(context.loss.badRound);
    this.net = settings.net ? new Net(context.loss, this.score, settings.budget) : undefined;
    this.scorecard = scoreExperts ? new Scorecard() : undefined;
  }

  get roster(): Roster {
    return this.learners.roster;
  }

  /** Moves to a roster that extends the present one. */
  admit(roster: Roster): void {
    this.learners.admit(roster);
    this.baseline.resize(roster.baselineWeights);
    this.scorecard?.resize(roster.names.length);
  }

  get state(): StateTree {
    const { learners, score, net, scorecard, timeline, counts } = this;
    return { learners: learners.state, score, net: net?.state, scorecard, timeline: timeline.state, counts };
  }
}

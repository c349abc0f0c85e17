import type { Engine } from "./engine.ts";
import type { Track } from "./track.ts";

/** How a series stands against its baseline. Losses are totals over the scored rounds. */
export interface Standing {
  readonly scored: number;
  readonly pending: number;
  readonly givenUp: number;
  readonly loss: number;
  readonly baselineLoss: number;
  /** The baseline's loss less ours. */
  readonly lead: number;
  /** The baseline's largest loss in one round. */
  readonly badRound: number;
  /** What may still be lost under the promise: the lead, plus the budget in bad rounds. */
  readonly cushion: number;
  /** The furthest that we were ever behind, in bad rounds. The net keeps it within the budget. */
  readonly worstTrail: number;
}

export function standingOf({ plan }: Engine, { score, counts }: Track): Standing {
  const lead = score.lead.value;
  return {
    scored: score.rounds,
    pending: counts.issued - score.rounds - counts.givenUp,
    givenUp: counts.givenUp,
    loss: score.ourLoss,
    baselineLoss: score.baselineLoss,
    lead,
    badRound: score.badRound,
    cushion: lead + plan.settings.budget * score.badRound,
    worstTrail: score.worstTrail,
  };
}

/** The geometric mean of the series' losses over their baselines'. Those in which either is 0 have no say. */
export function typicalRatio(ratios: readonly number[]): number | null {
  const logs = ratios.map(Math.log).filter(Number.isFinite);
  return logs.length > 0 ? Math.exp(logs.reduce((sum, log) => sum + log) / logs.length) : null;
}

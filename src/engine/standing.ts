import type { Series } from "./series.ts";
import type { Plan } from "./settings.ts";

/** How a series stands against its baseline. Counts are of rows, and losses are totals over the scored ones. */
export interface Standing {
  readonly scored: number;
  readonly pending: number;
  readonly givenUp: number;
  readonly loss: number;
  readonly baselineLoss: number;
  /** The baseline's loss less ours. */
  readonly lead: number;
  /** The largest lead so far, and at least 0. */
  readonly bestLead: number;
  /** The baseline's largest loss in one round. */
  readonly badRound: number;
  /** What may still be lost under the promise: the lead, less half of the best lead, plus the budget in bad rounds. */
  readonly cushion: number;
  /** The furthest that the lead was ever below half of the best lead, in bad rounds. The net keeps it within the budget. */
  readonly worstTrail: number;
}

/** `totals` may run ahead of the series' own, by counting outcomes that are not due yet. */
export function standingOf(series: Series, { settings }: Plan, totals = series.totals): Standing {
  return {
    scored: totals.rows,
    pending: series.pendingRows - (totals.rows - series.totals.rows),
    givenUp: series.givenUpRows,
    loss: totals.loss,
    baselineLoss: totals.baselineLoss,
    lead: totals.lead.value,
    bestLead: totals.bestLead,
    badRound: totals.badRound,
    cushion: totals.cushion(settings.budget),
    worstTrail: totals.worstTrail,
  };
}

/**
 * One contender's loss over another's, with series counting alike whatever their size. Each pair of totals is divided by
 * its sum first, so that no series is left out for having no loss on one side.
 */
export function typicalRatio(pairs: readonly (readonly [number, number])[]): number | null {
  let [ours, theirs] = [0, 0];
  for (const [one, other] of pairs) {
    if (one + other > 0) [ours, theirs] = [ours + one / (one + other), theirs + other / (one + other)];
  }
  return theirs > 0 ? ours / theirs : null;
}

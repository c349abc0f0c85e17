import type { Alert } from "../engine/alerts.ts";
import type { Shape } from "../engine/chunk.ts";
import type { Settings } from "../engine/settings.ts";
import type { Standing } from "../engine/standing.ts";
import type { Reading } from "../layouts/dataset.ts";

/** An issued forecast whose outcome is not known. Quantiles and categories have one value each. */
export interface PendingForecast {
  /** As the input spelled it; null without a time column. */
  readonly time: string | null;
  readonly combined: number | readonly number[];
  readonly baseline: number | readonly number[];
  readonly levels?: readonly number[];
}

export interface SeriesSummary extends Standing {
  /** Empty when the input has one series. */
  readonly name: string;
  /** The weights behind the latest forecast, without the experts who were absent from it. */
  readonly weights: Readonly<Record<string, number>>;
  readonly offset: number;
  /** How far the net followed the learner in the latest forecast, from 0 to 1. */
  readonly trust: number | null;
  /** The forecasts that come after the last known outcome. */
  readonly next: readonly PendingForecast[];
}

export interface ExpertSummary {
  readonly name: string;
  /** Scored rounds in which it gave a forecast. */
  readonly rounds: number;
  /** Its mean loss in those rounds. */
  readonly loss: number | null;
  /** Its loss over the baseline's, in those same rounds. */
  readonly relativeLoss: number | null;
}

/** How often the outcome fell inside a central interval. */
export interface Coverage {
  readonly nominal: number;
  readonly combined: number;
  readonly baseline: number;
}

/** Something simple that the combination is set beside. Its ratios are our loss over its, so that above 1 it won. */
export interface Rival {
  readonly kind: "average" | "median" | "expert" | "published";
  /** Of the best single expert, for whom the baseline stands in where it is absent; or of a hub's own ensemble. */
  readonly name?: string;
  /** The scored rows that the figures cover, and its mean loss in them. */
  readonly rounds: number;
  readonly loss: number;
  readonly relativeLoss: number | null;
  /** The same with series counting alike, whatever their size. */
  readonly typicalRelativeLoss: number | null;
}

export interface QuantileScores {
  /** The scored rows that they cover: all, unless some were scored by release 0.1.0. */
  readonly rounds: number;
  /** The mean weighted interval score: twice the mean pinball loss over the levels. */
  readonly wis: number;
  readonly baselineWis: number;
  readonly coverage: readonly Coverage[];
}

/** The account of one kind of forecast. Its `rounds` count rows. Losses are means per scored row, and null while nothing is scored. */
export interface PartSummary {
  readonly part: string;
  readonly shape: Shape;
  readonly settings: Settings;
  readonly rounds: {
    readonly scored: number;
    readonly pending: number;
    readonly givenUp: number;
    /** Rows without any forecast. */
    readonly empty: number;
    /** Rows that shared their time with the row before, and so its round. */
    readonly repeatedTimes: number;
  };
  readonly loss: number | null;
  readonly baselineLoss: number | null;
  /** Our loss over the baseline's. */
  readonly relativeLoss: number | null;
  /** The same with series counting alike, whatever their size. */
  readonly typicalRelativeLoss: number | null;
  /** The baseline's total loss less ours. */
  readonly lead: number;
  /** The worst of any series, in its own bad rounds. */
  readonly worstTrail: number;
  readonly rivals: readonly Rival[];
  readonly experts: readonly ExpertSummary[];
  readonly series: readonly SeriesSummary[];
  readonly quantiles?: QuantileScores;
}

/** What a run with a state file made of its rows. */
export interface DailyCounts {
  /** Forecast for the first time. */
  issued: number;
  /** Issued by an earlier run, and repeated as they were. */
  repeated: number;
  /** Of those, rows whose experts' forecasts have changed, too late. */
  changed: number;
  /** Pending forecasts whose experts have changed theirs, and that were issued anew. */
  replaced: number;
  /** Issued by an earlier run at other quantile levels, and left out of the outputs. */
  otherLevels: number;
  /** Before what the state remembers, and left out of the outputs. */
  older: number;
  /** Outcomes that arrived for pending forecasts. */
  outcomes: number;
  /** Outcomes that are kept for forecasts not made yet. */
  early: number;
  /** Outcomes that differ from the one that was counted, and now count in its place. */
  revised: number;
  /** Outcomes that differ too, but are too old to be counted anew. */
  revisedTooLate: number;
  /** Outcomes that came after they were given up. */
  tooLate: number;
  /** Outcomes given up in this run. */
  givenUp: number;
  /** Outcomes whose series or time no forecast has. */
  unmatched: number;
}

/** What `combine` found: plain JSON. The headline part is at the top. */
export interface Summary extends PartSummary {
  readonly reading: Reading;
  /** Further kinds of forecast in the same input, such as the intervals around points. */
  readonly otherParts: readonly PartSummary[];
  readonly alerts: readonly Alert[];
  readonly daily?: DailyCounts;
  readonly notes: readonly string[];
}

export function relativeLossOf({ loss, baselineLoss }: Standing): number | null {
  return baselineLoss > 0 ? loss / baselineLoss : null;
}

/** The order in which series are shown everywhere. Those with nothing to compare come last. */
export function worstFirst<T extends Standing>(series: readonly T[]): T[] {
  return series.toSorted((a, b) => (relativeLossOf(b) ?? -1) - (relativeLossOf(a) ?? -1));
}

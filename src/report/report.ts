import type { Calibration } from "../jobs/history/calibration.ts";
import type { SeriesHistory } from "../jobs/history/recorder.ts";
import type { Coverage } from "../jobs/summary.ts";
import type { Shape } from "../losses/shape.ts";

/** Everything that a report shows, as plain data: it crosses from a worker, and is embedded in the file. */
export interface Report {
  /** The input's name. */
  readonly title: string;
  readonly alerts?: readonly string[];
  /** One for each kind of forecast in the input, the headline first. */
  readonly chapters: readonly Chapter[];
  /** How the input was read, as pairs of a heading and its text. */
  readonly reading: readonly (readonly [string, string])[];
  readonly command: string;
}

export interface Chapter {
  /** Says what this chapter is about, if it is not the headline. */
  readonly heading?: string;
  readonly verdict: string;
  readonly sentences: readonly string[];
  readonly terms: Terms;
  readonly rankings: readonly Ranking[];
  readonly tables: readonly Listing[];
  /** For probabilities of an event. */
  readonly calibration?: Calibration;
  readonly coverage?: readonly Coverage[];
  /** Left out when there is one series. */
  readonly overview?: Overview;
  /** The series that have charts, worst first. */
  readonly details: readonly Detail[];
}

/** What the charts call things, and what they measure in. */
export interface Terms {
  readonly shape: Shape;
  /** Such as `the combined forecast`. */
  readonly subject: string;
  /** Such as `the average`. */
  readonly baseline: string;
  /** Such as `square loss` or `gain`. */
  readonly measure: string;
  /** What one unit of a history's lead is worth: 1, or the width of the range of gains. */
  readonly unit: number;
  /** In bad rounds; null without the net. */
  readonly budget: number | null;
  readonly outcome: string;
  /** The time column's name, or null where rounds are counted. */
  readonly time: string | null;
  readonly dated: boolean;
}

/** A small table of text. */
export interface Listing {
  readonly title: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly string[])[];
  readonly note?: string;
}

export interface Ranking {
  readonly title: string;
  readonly about: string;
  /** The headings of each row's cells. */
  readonly head: readonly string[];
  /** Best first. */
  readonly rows: readonly Ranked[];
  /** Small print under the table. */
  readonly remarks?: readonly string[];
}

export interface Ranked {
  readonly name: string;
  readonly kind: "ours" | "baseline" | "expert" | "method" | "hindsight";
  /** How much better than the baseline, on any scale; null if unknown. */
  readonly edge: number | null;
  readonly cells: readonly string[];
}

/** A tuple, since thousands of them are embedded. The lead and the trail are in the series' own bad rounds. */
export type SeriesRow = readonly [
  name: string,
  rounds: number,
  relativeLoss: number,
  lead: number,
  worstTrail: number,
  favourite: string,
];

export interface Overview {
  readonly count: number;
  /** Worst first. Of very many series, only the worst are listed. */
  readonly rows: readonly SeriesRow[];
  /** The share of the baseline's loss that was saved, at evenly spaced ranks from the worst series to the best. */
  readonly savings: readonly number[];
  /** How many series have such a share. */
  readonly ranked: number;
}

export interface Detail extends SeriesHistory {
  readonly name: string;
  /** How this series fared, where there are several. */
  readonly sentence?: string;
  readonly next?: Listing;
}

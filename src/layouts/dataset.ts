import type { Forecasts, Issued, Shape, Timing } from "../engine/chunk.ts";
import type { FormatOptions, LeftOut, OutputColumn, TableDescription } from "../formats/table.ts";

export const PERIODS = ["day", "week", "month", "quarter"] as const;
export type Period = (typeof PERIODS)[number];

/** What settles the meaning of a table, mostly by giving a column its role. Each has the flag of the same name. */
export interface LayoutOptions extends FormatOptions {
  actual?: string;
  time?: string;
  /** Several columns may identify a series together. */
  series?: readonly string[];
  /** When each forecast was made. */
  cutoff?: string;
  /** In place of a cutoff: which rows of a series were forecast together, before the first of them happened. */
  window?: string;
  /** In place of a cutoff: how many steps ahead each row was forecast. */
  horizon?: string;
  /** In a long table, the expert of each row. */
  model?: string;
  /** In a long table or a model's own file, the forecasts. */
  value?: string;
  /** The level of each row. */
  quantile?: string;
  /** The category of each row. */
  category?: string;
  /** The group of series that each series learns with. */
  poolBy?: string;
  /** What the outcomes of 0 at the end of a series are. */
  finalZeros?: "unknown" | "real";
  /** Times in the same period are one time. `none` says that those which differ are meant to. */
  align?: Period | "none";
  /** These are experts whatever they look like, and no others are. */
  experts?: readonly string[];
  exclude?: readonly string[];
  /** `log` and `brier` make the forecasts probabilities; `percentage` and the rest leave them points. */
  loss?: string;
  /** A daily job may bring outcomes without forecasts, or forecasts without a column of outcomes. */
  partial?: boolean;
  /** Outcomes that come without forecasts are the names of categories. */
  namedOutcomes?: boolean;
  /** The experts of earlier runs, which are never taken for anything else. It is called only in a doubt. */
  knownExperts?: () => Iterable<string>;
}

/** One kind of forecast in a dataset, combined under its own loss and promise. Most datasets have one. */
export interface Part {
  readonly name: string;
  readonly shape: Shape;
  /** The part whose combined point must lie inside these quantiles. It comes earlier in each run of rows. */
  readonly anchor?: string;
  /** Settings that suit this part, where the user gave none. */
  readonly defaults?: { readonly baseline?: string; readonly loss?: string };
}

/** A run of rounds in input order: one forecast of one time of one series each. */
export interface Rows extends Timing {
  /** The key columns, named and spelled as in the input. Empty when the input has none. */
  readonly keys: readonly OutputColumn[];
  /** Indexed like the dataset's parts, with a gap for a part that has nothing in these rows. */
  readonly parts: readonly (Forecasts | undefined)[];
  place(row: number): string;
}

export const HUB_LAYOUT = "hubverse hub";

/** The kinds of column that say when forecasts were made. */
export type TimingKind = "cutoff" | "window" | "horizon";

/** How the input was understood. Plain JSON, for the summary. */
export interface Reading {
  /** Such as `wide`, `long` or `Nixtla cross-validation`. */
  readonly layout: string;
  readonly files: readonly TableDescription[];
  /** How the input says when its forecasts were made, if it does. */
  readonly timing?: TimingKind;
  /** The input column in each role. */
  readonly columns: {
    readonly actual?: string;
    readonly time?: string;
    readonly series?: readonly string[];
    readonly cutoff?: string;
    readonly window?: string;
    readonly horizon?: string;
    readonly poolBy?: string;
    readonly model?: string;
    readonly value?: string;
    readonly quantile?: string;
  };
  /** Every expert, in input order. */
  readonly experts: readonly string[];
  readonly leftOut: readonly LeftOut[];
  readonly notes: readonly string[];
}

/** An outcome that came without a forecast, and may settle one from an earlier run. */
export interface LoneOutcome {
  readonly series: string;
  readonly time: number;
  /** Which of the rows at that time it belongs to, from 0. */
  readonly nth: number;
  /** A number, or the name of a category. */
  readonly actual: number | string;
}

/** Forecasts and outcomes, whatever their layout. */
export interface Dataset {
  /** The first part is the headline. */
  readonly parts: readonly Part[];
  /** Reads from the top. It may be called again, and never reuses the arrays that it has yielded. */
  rows(): AsyncIterable<Rows>;
  /** The columns of `--out` for these rows, given what each part issued for them. */
  output(rows: Rows, issued: readonly (Issued | undefined)[]): OutputColumn[];
  /** Complete once the rows have ended. */
  describe(): Reading;
  /** Under `partial`, where the input may also have no parts at all. */
  readonly loneOutcomes?: readonly LoneOutcome[];
}

import type { LayoutOptions } from "./dataset.ts";
import { type Header, listed } from "./header.ts";
import { CUTOFF, MAYBE_OUTCOME, OUTCOME, OUTCOME_PHRASE, SERIES } from "./names.ts";
import { rowsRepeat } from "./patterns.ts";
import { findTime } from "./time-column.ts";

/** The columns that say which round a row belongs to, and how it turned out. */
export interface KeyColumns {
  readonly series: readonly number[];
  readonly cutoff?: number;
  readonly time?: number;
  readonly actual?: number;
}

/** Whether two of the first rows have one series, cutoff and time. */
export function keysRepeat(header: Header, { series, cutoff, time }: KeyColumns): boolean {
  return time !== undefined && rowsRepeat(header, [...series, cutoff ?? time, time]);
}

/** Takes the columns that flags name, and then those with usual names. `isExpert` protects those named as experts. */
export function takeKeyColumns(
  header: Header,
  options: LayoutOptions,
  isExpert: (column: number) => boolean,
): KeyColumns {
  const named = (name: string | undefined): number | undefined =>
    header.take(name === undefined ? undefined : header.called(name)[0]);
  const usual = (names: readonly string[], fits = (_: number): boolean => true): number | undefined =>
    header.take(header.first(names, (column) => !isExpert(column) && fits(column)));
  // An `origin` of text is a place, but a `cutoff` that cannot be read must be refused.
  const mayBeCutoff = (column: number): boolean => !header.is(column, "text") || header.plain[column] !== "origin";

  const givenSeries = (options.series ?? []).map(named).filter((column) => column !== undefined);
  // fable's forecasts have distributions under the outcome's name.
  const hasDistributions = header.has(".mean") && header.is(header.called(options.actual ?? "")[0], "text");
  const given = {
    actual: hasDistributions ? undefined : named(options.actual),
    time: named(options.time),
    cutoff: named(options.cutoff),
  };
  const series = givenSeries.length > 0 ? givenSeries : [usual(SERIES)].filter((column) => column !== undefined);
  const actual = given.actual ?? (options.actual === undefined ? takeOutcome(header, isExpert) : usual(OUTCOME));
  const cutoff = given.cutoff ?? usual(CUTOFF, mayBeCutoff);
  const time = given.time ?? header.take(findTime(header, isExpert));
  if (cutoff === undefined) return { series, time, actual };
  if (time !== undefined) {
    checkComparable(header, cutoff, time);
    return { series, cutoff, time, actual };
  }
  // By itself, a `forecast_date` is the date that was forecast.
  if (given.cutoff === undefined && header.plain[cutoff].startsWith("forecast_"))
    return { series, time: cutoff, actual };
  return header.refuse(
    `it has the cutoff ${header.show(cutoff)} but no time for each forecast. Name that column with --time`,
  );
}

/** Only cutoffs and times on one scale can tell which outcomes were known. */
function checkComparable(header: Header, cutoff: number, time: number): void {
  const [dates, numbers] = header.is(cutoff, "date") ? [cutoff, time] : [time, cutoff];
  if (!header.is(dates, "date") || !header.is(numbers, "number")) return;
  header.refuse(
    `${header.show(dates)} holds dates but ${header.show(numbers)} holds numbers, so cutoffs and times cannot be compared. Write both alike, or name other columns with --cutoff and --time`,
  );
}

function takeOutcome(header: Header, isExpert: (column: number) => boolean): number | undefined {
  const free = header.free().filter((column) => !isExpert(column));
  const tiers = [
    free.filter((column) => OUTCOME.includes(header.plain[column])),
    ...[(name: string) => MAYBE_OUTCOME.includes(name), (name: string) => OUTCOME_PHRASE.test(name)].map((fits) =>
      free.filter((column) => fits(header.plain[column]) && !header.is(column, "text", "date")),
    ),
  ];
  const found = tiers.find(({ length }) => length > 0) ?? [];
  if (found.length > 1) {
    header.refuse(
      `${listed(found.map((column) => header.names[column]))} may each be the outcome. Name it with --actual`,
    );
  }
  return header.take(found[0]);
}

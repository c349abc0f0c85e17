import { quote } from "../../base/errors.ts";
import type { LayoutOptions } from "../dataset.ts";
import { type Header, listed } from "../header.ts";
import { CUTOFF, MAYBE_OUTCOME, OUTCOME, OUTCOME_PHRASE, SERIES } from "../names.ts";
import { groupsOf } from "./patterns.ts";
import { findTime } from "./time-column.ts";
import { eachStepApart, findHorizon, findWindow, type TimingColumn } from "./timing-columns.ts";

/** The columns that say which round a row belongs to, and how it turned out. */
export interface KeyColumns {
  readonly series: readonly number[];
  readonly time?: number;
  readonly actual?: number;
  readonly timing?: TimingColumn;
  /** It is written out even where another column gives the timing. */
  readonly window?: number;
  /** The pool of each series. It may be one of the series' columns. */
  readonly group?: number;
}

/** Whether two of the first rows have one series and time, and were forecast together. */
export function keysRepeat(header: Header, { series, timing, time }: KeyColumns): boolean {
  return time !== undefined && groupsOf(header, [...series, timing?.column, time]).some(({ length }) => length > 1);
}

/** Takes the columns that options name, and then those with usual names. `isExpert` protects those named as experts. */
export function takeKeyColumns(
  header: Header,
  options: LayoutOptions,
  isExpert: (column: number) => boolean,
): KeyColumns {
  const usual = (names: readonly string[], fits = (_: number): boolean => true): number | undefined =>
    header.take(header.first(names, (column) => !isExpert(column) && fits(column)));
  // An `origin` of text is a place, but a `cutoff` that cannot be read must be refused.
  const mayBeCutoff = (column: number): boolean => !header.is(column, "text") || header.plain[column] !== "origin";

  const givenSeries = (options.series ?? []).flatMap((name) => header.takeCalled(name) ?? []);
  // fable's forecasts have distributions under the outcome's name.
  const hasDistributions = header.has(".mean") && header.is(header.called(options.actual ?? "")[0], "text");
  const given = {
    actual: hasDistributions ? undefined : header.takeCalled(options.actual),
    time: header.takeCalled(options.time),
    cutoff: header.takeCalled(options.cutoff),
    window: header.takeCalled(options.window),
    horizon: header.takeCalled(options.horizon),
  };
  const series = givenSeries.length > 0 ? givenSeries : [usual(SERIES)].filter((column) => column !== undefined);
  const group = options.poolBy === undefined ? undefined : header.called(options.poolBy)[0];
  if (group !== undefined && !series.includes(group)) header.take(group);
  const actual = given.actual ?? (options.actual === undefined ? takeOutcome(header, isExpert) : usual(OUTCOME));
  const isStated = given.window !== undefined || given.horizon !== undefined;
  let cutoff = given.cutoff ?? (isStated ? undefined : usual(CUTOFF, mayBeCutoff));
  let time = given.time ?? header.take(findTime(header, isExpert));
  if (given.cutoff !== undefined) time ??= usual(CUTOFF, (column) => header.plain[column].startsWith("forecast_"));
  // By itself, a `forecast_date` is the date that was forecast.
  if (time === undefined && cutoff !== given.cutoff && header.plain[cutoff ?? -1].startsWith("forecast_"))
    [time, cutoff] = [cutoff, undefined];

  const window = given.window ?? header.take(findWindow(header, time, isExpert));
  const keys = { series, time, actual, window, group };
  if (cutoff !== undefined) {
    if (time === undefined) refuseLoneCutoff(header, keys, cutoff, isExpert);
    checkComparable(header, cutoff, time);
    return { ...keys, timing: { by: "cutoff", column: cutoff } };
  }
  const horizon = given.horizon ?? (isStated ? undefined : header.take(findHorizon(header, keys, isExpert)));
  if (horizon !== undefined) return { ...keys, timing: { by: "horizon", column: horizon } };
  return { ...keys, timing: window === undefined ? undefined : { by: "window", column: window } };
}

function refuseLoneCutoff(
  header: Header,
  keys: KeyColumns,
  cutoff: number,
  isExpert: (column: number) => boolean,
): never {
  const horizon = findHorizon(header, keys, isExpert);
  const apart = horizon === undefined ? undefined : eachStepApart(header, keys, horizon, cutoff);
  return header.refuse(
    `it has the cutoff ${header.show(cutoff)} but not the time that each row forecasts`,
    [
      ...(apart ? [{ ...apart, set: { ...apart.set, time: header.names[cutoff] }, unset: ["cutoff"] }] : []),
      { advice: "If a column holds that time", choose: { option: "time", among: header.namesOf(header.free()) } },
    ],
    cutoff,
  );
}

/** Only cutoffs and times on one scale can tell which outcomes were known. */
function checkComparable(header: Header, cutoff: number, time: number): void {
  const [dates, numbers] = header.is(cutoff, "date") ? [cutoff, time] : [time, cutoff];
  if (!header.is(dates, "date") || !header.is(numbers, "number")) return;
  header.refuse(
    `${header.show(dates)} holds dates but ${header.show(numbers)} holds numbers, so cutoffs and times cannot be compared`,
    [
      {
        advice: "If a series' rows with one cutoff start right after it",
        set: { window: header.names[cutoff] },
        unset: ["cutoff"],
      },
      { advice: "Otherwise write both alike" },
    ],
    cutoff,
  );
}

function takeOutcome(header: Header, isExpert: (column: number) => boolean): number | undefined {
  const free = header.free().filter((column) => !isExpert(column));
  // Yes and no are 1 and 0.
  const holdsNumbers = (column: number): boolean =>
    !header.is(column, "text", "date") || !header.table.sampleNumbers(column).includes(Infinity);
  const tiers = [
    free.filter((column) => OUTCOME.includes(header.plain[column])),
    ...[(name: string) => MAYBE_OUTCOME.includes(name), (name: string) => OUTCOME_PHRASE.test(name)].map((fits) =>
      free.filter((column) => fits(header.plain[column]) && holdsNumbers(column)),
    ),
  ];
  const found = tiers.find(({ length }) => length > 0) ?? [];
  if (found.length > 1) {
    const names = header.namesOf(found);
    const remedies = names.map((actual) => ({
      advice: `If it is ${quote(actual)}`,
      set: { actual, exclude: names.filter((name) => name !== actual) },
    }));
    header.refuse(`${listed(names)} may each be the outcome`, remedies, found[0]);
  }
  return header.take(found[0]);
}

import type { LayoutOptions } from "./dataset.ts";
import { type Header, listed } from "./header.ts";
import { CUTOFF, MAYBE_OUTCOME, MAYBE_TIME, OUTCOME, OUTCOME_PHRASE, SERIES, TIME, UNNAMED } from "./names.ts";

/** The columns that say which round a row belongs to, and how it turned out. */
export interface KeyColumns {
  readonly series: readonly number[];
  readonly cutoff?: number;
  readonly time?: number;
  readonly actual?: number;
}

/** Takes the columns that flags name, and then those with usual names. `isExpert` protects those named as experts. */
export function takeKeyColumns(
  header: Header,
  options: LayoutOptions,
  isExpert: (column: number) => boolean,
): KeyColumns {
  const named = (name: string | undefined): number | undefined =>
    header.take(name === undefined ? undefined : header.called(name)[0]);
  const givenSeries = (options.series ?? []).map(named).filter((column) => column !== undefined);
  const given = { actual: named(options.actual), time: named(options.time), cutoff: named(options.cutoff) };
  const usual = (names: readonly string[]): number | undefined =>
    header.take(header.first(names, (column) => !isExpert(column)));

  const series = givenSeries.length > 0 ? givenSeries : [usual(SERIES)].filter((column) => column !== undefined);
  const actual = given.actual ?? (options.actual === undefined ? takeOutcome(header, isExpert) : usual(OUTCOME));
  const cutoff =
    given.cutoff ?? header.take(header.first(CUTOFF, (column) => !isExpert(column) && !header.is(column, "text")));
  const time = given.time ?? header.take(findTime(header, isExpert));
  if (time !== undefined || cutoff === undefined) return { series, cutoff, time, actual };
  if (given.cutoff === undefined && header.plain[cutoff].startsWith("forecast_"))
    return { series, time: cutoff, actual };
  return header.refuse(
    `it has the cutoff ${header.show(cutoff)} but no time for each forecast. Name that column with --time`,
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

export function findTime(header: Header, isExpert: (column: number) => boolean): number | undefined {
  const free = header.free().filter((column) => !isExpert(column));
  const dated = free.filter((column) => header.is(column, "date"));
  const usual = header.first([...TIME, ...MAYBE_TIME], (column) => dated.includes(column));
  if (usual !== undefined) return usual;
  // A short name such as `t` may well be an expert's.
  const numbered = header.first(
    TIME,
    (column) => free.includes(column) && (header.plain[column] !== "t" || isWhole(header, column)),
  );
  if (numbered !== undefined && (dated.length === 0 || header.plain[numbered] === "ds")) return numbered;
  if (dated.length > 1) {
    const unnamed = dated.find((column) => UNNAMED.test(header.names[column]));
    return (
      unnamed ??
      header.refuse(
        `${listed(dated.map((column) => header.names[column]))} all hold dates. Name one with --time, and any other with --cutoff`,
      )
    );
  }
  return dated[0] ?? findCount(header, free);
}

function isWhole(header: Header, column: number): boolean {
  return header.table.sample[column].every((text) => /^-?\d+(?:\.0)?$/.test(text));
}

/** A column such as `year` or `round` that counts the rows off by itself. */
function findCount(header: Header, free: readonly number[]): number | undefined {
  const counts = free.filter((column) => MAYBE_TIME.includes(header.plain[column]) && isWhole(header, column));
  const values = (column: number): number[] => header.table.sample[column].map(Number);
  const calendar = counts.filter((column) => header.plain[column] !== "index");
  const year = calendar.find((column) => header.plain[column] === "year");
  if (
    calendar.length > 1 &&
    year !== undefined &&
    values(year).every((value, row, all) => row === 0 || value <= all[row - 1]) &&
    new Set(values(year)).size > 1
  ) {
    header.refuse(
      "the newest rows come first, and the time is spread over several columns. Join them into one date, or sort the rows oldest first",
    );
  }
  if (calendar.length !== 1) return undefined;
  // Months and weeks that start over each year are no time; years and rounds never start over.
  const [column] = calendar;
  const numbers = values(column);
  const counting = numbers.every(
    (value, row) => row === 0 || Math.abs(value - numbers[row - 1]) <= 1 || value === numbers[0],
  );
  return counting && (["year", "round"].includes(header.plain[column]) || numbers.some((value) => value > 366))
    ? column
    : undefined;
}

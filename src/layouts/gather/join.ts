import { quote } from "../../base/errors.ts";
import { refuseInput } from "../../engine/arguments.ts";
import type { LoneOutcome } from "../dataset.ts";
import type { Roles } from "../roles.ts";
import type { Gatherer } from "./gatherer.ts";

function nameOf({ header }: Roles): string {
  return header.table.name;
}

/** Refuses tables whose keys cannot meet. One without any keys is joined by position instead. */
export function checkKeysAgree(main: Roles, other: Roles): void {
  const forecasts = other.forecasts.length > 0;
  const keyless = other.time === undefined && other.series.length === 0;
  const roles = [
    ...(keyless ? [] : (["series", "time"] as const)),
    ...(forecasts && !keyless ? (["cutoff"] as const) : []),
    ...(forecasts ? (["quantile", "category"] as const) : []),
  ];
  for (const role of roles) {
    const [mine, theirs] = [main, other].map((table) => [table[role] ?? []].flat().length);
    if (mine === theirs) continue;
    const [has, lacks] = mine > theirs ? [main, other] : [other, main];
    const column = has.header.show([has[role] ?? []].flat().at(-1) as number);
    refuseInput(
      `${nameOf(has)} has the ${role} column ${column}, but ${nameOf(lacks)} has none, so they cannot be joined. Give both files that column, under one name.`,
    );
  }
}

export function checkTimesAgree(tables: readonly Roles[]): void {
  const timed = tables.filter(({ time }) => time !== undefined);
  const [dated, plain] = [true, false].map((kind) =>
    timed.find(({ header }) => header.table.describe().dated === kind),
  );
  if (dated && plain)
    refuseInput(
      `${nameOf(dated)} gives times as dates, but ${nameOf(plain)} as numbers, so they cannot be joined. Write both as dates.`,
    );
}

/** Refuses two spellings of what is probably one series, where no file holds both. */
export function checkSpellings({ series, seriesByTable }: Gatherer): void {
  const loosely = new Map<string, number>();
  const holders = (number: number): Roles[] =>
    [...seriesByTable].filter(([, seen]) => seen.has(number)).map(([roles]) => roles);
  series.items.forEach((name, number) => {
    const loose = name
      .toLowerCase()
      .replace(/\b0+(?=\d)|\.0+\b/g, "")
      .replace(/\s+/g, "");
    const twin = loosely.get(loose);
    loosely.set(loose, number);
    if (twin === undefined || holders(number).some((roles) => seriesByTable.get(roles)?.has(twin))) return;
    refuseInput(
      `Series ${quote(series.items[twin])} in ${nameOf(holders(twin)[0])} does not join ${quote(name)} in ${nameOf(holders(number)[0])}. ` +
        "Ids are text, and one file has probably lost leading zeros or changed case. Spell them alike.",
    );
  });
}

/** Gives each round the outcome that stood apart for its series and time. Returns those that no round took. */
export function joinOutcomes(gatherer: Gatherer, partial: boolean): LoneOutcome[] {
  const { rounds, series } = gatherer;
  const { apart } = gatherer.outcomes;
  const { index } = rounds;
  const taken = new Uint8Array(apart.index.length);
  const outcomes = new Float64Array(taken.length > 0 ? rounds.length : 0).map((_, round) => {
    const entry = apart.index.find(index.series(round), 0, index.time(round), index.nth(round));
    if (entry < 0) return Number.NaN;
    taken[entry] = 1;
    return apart.actual[entry];
  });
  gatherer.outcomes.keep(Int32Array.from(outcomes.keys()), outcomes);

  const lone: LoneOutcome[] = [];
  for (let entry = 0; entry < taken.length; entry++) {
    const value = apart.actual[entry];
    if (taken[entry] === 1 || Number.isNaN(value)) continue;
    const [number, time, nth] = [apart.index.series(entry), apart.index.time(entry), apart.index.nth(entry)];
    const first = apart.index.find(number, 0, time);
    if (taken[first] === 1 && apart.actual[first] === value) continue;
    if (taken[first] === 1 && !partial) {
      const round = outcomes.findIndex((_, one) => index.series(one) === number && index.time(one) === time);
      refuseInput(
        `${rounds.place(round)}: there are two outcomes, ${apart.actual[first]} and ${value}. Delete one, or name the column that tells their series apart with --series.`,
      );
    }
    lone.push({ series: series.items[number], time, nth, actual: gatherer.outcomes.spelled(value) });
  }
  if (lone.length > 0 && !partial && !taken.includes(1)) explainNoMatch(gatherer, lone);
  return lone;
}

/** Outcomes that all come before the forecasts are only history. Any others were meant to join. */
function explainNoMatch({ rounds, series }: Gatherer, lone: readonly LoneOutcome[]): void {
  let earliest = Infinity;
  const forecast = new Set<string>();
  for (let round = 0; round < rounds.length; round++) {
    earliest = Math.min(earliest, rounds.index.time(round));
    forecast.add(series.items[rounds.index.series(round)]);
  }
  if (!lone.some((outcome) => forecast.has(outcome.series))) {
    refuseInput(
      `No outcome joins a forecast: the outcomes have series such as ${quote(lone[0].series)}, and the forecasts such as ${quote([...forecast][0])}. Spell them alike.`,
    );
  }
  if (lone.some(({ time }) => time > earliest)) {
    refuseInput(
      `No outcome joins a forecast, such as that of ${rounds.place(0)}. Check that the files agree on the time of day, the time zone and the day that stands for a week or month.`,
    );
  }
}

import { quote, SafehedgeError } from "../../base/errors.ts";
import type { Roles } from "../detect/roles.ts";

/** Refuses input that only a change to the files can mend. */
export function refuseInput(cause: string, advice: string, place?: string): never {
  throw new SafehedgeError("input", { place, cause, remedies: [{ advice }] });
}

function nameOf({ header }: Roles): string {
  return header.table.name;
}

/** Refuses tables whose keys cannot meet. One without any keys is joined by position instead. */
export function checkKeysAgree(main: Roles, other: Roles): void {
  const forecasts = other.forecasts.length > 0;
  const keyless = other.time === undefined && other.series.length === 0;
  const roles = [
    ...(keyless ? [] : (["series", "time"] as const)),
    ...(forecasts ? (["quantile", "category"] as const) : []),
  ];
  for (const role of roles) {
    const [mine, theirs] = [main, other].map((table) => [table[role] ?? []].flat().length);
    if (mine === theirs) continue;
    const [has, lacks] = mine > theirs ? [main, other] : [other, main];
    const column = has.header.show([has[role] ?? []].flat().at(-1) as number);
    refuseInput(
      `${nameOf(has)} has the ${role} column ${column}, but ${nameOf(lacks)} has none, so they cannot be joined`,
      "Give both files that column, under one name",
    );
  }
}

/** The first table of forecasts that states its timing decides how. One that does it otherwise must be the future. */
export function withOneTiming(tables: readonly Roles[]): Roles[] {
  const stating = tables.find(({ timing, forecasts }) => timing && forecasts.length > 0);
  return tables.map((roles) => {
    const { timing, header, forecasts } = roles;
    if (!timing || (forecasts.length > 0 && timing.by === stating?.timing?.by)) return roles;
    header.note(
      timing.column,
      forecasts.length > 0
        ? `${nameOf(stating as Roles)} gives the timing in another way`
        : "this is the file of outcomes",
    );
    return { ...roles, timing: undefined, window: undefined };
  });
}

export function checkTimesAgree(tables: readonly Roles[]): void {
  const timed = tables.filter(({ time }) => time !== undefined);
  const [dated, plain] = [true, false].map((kind) =>
    timed.find(({ header }) => header.table.describe().dated === kind),
  );
  if (dated && plain)
    refuseInput(
      `${nameOf(dated)} gives times as dates, but ${nameOf(plain)} as numbers, so they cannot be joined`,
      "Write both as dates",
    );
}

/** Refuses two spellings of what is probably one series, where no file holds both. */
export function checkSpellings(
  series: readonly string[],
  seriesByTable: ReadonlyMap<Roles, ReadonlySet<number>>,
): void {
  const loosely = new Map<string, number>();
  const holders = (number: number): Roles[] =>
    [...seriesByTable].filter(([, seen]) => seen.has(number)).map(([roles]) => roles);
  series.forEach((name, number) => {
    const loose = name
      .toLowerCase()
      .replace(/\b0+(?=\d)|\.0+\b/g, "")
      .replace(/\s+/g, "");
    const twin = loosely.get(loose);
    loosely.set(loose, number);
    if (twin === undefined || holders(number).some((roles) => seriesByTable.get(roles)?.has(twin))) return;
    refuseInput(
      `Series ${quote(series[twin])} in ${nameOf(holders(twin)[0])} does not join ${quote(name)} in ${nameOf(holders(number)[0])}. ` +
        "Ids are text, and one file has probably lost leading zeros or changed case",
      "Spell them alike",
    );
  });
}

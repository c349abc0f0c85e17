import { quote, SafehedgeError } from "../../base/errors.ts";
import { counted } from "../../base/text.ts";
import type { LeftOut } from "../../formats/table.ts";
import type { Dataset, LayoutOptions, Rows } from "../dataset.ts";
import { listed } from "../header.ts";
import { chooseIntervals } from "../intervals.ts";
import { outputColumns } from "../output.ts";
import { leaveUnusedIntervals, partsOf, readingOf } from "../reading.ts";
import { type Roles, rowIsRound } from "../roles.ts";
import { Gatherer } from "./gatherer.ts";
import { checkKeysAgree, checkSpellings, checkTimesAgree, joinOutcomes } from "./join.ts";
import type { Pile } from "./pile.ts";

/** Says whose forecasts lacked a level or category. */
function incompleteIn({ incomplete }: Pile): LeftOut[] {
  return [...incomplete].map(([expert, count]) => ({
    what: `${counted(count, "forecast")} of ${quote(expert)}`,
    reason: "some levels or categories are missing",
  }));
}

/** A long table, or several tables. Rows of a round may be anywhere, so all are read first, and held as numbers. */
export async function gatheredDataset(given: readonly Roles[], options: LayoutOptions): Promise<Dataset> {
  const rank = ({ forecasts, time, series }: Roles): number =>
    (time === undefined && series.length === 0 ? 2 : 0) + (forecasts.length === 0 ? 3 : 0);
  const tables = given.toSorted((a, b) => rank(a) - rank(b));
  const [main] = tables;
  const intervals = chooseIntervals(tables.flatMap(({ forecasts }) => forecasts));
  const parts = main.forecasts.length > 0 ? partsOf(main, options, intervals) : [];
  const gatherer = new Gatherer(tables, parts, intervals, options);
  const { rounds, piles } = gatherer;
  for (const roles of tables) {
    leaveUnusedIntervals(roles, intervals);
    await readTable(gatherer, main, roles);
  }
  checkTimesAgree(tables);
  checkSpellings(gatherer);
  const loneOutcomes = joinOutcomes(gatherer, options.partial ?? false);
  if (
    !options.partial &&
    gatherer.outcomes.apart.index.length === 0 &&
    tables.every(({ actual }) => actual === undefined)
  )
    throw noOutcomes(tables, options);
  for (const pile of piles) pile.seal(rounds.length);
  const actual = numberOutcomes(gatherer);

  const leftOut = [
    ...[...gatherer.owners.unwanted].map((name) => ({
      what: `model ${quote(name)}`,
      reason: options.experts ? "not among --experts" : "--exclude",
    })),
    ...piles.flatMap(incompleteIn),
  ];
  if (gatherer.rowsWithoutLevel > 0)
    leftOut.push({ what: counted(gatherer.rowsWithoutLevel, "row"), reason: "no level or category" });
  if (loneOutcomes.length > 0 && !options.partial)
    leftOut.push({ what: counted(loneOutcomes.length, "outcome"), reason: "no forecast has that series and time" });
  const found = {
    experts: piles[0]?.names ?? [],
    leftOut,
    notes: [...gatherer.notes, ...gatherer.owners.names.lookalikes("models")],
  };

  return {
    parts,
    async *rows(): AsyncIterable<Rows> {
      for (let from = 0; from < rounds.length; ) {
        const to = Math.min(...piles.map((pile) => pile.runEnd(from, rounds.length)));
        const outcomes = actual.slice(from, to);
        yield { ...rounds.slice(from, to), parts: piles.map((pile) => pile.run(from, outcomes)) };
        from = to;
      }
    },
    output: (rows, issued) => outputColumns(rows, issued, intervals),
    describe: () => readingOf(tables, found),
    loneOutcomes: options.partial ? loneOutcomes : undefined,
  };
}

async function readTable(gatherer: Gatherer, main: Roles, roles: Roles): Promise<void> {
  const { header, time, series } = roles;
  if (time === undefined && !rowIsRound(roles)) {
    header.refuse("its rows cannot be gathered into rounds without a time. Name that column with --time");
  }
  // Forecasts without keys take no keys from their outcomes: both are joined by position.
  const keyless = main.time === undefined && main.series.length === 0;
  const joined = keyless ? { ...roles, time: undefined, series: [], cutoff: undefined } : roles;
  checkKeysAgree(main, joined);
  const rows = await gatherer.read(roles === main ? main : joined);
  if (roles !== main && (keyless || (time === undefined && series.length === 0)) && rows !== gatherer.rounds.length) {
    header.refuse(
      `it has ${counted(rows, "row")} but ${main.header.table.name} has ${gatherer.rounds.length}, and without a time in each they are joined by row. ` +
        "Write NA for each missing value, or give the files a time column",
    );
  }
}

export function noOutcomes(tables: readonly Roles[], { actual }: LayoutOptions): SafehedgeError {
  const { header } = tables[0];
  const columns = listed([...new Set(tables.flatMap((roles) => roles.header.names))]);
  const cause =
    actual === undefined
      ? 'no column of outcomes was recognised. Call it "actual", name it with --actual, or add a file of outcomes'
      : `there is no column or model ${quote(actual)} for --actual`;
  return new SafehedgeError("input", `${header.table.name}: ${cause}. The columns are: ${columns}.`);
}

/** Each round's outcome; for categories, its place among them. */
function numberOutcomes({ outcomes, piles, rounds }: Gatherer): Float64Array {
  const { byRound: actual, categories: outcomeNames } = outcomes;
  const categories = piles[0]?.categories;
  if (!outcomeNames || !categories) return actual;
  const places = outcomeNames.items.map((name) => categories.indexOf(name));
  return actual.map((number, round) => {
    if (places[number] !== -1) return places[number] ?? Number.NaN;
    const cause = `the outcome ${quote(outcomeNames.items[number])} is none of the categories (${listed(categories)})`;
    throw new SafehedgeError("input", `${rounds.place(round)}: ${cause}. Spell it as they do.`);
  });
}

import { quote, SafehedgeError } from "../../base/errors.ts";
import { counted } from "../../base/text.ts";
import type { Dataset, LayoutOptions } from "../dataset.ts";
import { listed } from "../header.ts";
import { chooseIntervals } from "../intervals.ts";
import { outputColumns } from "../output.ts";
import { leaveUnusedIntervals, partsOf, readingOf } from "../reading.ts";
import { type Roles, rowIsRound } from "../roles.ts";
import { checkKeysAgree, checkSpellings, checkTimesAgree } from "./key-checks.ts";
import { PartRuns } from "./part-runs.ts";
import { TableReader } from "./table-reader.ts";

/** A long table, or several tables. The lines of one row of forecasts may be anywhere, so all are read first, and held as numbers. */
export async function gatheredDataset(given: readonly Roles[], options: LayoutOptions): Promise<Dataset> {
  const rank = ({ forecasts, time, series }: Roles): number =>
    (time === undefined && series.length === 0 ? 2 : 0) + (forecasts.length === 0 ? 3 : 0);
  const tables = given.toSorted((a, b) => rank(a) - rank(b));
  const [main] = tables;
  const intervals = chooseIntervals(tables.flatMap(({ forecasts }) => forecasts));
  const parts = main.forecasts.length > 0 ? partsOf(main, options, intervals) : [];
  const reader = new TableReader(tables, parts, intervals, options);
  const { rows, pivots } = reader;
  for (const roles of tables) {
    leaveUnusedIntervals(roles, intervals);
    await readTable(reader, main, roles);
  }
  checkTimesAgree(tables);
  checkSpellings(rows.series.items, reader.seriesByTable);
  const loneOutcomes = reader.outcomes.join(options.partial ?? false);
  if (
    !options.partial &&
    reader.outcomes.apart.index.length === 0 &&
    tables.every(({ actual }) => actual === undefined)
  )
    throw noOutcomes(tables, options);
  const runs = new PartRuns(rows, pivots, parts);
  const actual = reader.outcomes.numbered(runs.categories);

  const leftOut = [...reader.models.unwanted].map((name) => ({
    what: `model ${quote(name)}`,
    reason: options.experts ? "not among the chosen experts" : "excluded",
  }));
  if (reader.linesWithoutLevel > 0)
    leftOut.push({ what: counted(reader.linesWithoutLevel, "row"), reason: "no level or category" });
  if (loneOutcomes.length > 0 && !options.partial)
    leftOut.push({ what: counted(loneOutcomes.length, "outcome"), reason: "no forecast has that series and time" });
  const experts = pivots[0]?.experts.items ?? [];
  const notes = [...reader.notes, ...reader.models.names.lookalikes("models")];

  return {
    parts,
    async *rows() {
      yield* runs.all(actual);
    },
    output: (rows, issued) => outputColumns(rows, issued, intervals),
    describe: () => readingOf(tables, { experts, leftOut: [...leftOut, ...runs.leftOut()], notes }),
    loneOutcomes: options.partial ? loneOutcomes : undefined,
  };
}

async function readTable(reader: TableReader, main: Roles, roles: Roles): Promise<void> {
  const { header, time, series } = roles;
  if (time === undefined && !rowIsRound(roles)) {
    throw new SafehedgeError("input", {
      place: header.table.name,
      cause: "its rows cannot be matched with each other without a time",
      remedies: [{ advice: "Name that column", choose: { option: "time", among: header.names } }],
    });
  }
  // Forecasts without keys take no keys from their outcomes: both are joined by position.
  const keyless = main.time === undefined && main.series.length === 0;
  const joined = keyless ? { ...roles, time: undefined, series: [], cutoff: undefined } : roles;
  checkKeysAgree(main, joined);
  const lines = await reader.read(roles === main ? main : joined);
  if (roles !== main && (keyless || (time === undefined && series.length === 0)) && lines !== reader.rows.length) {
    header.refuse(
      `it has ${counted(lines, "row")} but ${main.header.table.name} has ${reader.rows.length}, and without a time in each they are joined by row. ` +
        "Write NA for each missing value, or give the files a time column",
    );
  }
}

export function noOutcomes(tables: readonly Roles[], { actual }: LayoutOptions): SafehedgeError {
  const { header } = tables[0];
  const columns = [...new Set(tables.flatMap((roles) => roles.header.names))];
  const cause =
    actual === undefined ? "no column of outcomes was recognised" : `there is no column or model ${quote(actual)}`;
  return new SafehedgeError("input", {
    place: header.table.name,
    cause: `${cause}. The columns are: ${listed(columns)}`,
    remedies: [
      { advice: "Name the outcomes", choose: { option: "actual", among: columns } },
      ...(actual === undefined ? [{ advice: 'Or call their column "actual", or add a file of outcomes' }] : []),
    ],
  });
}

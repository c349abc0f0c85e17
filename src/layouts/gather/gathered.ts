import { quote, SafehedgeError } from "../../base/errors.ts";
import { counted } from "../../base/text.ts";
import type { Dataset, LayoutOptions } from "../dataset.ts";
import { EXCLUDED, NOT_CHOSEN } from "../detect/forecast-columns.ts";
import { type Roles, rowIsRound } from "../detect/roles.ts";
import { planForecastParts } from "../forecast-parts.ts";
import { listed } from "../header.ts";
import { lookalikes } from "../keys/decoder.ts";
import { outputColumns } from "../output.ts";
import { missingFromSecond, readingOf } from "../reading.ts";
import { checkExpertsHaveHistory, checkExpertsMeet, separateSets } from "./alignment.ts";
import { checkKeysAgree, checkSpellings, checkTimesAgree, withOneTiming } from "./key-checks.ts";
import { PartRuns } from "./part-runs.ts";
import { TableReader } from "./table-reader.ts";

/** A long table, or several tables. The lines of one row of forecasts may be anywhere, so all are read first, and held as numbers. */
export async function gatheredDataset(given: readonly Roles[], options: LayoutOptions): Promise<Dataset> {
  const tables = withOneTiming(given.toSorted((a, b) => rankOf(a) - rankOf(b)));
  const [main] = tables;
  const plan = planForecastParts(tables, options);
  const { parts, intervals } = plan;
  const reader = new TableReader(tables, plan, options);
  const { rows, pivots } = reader;
  for (const roles of tables) await readTable(reader, tables, roles);
  checkTimesAgree(tables);
  checkSpellings(rows.series.items, reader.seriesByTable);
  const isDated = main.header.table.describe().dated;
  const apart = parts.length > 0 && options.align !== "none" ? separateSets(pivots[0], rows.length) : [];
  checkExpertsMeet(rows, pivots[0], apart, isDated);
  const loneOutcomes = reader.outcomes.join(options.partial ?? false, isDated);
  if (
    !options.partial &&
    reader.outcomes.apart.index.length === 0 &&
    tables.every(({ actual }) => actual === undefined)
  )
    throw noOutcomes(tables, options);
  const runs = new PartRuns(rows, pivots, parts);
  const actual = reader.outcomes.numbered(runs.categories);
  if (!options.experts && !options.partial) checkExpertsHaveHistory(rows, pivots[0], apart, actual);

  const leftOut = [...reader.models.unwanted].map((name) => ({
    what: `model ${quote(name)}`,
    reason: options.experts ? NOT_CHOSEN : EXCLUDED,
  }));
  if (reader.linesWithoutLevel > 0)
    leftOut.push({ what: counted(reader.linesWithoutLevel, "row"), reason: "no level or category" });
  if (loneOutcomes.length > 0 && !options.partial)
    leftOut.push({ what: counted(loneOutcomes.length, "outcome"), reason: "no forecast has that series and time" });
  const experts = pivots[0]?.experts.items ?? [];
  const speakers = reader.speakers.map((spoke) => experts.filter((_, expert) => spoke[expert]));
  const notes = [...reader.notes, ...lookalikes(experts, "models"), ...missingFromSecond(parts, speakers)];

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

/** The history comes before the future, and tables with keys before those that are joined by row. Outcomes come last. */
function rankOf({ header, forecasts, time, series, actual, timing }: Roles): number {
  const isHistory = actual !== undefined && !header.is(actual, "empty");
  const keyless = time === undefined && series.length === 0;
  return (forecasts.length === 0 ? 8 : 0) + (keyless ? 4 : 0) + (isHistory ? 0 : timing ? 1 : 2);
}

async function readTable(reader: TableReader, tables: readonly Roles[], roles: Roles): Promise<void> {
  const [main] = tables;
  const { header, time, series, rowKeys = [] } = roles;
  if (time === undefined && !rowIsRound(roles) && (tables.length > 1 || rowKeys.length + series.length === 0)) {
    throw new SafehedgeError("input", {
      place: header.table.name,
      cause: "its rows cannot be matched with each other without a time",
      remedies: [{ advice: "Name that column", choose: { option: "time", among: header.names } }],
    });
  }
  // Forecasts without keys take no keys from their outcomes: both are joined by position.
  const keyless = main.time === undefined && main.series.length === 0;
  const joined = keyless ? { ...roles, time: undefined, series: [], timing: undefined } : roles;
  checkKeysAgree(main, joined);
  const lines = await reader.read(roles === main ? main : joined);
  if (roles !== main && (keyless || (time === undefined && series.length === 0)) && lines !== reader.rows.length) {
    header.refuse(
      `it has ${counted(lines, "row")} but ${main.header.table.name} has ${reader.rows.length}, and without a time in each they are joined by row`,
      [{ advice: "Write NA for each missing value, or give the files a time column" }],
    );
  }
}

export function noOutcomes(tables: readonly Roles[], { actual }: LayoutOptions): SafehedgeError {
  const { header } = tables[0];
  const columns = [...new Set(tables.flatMap((roles) => roles.header.names))];
  const unread = tables
    .flatMap(({ header }) => header.table.describe().leftOut)
    .filter(({ what }) => what.startsWith("column"));
  const cause =
    actual === undefined ? "no column of outcomes was recognised" : `there is no column or model ${quote(actual)}`;
  return new SafehedgeError("input", {
    place: header.table.name,
    cause: `${cause}. The columns are: ${listed(columns)}${unread.map(({ what, reason }) => `; ${what} was left out, as ${reason}`).join("")}`,
    remedies: [
      { advice: "Name the outcomes", choose: { option: "actual", among: columns } },
      ...(actual === undefined ? [{ advice: 'Or call their column "actual", or add a file of outcomes' }] : []),
    ],
  });
}

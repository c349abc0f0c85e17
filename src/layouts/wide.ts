import type { Forecasts } from "../engine/chunk.ts";
import type { Batch } from "../formats/table.ts";
import type { Dataset, LayoutOptions, Rows } from "./dataset.ts";
import type { Roles } from "./detect/roles.ts";
import { planForecastParts } from "./forecast-parts.ts";
import type { ForecastColumn } from "./intervals.ts";
import { KeyReader, timeColumns } from "./keys/key-reader.ts";
import { placesOf, WrittenKeys } from "./keys/written-keys.ts";
import { outputColumns } from "./output.ts";
import { missingFromSecond, readingOf } from "./reading.ts";

function expertsOf(columns: readonly ForecastColumn[]): string[] {
  return [...new Set(columns.map(({ expert }) => expert))];
}

function lookUp(names: readonly string[], numbers: Int32Array): string[] {
  const found = new Array<string>(numbers.length);
  for (let row = 0; row < numbers.length; row++) found[row] = names[numbers[row]];
  return found;
}

/** What reads one part's columns of a batch straight into place. */
function partReader(
  columns: readonly ForecastColumn[],
  levels?: Float64Array,
): (batch: Batch, actual: Float64Array) => Forecasts {
  const experts = expertsOf(columns);
  const positions = new Map(experts.map((expert, position) => [expert, position]));
  const width = levels?.length ?? 1;
  const offsets = columns.map(
    ({ expert, level }) => (positions.get(expert) as number) * width + (levels?.indexOf(level as number) ?? 0),
  );
  return (batch, actual) => {
    const forecasts = new Float64Array(batch.length * experts.length * width);
    for (let i = 0; i < columns.length; i++)
      batch.numbers(columns[i].column, forecasts, offsets[i], experts.length * width);
    return { experts, levels, forecasts, actual };
  };
}

/** One table with a row for each round and a column for each expert. It streams. */
export async function wideDataset(roles: Roles, options: LayoutOptions): Promise<Dataset> {
  const { header, actual: outcomes } = roles;
  const plan = planForecastParts([roles], options);
  const { parts, intervals } = plan;
  const columns = parts.map((_, part) => roles.forecasts.filter((forecast) => plan.partOf(forecast) === part));
  const readers = parts.map(({ shape }, part) =>
    partReader(columns[part], shape === "quantile" ? intervals?.levels : undefined),
  );
  const numbers = [...(outcomes === undefined ? [] : [outcomes]), ...columns.flat().map(({ column }) => column)];
  const written = new WrittenKeys(roles);
  let notes: string[] = [];
  // A job is planned before its rows are read, and must know by then whether the times are dates.
  for await (const batch of header.table.batches({ numbers, times: timeColumns(roles) })) {
    for (const column of timeColumns(roles)) batch.times(column);
    break;
  }

  async function* rows(): AsyncIterable<Rows> {
    const reader = new KeyReader(roles, options);
    for await (const batch of header.table.batches({ numbers, times: timeColumns(roles) })) {
      const { series, time, zoneOffset, made } = reader.read(batch);
      const actual = new Float64Array(batch.length).fill(Number.NaN);
      if (outcomes !== undefined) batch.numbers(outcomes, actual, 0, 1);
      yield {
        length: batch.length,
        series: roles.series.length > 0 ? lookUp(reader.series, series) : undefined,
        group: roles.group === undefined ? undefined : lookUp(reader.groups, series),
        time,
        zoneOffset,
        cutoff: made,
        keys: written.read(batch),
        parts: readers.map((read) => read(batch, actual)),
        place: placesOf(batch),
      };
    }
    notes = reader.notes();
  }

  const experts = columns.map(expertsOf);
  const missing = missingFromSecond(parts, experts);
  return {
    parts,
    rows,
    output: (some, issued) => outputColumns(some, issued, intervals),
    describe: () => readingOf([roles], { experts: experts[0], leftOut: [], notes: [...missing, ...notes] }),
  };
}

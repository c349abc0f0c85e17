import type { Forecasts } from "../engine/chunk.ts";
import type { Batch } from "../formats/table.ts";
import type { Dataset, LayoutOptions, Rows } from "./dataset.ts";
import { chooseIntervals, type ForecastColumn } from "./intervals.ts";
import { KeyReader, keyColumns, timeColumns } from "./key-reader.ts";
import { outputColumns } from "./output.ts";
import { leaveUnusedIntervals, partsOf, readingOf } from "./reading.ts";
import type { Roles } from "./roles.ts";

/** What reads one part's columns of a batch straight into place. */
function partReader(
  columns: readonly ForecastColumn[],
  levels?: Float64Array,
): (batch: Batch, actual: Float64Array) => Forecasts {
  const experts = [...new Set(columns.map(({ expert }) => expert))];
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
export function wideDataset(roles: Roles, options: LayoutOptions): Dataset {
  const { header, actual: outcomes } = roles;
  const points = roles.forecasts.filter(({ level }) => level === undefined);
  const intervals = chooseIntervals(roles.forecasts);
  leaveUnusedIntervals(roles, intervals);
  const bounds = [...(intervals?.used ?? [])];
  const readers = [partReader(points), ...(intervals ? [partReader(bounds, intervals.levels)] : [])];
  const numbers = [
    ...(outcomes === undefined ? [] : [outcomes]),
    ...[...points, ...bounds].map(({ column }) => column),
  ];
  // The parts of the time are written too, since the output could not be joined back without them.
  const written = [...keyColumns(roles), ...(roles.timeParts ?? [])].sort((a, b) => a - b);
  let notes: string[] = [];

  async function* rows(): AsyncIterable<Rows> {
    const reader = new KeyReader(roles);
    for await (const batch of header.table.batches({ numbers, times: timeColumns(roles) })) {
      const keys = reader.read(batch);
      const actual = new Float64Array(batch.length).fill(Number.NaN);
      if (outcomes !== undefined) batch.numbers(outcomes, actual, 0, 1);
      yield {
        length: batch.length,
        ...keys,
        keys: written.map((column) => ({ name: header.names[column], values: batch.cells(column) })),
        parts: readers.map((read) => read(batch, actual)),
        place: batch.place,
      };
    }
    notes = reader.notes();
  }

  const experts = points.map(({ expert }) => expert);
  return {
    parts: partsOf(roles, options, intervals),
    rows,
    output: (some, issued) => outputColumns(some, issued, intervals),
    describe: () => readingOf([roles], { experts, leftOut: [], notes }),
  };
}

import { SafehedgeError } from "../base/errors.ts";
import { openTable } from "../formats/open-table.ts";
import type { Batch, FormatOptions, OutputColumn, TableSource } from "../formats/table.ts";
import type { LayoutOptions, Reading } from "./dataset.ts";
import { whyNoForecast } from "./detect/ancillary-columns.ts";
import { checkExpertNames, NOT_CHOSEN } from "./detect/forecast-columns.ts";
import { leaveExcluded, type Roles } from "./detect/roles.ts";
import { findTime } from "./detect/time-column.ts";
import { Header, listed } from "./header.ts";
import { KeyReader } from "./keys/key-reader.ts";
import { checkNamedColumns, nameTest, unknownName } from "./named-columns.ts";
import { SERIES } from "./names.ts";
import { readingOf } from "./reading.ts";

export type GainTableOptions = FormatOptions & Pick<LayoutOptions, "time" | "experts" | "exclude">;

/** A run of rows of gains or losses, in input order. */
export interface GainRows {
  readonly length: number;
  /** By row and then expert; NaN is missing. */
  readonly values: Float64Array;
  readonly time: Float64Array | undefined;
  place(row: number): string;
}

/** `[time,]<one column per expert>`. */
export interface GainTable {
  readonly name: string;
  readonly experts: readonly string[];
  rows(): AsyncIterable<GainRows>;
  /** Reads from the top again, for the time column as it was spelled. The runs are those of `rows`. */
  keys(): AsyncIterable<{ readonly length: number; readonly keys: readonly OutputColumn[] }>;
  /** Complete once the rows have ended. */
  describe(): Reading;
}

export async function openGainTable(source: TableSource, options: GainTableOptions = {}): Promise<GainTable> {
  const table = await openTable(source, options);
  checkNamedColumns([table], options);
  const roles = assignRoles(new Header(table, false), options);
  const { time, forecasts } = roles;
  const experts = forecasts.map(({ expert }) => expert);
  const times = time === undefined ? [] : [time];
  const batches = (): AsyncIterable<Batch> => table.batches({ numbers: forecasts.map(({ column }) => column), times });
  let notes: string[] = [];
  return {
    name: table.name,
    experts,
    async *rows() {
      const reader = new KeyReader(roles);
      for await (const batch of batches()) {
        const values = new Float64Array(batch.length * experts.length);
        for (const [i, { column }] of forecasts.entries()) batch.numbers(column, values, i, experts.length);
        yield { length: batch.length, values, time: reader.read(batch).time, place: (row) => batch.place(row) };
      }
      notes = reader.notes();
    },
    async *keys() {
      for await (const batch of batches()) {
        const keys = times.map((column) => ({
          name: table.header[column],
          type: table.types[column],
          values: batch.cells(column),
        }));
        yield { length: batch.length, keys };
      }
    },
    describe: () => ({ ...readingOf([roles], { experts, leftOut: [], notes }), layout: "one column for each expert" }),
  };
}

function assignRoles(header: Header, options: GainTableOptions): Roles {
  for (const option of ["experts", "exclude"] as const) {
    const stranger = options[option]?.find((name) => !header.has(name) && header.called(name).length === 0);
    if (stranger !== undefined) throw new SafehedgeError("option", unknownName(option, stranger, [header.table]));
  }
  const isNamed = nameTest(options.experts);
  const isListed = (column: number): boolean => isNamed(header.names[column]);
  leaveExcluded(header, options);
  const time = header.take(options.time === undefined ? findTime(header, isListed) : header.called(options.time)[0]);
  const series = header.first(SERIES, (column) => !isListed(column) && new Set(header.table.sample[column]).size > 1);
  if (series !== undefined) {
    const remedies = [
      { advice: "Split the file" },
      { advice: "To take all rows as one series", set: { exclude: [header.names[series]] } },
    ];
    header.refuse(`column ${header.show(series)} holds several series, and allocate takes one`, remedies, series);
  }
  for (const column of header.free().filter((column) => !isListed(column))) {
    const reason = whyNoForecast(header, column) ?? (options.experts && NOT_CHOSEN);
    if (reason) header.leave(column, reason);
  }
  const columns = header.free();
  if (columns.length === 0) {
    header.refuse(`no column holds gains. The columns are: ${listed(header.names)}`, [
      { advice: "Give one column of numbers for each expert" },
    ]);
  }
  checkExpertNames(header, columns);
  const forecasts = columns.map((column) => ({ expert: header.names[column], column }));
  return { header, series: [], time, forecasts, labels: [] };
}

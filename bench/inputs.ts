import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import writeWorkbook from "write-excel-file/node";
import type { OutputColumn } from "../src/formats/table.ts";
import { createWriter, outputFormatOf } from "../src/formats/writers.ts";
import { FOLDER } from "./measure.ts";
import { simulate } from "./simulate.ts";

/** A table of 10 experts. Series take turns, as they do in a file that grows each day. */
export interface Panel {
  readonly rounds: number;
  readonly series?: number;
  /** The first time; times are hours in one series and days in several. */
  readonly from?: number;
  readonly layout?: keyof typeof LAYOUTS;
}

const RUN = 50_000;
const isExpert = ({ name }: OutputColumn): boolean => /^e\d$/.test(name);
const numbers = ({ values }: OutputColumn): Float64Array => values as Float64Array;

function stacked(
  columns: readonly OutputColumn[],
  name: string,
  labels: readonly (string | number)[],
  value: (label: number) => OutputColumn[],
): OutputColumn[] {
  const keys = columns.filter((column) => !isExpert(column));
  const parts = labels.map((label, i) => [
    ...keys,
    { name, values: new Array(keys[0].values.length).fill(label) },
    ...value(i),
  ]);
  return parts[0].map((column, i) => ({ name: column.name, values: parts.flatMap((part) => [...part[i].values]) }));
}

const shifted = (column: OutputColumn, by: number, suffix = ""): OutputColumn => ({
  name: column.name + suffix,
  values: numbers(column).map((value) => Math.round(1e4 * (value + by)) / 1e4),
});

const LAYOUTS = {
  wide: (columns) => columns,
  reversed: (columns) => columns.map(({ name, values }) => ({ name, values: values.toReversed() })),
  long: (columns) =>
    stacked(
      columns,
      "model",
      columns.filter(isExpert).map(({ name }) => name),
      (i) => [{ ...columns.filter(isExpert)[i], name: "value" }],
    ),
  quantiles: (columns) =>
    stacked(columns, "quantile", [0.1, 0.5, 0.9], (i) =>
      columns.filter(isExpert).map((column) => shifted(column, i - 1)),
    ),
  intervals: (columns) => [
    ...columns,
    ...columns.filter(isExpert).flatMap((column) => [shifted(column, -1, "-lo-80"), shifted(column, 1, "-hi-80")]),
  ],
  forecasts: (columns) => columns.filter(({ name }) => name !== "actual"),
  outcomes: (columns) => columns.filter((column) => !isExpert(column)),
  gains: (columns) =>
    columns
      .filter(isExpert)
      .map((column) => ({ ...column, values: numbers(column).map((value) => Math.round(250 * value) / 1e4) })),
} satisfies Record<string, (columns: OutputColumn[]) => OutputColumn[]>;

function* runsOf({ rounds, series = 1, from = 0, layout = "wide" }: Panel): Generator<OutputColumn[]> {
  const spell = (time: number): string =>
    new Date(1e12 + time * (series > 1 ? 864e5 : 36e5)).toISOString().slice(0, series > 1 ? 10 : 19);
  for (let start = 0; start < rounds; start += RUN) {
    const { experts, forecasts, actual } = simulate(Math.min(RUN, rounds - start), 10, 1 + from + start);
    yield LAYOUTS[layout]([
      ...(series > 1
        ? [{ name: "series", values: Array.from(actual, (_, row) => `item-${(start + row) % series}`) }]
        : []),
      { name: "time", values: Array.from(actual, (_, row) => spell(from + Math.floor((start + row) / series))) },
      { name: "actual", values: actual },
      ...experts.map((name, i) => ({ name, values: actual.map((_, row) => forecasts[row * 10 + i]) })),
    ]);
  }
}

/** Formats that safehedge does not write, made from one that it does. */
const DERIVED: Record<string, (panel: Panel) => Promise<string | Uint8Array>> = {
  "csv.gz": async (panel) => gzipSync(readFileSync(await inputFile(panel)), { level: 1 }),
  "de.csv": async (panel) =>
    readFileSync(await inputFile(panel), "utf8")
      .replaceAll(",", ";")
      .replaceAll(".", ","),
  json: async (panel) =>
    `[${readFileSync(await inputFile(panel, "jsonl"), "utf8")
      .trim()
      .replaceAll("\n", ",")}]`,
  xlsx(panel) {
    const runs = [...runsOf(panel)];
    const rows = runs.flatMap((columns) =>
      Array.from(columns[0].values, (_, row) => columns.map(({ values }) => values[row] as string | number)),
    );
    return writeWorkbook([runs[0].map(({ name }) => name), ...rows]).toBuffer();
  },
};

/** The path of a panel in a format, written when first asked for. */
export async function inputFile(panel: Panel, ending = "csv"): Promise<string> {
  const path = join(FOLDER, `${Object.values(panel).join("-")}.${ending}`);
  if (existsSync(path)) return path;
  if (DERIVED[ending]) writeFileSync(path, await DERIVED[ending](panel));
  else {
    const writer = await createWriter(outputFormatOf(path), (piece) => appendFileSync(path, piece));
    for (const columns of runsOf(panel)) writer.write(columns);
    writer.end();
  }
  return path;
}

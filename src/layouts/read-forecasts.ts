import { SafehedgeError } from "../base/errors.ts";
import { figure } from "../base/text.ts";
import type { BacktestData } from "../engine/backtest.ts";
import { type Forecasts, widthOf } from "../engine/chunk.ts";
import type { TableSource } from "../formats/table.ts";
import type { LayoutOptions, Reading, Rows } from "./dataset.ts";
import { openDataset } from "./open-dataset.ts";

export interface ForecastData extends BacktestData {
  /** How the input was understood. */
  readonly reading: Reading;
}

/** A backtest has a cell for every expert in every row, whether or not the expert speaks there. */
const MOST_CELLS = 250_000_000;

/** The runs' forecasts with a column for each of all the experts. */
function sideBySide(runs: readonly Forecasts[], experts: readonly string[]): Float64Array {
  const width = widthOf(runs[0] ?? {});
  const cells = runs.reduce((rows, { actual }) => rows + actual.length, 0) * experts.length * width;
  if (cells > MOST_CELLS) {
    throw new SafehedgeError("limit", {
      cause: `With a column for each of its ${figure(experts.length)} experts, the input has more than ${figure(MOST_CELLS)} cells`,
      remedies: [{ advice: "Combine the files as a job, which reads them run by run" }],
    });
  }
  const whole = new Float64Array(cells).fill(Number.NaN);
  const columns = new Map(experts.map((name, column) => [name, column]));
  let first = 0;
  for (const { experts: names, forecasts, actual } of runs) {
    const places = names.map((name) => columns.get(name) as number);
    for (let row = 0, from = 0; row < actual.length; row++) {
      for (const place of places) {
        const to = ((first + row) * experts.length + place) * width;
        for (let k = 0; k < width; k++) whole[to + k] = forecasts[from++];
      }
    }
    first += actual.length;
  }
  return whole;
}

function joined(arrays: readonly (ArrayLike<number> | undefined)[]): Float64Array | undefined {
  if (arrays[0] === undefined) return undefined;
  const whole = new Float64Array(arrays.reduce((length, array) => length + (array?.length ?? 0), 0));
  let at = 0;
  for (const array of arrays as ArrayLike<number>[]) {
    whole.set(array, at);
    at += array.length;
  }
  return whole;
}

/** Reads files whole, as the data that `backtest` and `compare` take. Of points with intervals, it gives the points. */
export async function readForecasts(
  sources: TableSource | readonly TableSource[],
  options: LayoutOptions = {},
): Promise<ForecastData> {
  const dataset = await openDataset([sources].flat(), options);
  const runs: Rows[] = [];
  const parts: Forecasts[] = [];
  for await (const rows of dataset.rows()) {
    const [part] = rows.parts;
    if (parts.length > 0 && part?.levels?.join() !== parts[0].levels?.join()) {
      throw new SafehedgeError("input", {
        place: rows.place(0),
        cause: "the levels change here, and a backtest takes one set",
        remedies: [{ advice: "Keep the same levels, or combine the files as a job" }],
      });
    }
    runs.push(rows);
    parts.push(part as Forecasts);
  }
  const reading = dataset.describe();
  const { levels, categories } = parts[0] ?? {};
  return {
    experts: reading.experts,
    levels,
    categories,
    forecasts: sideBySide(parts, reading.experts),
    actual: joined(parts.map(({ actual }) => actual)) ?? [],
    series: runs[0]?.series && runs.flatMap(({ series }) => series as string[]),
    time: joined(runs.map(({ time }) => time)),
    cutoff: joined(runs.map(({ cutoff }) => cutoff)),
    origin: joined(runs.map(({ origin }) => origin)),
    horizon: runs.every(({ horizon }) => horizon) ? joined(runs.map(({ horizon }) => horizon)) : undefined,
    zoneOffset: runs.some(({ zoneOffset }) => zoneOffset)
      ? joined(runs.map(({ zoneOffset, length }) => zoneOffset ?? new Float64Array(length)))
      : undefined,
    group: runs[0]?.group && runs.flatMap(({ group }) => group as string[]),
    reading,
  };
}

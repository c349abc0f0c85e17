import { SafehedgeError } from "../base/errors.ts";
import type { BacktestData } from "../engine/backtest.ts";
import type { Forecasts } from "../engine/chunk.ts";
import type { Source } from "../formats/table.ts";
import type { LayoutOptions, Reading, Rows } from "./dataset.ts";
import { openDataset } from "./open-dataset.ts";

export interface ForecastData extends BacktestData {
  /** How the input was understood. */
  readonly reading: Reading;
}

function joined(arrays: readonly (Float64Array | undefined)[]): Float64Array | undefined {
  if (arrays[0] === undefined) return undefined;
  const whole = new Float64Array(arrays.reduce((length, array) => length + (array?.length ?? 0), 0));
  let at = 0;
  for (const array of arrays as Float64Array[]) {
    whole.set(array, at);
    at += array.length;
  }
  return whole;
}

/** Reads files whole, as the data that `backtest` and `compare` take. Of points with intervals, it gives the points. */
export async function readForecasts(
  sources: Source | readonly Source[],
  options: LayoutOptions = {},
): Promise<ForecastData> {
  const dataset = await openDataset([sources].flat(), options);
  const runs: Pick<Rows, "series" | "time" | "cutoff">[] = [];
  const parts: Forecasts[] = [];
  for await (const {
    series,
    time,
    cutoff,
    parts: [part],
    place,
  } of dataset.rows()) {
    if (parts.length > 0 && part?.levels?.join() !== parts[0].levels?.join()) {
      throw new SafehedgeError(
        "input",
        `${place(0)}: the levels change here, and a backtest takes one set. Keep the same levels, or use the command line.`,
      );
    }
    runs.push({ series, time, cutoff });
    parts.push(part as Forecasts);
  }
  const { experts = [], levels, categories } = parts[0] ?? {};
  return {
    experts,
    levels,
    categories,
    forecasts: joined(parts.map(({ forecasts }) => forecasts)) ?? [],
    actual: joined(parts.map(({ actual }) => actual)) ?? [],
    series: runs[0]?.series && runs.flatMap(({ series }) => series as string[]),
    time: joined(runs.map(({ time }) => time)),
    cutoff: joined(runs.map(({ cutoff }) => cutoff)),
    reading: dataset.describe(),
  };
}

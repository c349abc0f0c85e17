import { combine } from "../../src/jobs/combine.ts";
import { Recording } from "../../src/jobs/history/recorder.ts";
import { combineReport } from "../../src/report/combine-report.ts";
import { draws } from "./simulate.ts";

/** A dataset of one chunk held in memory, so that large cases need no file. */
export function datasetOf({ experts, forecasts, actual, levels, categories, ...timing }) {
  const shape = levels ? "quantile" : categories ? "category" : "point";
  const part = {
    experts,
    levels,
    categories,
    forecasts: Float64Array.from(forecasts),
    actual: Float64Array.from(actual),
  };
  const rows = { length: actual.length, ...timing, keys: [], parts: [part], place: (row) => `row ${row}` };
  const file = { name: "memory.csv", format: "CSV", rows: actual.length, styles: {}, dated: false, leftOut: [] };
  const columns = { actual: "actual", time: timing.time && "time" };
  return {
    parts: [{ name: "forecasts", shape }],
    async *rows() {
      yield rows;
    },
    output: () => [],
    describe: () => ({ layout: "wide", files: [file], columns, experts, leftOut: [], notes: [] }),
  };
}

/** Combines the data while recording it. */
export async function recorded(data, options = {}) {
  const recording = new Recording();
  const summary = await combine({ dataset: datasetOf(data), options, watch: recording.watch });
  return { summary, recorder: recording.parts[0], report: () => combineReport(summary, recording, "safehedge") };
}

/** Series one after another, with three experts of differing skill and outcomes that are now and then wild. */
export function panel(count, rounds, nameOf = (index) => `series ${index}`) {
  const { uniform, normal } = draws(count + rounds);
  const size = count * rounds;
  const actual = Float64Array.from({ length: size }, () => 100 + (uniform() < 0.001 ? 40 : 5) * normal());
  const forecasts = Float64Array.from({ length: 3 * size }, (_, at) => 100 + (1 + (at % 3)) * normal());
  const names = Array.from({ length: count }, (_, index) => nameOf(index));
  const series = count > 1 ? Array.from({ length: size }, (_, row) => names[Math.floor(row / rounds)]) : undefined;
  return { experts: ["a", "b", "c"], forecasts, actual, series };
}

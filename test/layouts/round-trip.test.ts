import fc from "fast-check";
import { expect, test } from "vitest";
import { backtest } from "../../src/index.ts";
import { readForecasts } from "../../src/readers.ts";
import { draws, simulate } from "../support/simulate.ts";
import { combineFiles, day, FORMATS, sourcesOf } from "../support/tables.ts";

const orNull = (value) => (Number.isNaN(value) ? null : value);

/** Each layout's files for the same rounds. */
const LAYOUTS = {
  wide: (rounds, experts) => ({
    data: [["series", "time", "actual", ...experts], ...rounds.map((r) => [r.series, r.time, r.actual, ...r.said])],
  }),
  long: (rounds, experts) => ({
    data: [
      ["Series", "Date", "Model", "Value", "Actual"],
      ...experts.flatMap((name, i) => rounds.map((r) => [r.series, r.time, name, r.said[i], r.actual])),
    ],
  }),
  nixtla: (rounds, experts) => ({
    data: [
      ["unique_id", "ds", "cutoff", ...experts, "y"],
      ...rounds.map((r) => [r.series, r.time, day(r.index - 1), ...r.said, r.actual]),
    ],
  }),
  modeltime: (rounds, experts) => ({
    data: [
      ["series", ".model_id", ".model_desc", ".key", ".index", ".value", ".conf_lo"],
      ...rounds.map((r) => [r.series, null, "ACTUAL", "actual", r.time, r.actual, null]),
      ...experts.flatMap((name, i) => rounds.map((r) => [r.series, i + 1, name, "prediction", r.time, r.said[i], 0.5])),
    ],
  }),
  fable: (rounds, experts) => ({
    fc: [
      ["series", ".model", "Day", "Sales", ".mean"],
      ...experts.flatMap((name, i) => rounds.map((r) => [r.series, name, r.time, "N(1, 2)", r.said[i]])),
    ],
    actuals: [["series", "Day", "Sales"], ...rounds.map((r) => [r.series, r.time, r.actual])],
  }),
  "one file per model": (rounds, experts) => ({
    outcomes: [["time", "series", "actual"], ...rounds.map((r) => [r.time, r.series, r.actual]).reverse()],
    ...Object.fromEntries(
      experts.map((name, i) => [
        name,
        [["series", "time", "forecast"], ...rounds.map((r) => [r.series, r.time, r.said[i]])],
      ]),
    ),
  }),
};

const cases = fc.record({
  seed: fc.nat(1e6),
  length: fc.integer({ min: 3, max: 12 }),
  experts: fc.shuffledSubarray(["ARIMA(1,1,1)", "é ts", "=1+1", "__proto__", 'the "best"', "<img src=x>"], {
    minLength: 2,
    maxLength: 4,
  }),
  series: fc.shuffledSubarray(["01", "1", "NA", "Zürich, Nord"], { minLength: 1, maxLength: 3 }),
  shuffled: fc.boolean(),
});

test.each(Object.keys(LAYOUTS).flatMap((layout) => Object.keys(FORMATS).map((format) => [layout, format])))(
  "random %s tables in %s give what the library gives",
  async (layout, format) => {
    const property = fc.asyncProperty(cases, async ({ seed, length, experts, series, shuffled }) => {
      const rounds = series.flatMap((name, s) => {
        const { forecasts, actual } = simulate({
          rounds: length,
          experts: experts.length,
          seed: seed + s,
          asleep: 0.1,
          unknown: 0.1,
        });
        return forecasts.map((said, index) => ({
          series: name,
          index,
          time: day(index),
          said,
          actual: index === 0 ? 30 : actual[index],
        }));
      });
      const { uniform } = draws(seed);
      if (shuffled) rounds.sort(() => uniform() - 0.5);
      const column = (key) => rounds.map((round) => round[key]);
      const { combined } = backtest(
        {
          experts,
          forecasts: column("said"),
          actual: column("actual"),
          series: column("series"),
          time: column("index"),
        },
        { method: "mlpol" },
      );
      const tables = Object.entries(LAYOUTS[layout](rounds, experts));
      const files = Object.fromEntries(
        await Promise.all(tables.map(async ([name, rows]) => [`${name}.${format}`, await FORMATS[format](rows)])),
      );
      const { rows } = await combineFiles(files, { method: "mlpol" });
      expect(rows.map((row) => [...Object.values(row).slice(0, 2), row.actual, row.combined])).toEqual(
        rounds.map((round, i) => [round.series, round.time, orNull(round.actual), orNull(combined[i])]),
      );
    });
    await fc.assert(property, { seed: 5, numRuns: 6 });
  },
);

test("the public reader gives data that backtest takes", async () => {
  const file = "series,time,actual,a,b\nx,2,1,1,3\nx,1,1,1,3\ny,1,,4,\n";
  const data = await readForecasts(await sourcesOf(file));
  expect([...backtest(data).combined]).toEqual((await combineFiles(file)).combined);
  expect(data.reading.layout).toBe("wide");
});

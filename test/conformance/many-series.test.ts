import { expect, test } from "vitest";
import { backtest } from "../../src/index.ts";
import { simulate } from "../support/simulate.ts";

const CROWD = 2000;
const SHAPES = {
  points: [{}, (value) => value, {}],
  "points, each horizon apart": [{}, (value) => value, { block: 2, perHorizon: true }],
  "pooled points": [{}, (value) => value, { pool: true }],
  quantiles: [{ levels: [0.2, 0.8] }, (value) => [value - 1, value + 1], { pool: false }],
  "pooled quantiles": [{ levels: [0.2, 0.8] }, (value) => [value - 1, value + 1], {}],
};

test.each(Object.keys(SHAPES))("series of %s that take turns at one learner get what their own would give", (name) => {
  const [form, say, options] = SHAPES[name];
  const histories = [1, 2, 3].map((seed) => simulate({ rounds: 40, seed, asleep: 0.3, unknown: 0.05 }));
  const rows = histories[0].actual.flatMap((_, time) =>
    histories.map(({ forecasts, actual }, series) => ({
      series: `z${series}`,
      time,
      actual: actual[time],
      said: forecasts[time],
    })),
  );
  // Series without any forecast take the first places, and change nothing else.
  const crowd = Array.from({ length: CROWD }, (_, i) => ({
    series: `a${i}`,
    time: -1,
    actual: Number.NaN,
    said: new Array(4).fill(Number.NaN),
  }));
  const run = (some) => {
    const column = (key) => some.map((row) => row[key]);
    const data = {
      ...form,
      experts: histories[0].experts,
      forecasts: some.map(({ said }) => said.map(say)),
      actual: column("actual"),
      series: column("series"),
    };
    const { combined } = backtest(
      options.pool || name === "pooled quantiles" ? { ...data, time: column("time") } : data,
      options,
    );
    return [...combined].filter((value) => !Number.isNaN(value));
  };
  expect(run([...crowd, ...rows])).toEqual(run(rows));
});

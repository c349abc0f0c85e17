import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { combine, compare } from "../../src/api/index.ts";
import { isReady, withRemedy } from "../../src/base/remedies.ts";
import { SeriesSample } from "../../src/jobs/timing/sample.ts";
import { draws } from "../support/simulate.ts";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const MONDAY = Date.UTC(2023, 0, 2);

const every =
  (rows, phase = 0) =>
  (row) =>
    row % rows === phase;
const never = () => false;

/** Three experts who forecast a random walk by its last known value. `isOrigin` says where they look again. */
function forecasts({
  rows,
  series = 1,
  step = 0,
  start = 0,
  isOrigin = (_row, _date) => true,
  lead = 1,
  bias = 0,
  far = 0,
}) {
  const { normal } = draws(rows + series);
  const records = [];
  for (let s = 0; s < series; s++) {
    let level = 200 + 20 * normal();
    const walk = Array.from({ length: rows + lead }, () => (level += normal()));
    let said = [];
    for (let row = 0; row < rows; row++) {
      const date = new Date(MONDAY + start + row * step);
      if (row === 0 || isOrigin(row, date)) said = [0, 1, 2].map(() => walk[row] + bias + 0.5 * normal());
      const [a, b, c] = said.map((value, i) => value + 0.2 * normal() + (i > 0 ? far * (2 + normal()) : 0));
      const time = step ? { time: date.toISOString().slice(0, 16) } : series > 1 ? { time: row } : {};
      records.push({ ...(series > 1 ? { series: `s${s}` } : {}), ...time, actual: walk[row + lead], a, b, c });
    }
  }
  return records;
}

const columnsOf = (records) =>
  Object.fromEntries(Object.keys(records[0]).map((key) => [key, records.map((one) => one[key])]));
const run = (records, options = {}, job = undefined) => (job ?? combine)(columnsOf(records), options);

/** The one question that a job asks, and the options of its ready remedies, each of which must work. */
async function question(records, options = {}, job = undefined) {
  const { problems = [] } = await run(records, options, job).catch((error) => error);
  expect(problems).toHaveLength(1);
  const ready = problems[0].remedies.filter(isReady);
  for (const remedy of ready) await run(records, withRemedy(options, remedy), job);
  return { cause: problems[0].cause, answers: ready.map(({ set }) => set) };
}

const DAY_AHEAD = { rows: 720, step: HOUR, isOrigin: every(24) };

test.each([
  ["hours a day ahead", DAY_AHEAD, { block: "day" }],
  ["the same without times", { rows: 720, isOrigin: every(24) }, { block: 24 }],
  ["the same in more series than are sampled", { ...DAY_AHEAD, series: 10 }, { block: "day" }],
  ["quarters of an hour a day ahead", { rows: 1920, step: HOUR / 4, isOrigin: every(96) }, { block: "day" }],
  ["days forecast on Mondays", { rows: 200, step: DAY, isOrigin: every(7) }, { block: "week" }],
  ["days forecast on Thursdays", { rows: 400, step: DAY, isOrigin: every(7, 3) }, { delay: 6 }],
  [
    "days forecast monthly",
    { rows: 365, step: DAY, isOrigin: (_, date) => date.getUTCDate() === 1 },
    { block: "month" },
  ],
  ["folds without a column", { rows: 36, series: 20, isOrigin: every(12) }, { block: 12 }],
  ["many series from one origin", { rows: 18, series: 50, isOrigin: never }, { block: 18 }],
  ["two steps ahead", { rows: 500, lead: 2 }, { delay: 1 }],
])("it asks about %s", async (_, shape, likeliest) => {
  const { answers } = await question(forecasts(shape));
  expect(answers.slice(0, 2)).toEqual([likeliest, { delay: 0 }]);
});

test("the question gives the gains that its first two answers lead to", async () => {
  const records = forecasts(DAY_AHEAD).map((one) => ({ ...one, a: one.a + 4, b: one.b + 4, c: one.c + 4 }));
  const { cause, answers } = await question(records);
  const [held, claimed] = await Promise.all(
    answers
      .slice(0, 2)
      .map(async (options) => Math.round(100 - 100 * (await run(records, options)).summary.relativeLoss)),
  );
  expect(cause).toMatch(new RegExp(`is ${claimed}% if .* but ${held}% if each day`));
});

test.each([
  ["a shared bias", { rows: 500, bias: 3 }],
  ["a shared bias in a short file", { rows: 40, bias: 3 }],
  ["a shared bias in short series", { rows: 18, series: 50, bias: 3 }],
  ["one far better expert", { rows: 500, step: HOUR, far: 2 }],
  ["a tiny file", { rows: 12, isOrigin: never, bias: 3 }],
])("it runs on %s, with the forecasts of no delay", async (_, shape) => {
  const records = forecasts(shape);
  const { summary, forecasts: issued } = await run(records);
  expect(summary.relativeLoss).toBeLessThan(0.7);
  expect(issued).toEqual((await run(records, { delay: 0 })).forecasts);
});

test("it runs where one expert is good, though the others drift away", async () => {
  const records = forecasts({ rows: 64 }).map((one, row) => ({ ...one, b: one.b + row, c: one.c + row / 2 }));
  expect((await run(records)).summary.relativeLoss).toBeLessThan(0.3);
});

test("it runs where each long series has a bias of its own", async () => {
  const records = forecasts({ rows: 80, series: 12 }).map((one, row) => ({
    ...one,
    actual: one.actual + (Math.floor(row / 80) % 2 ? 1.5 : -1.5),
  }));
  expect((await run(records)).summary.relativeLoss).toBeLessThan(0.8);
});

test("it judges the method that runs, on quantiles too", async () => {
  const records = forecasts(DAY_AHEAD);
  expect((await run(records, { method: "average" })).summary.relativeLoss).toBeCloseTo(1);
  const long = records.flatMap(({ time, actual, ...said }) =>
    Object.entries(said).flatMap(([model, point]: [string, number]) =>
      [0.1, 0.5, 0.9].map((quantile) => ({ time, model, quantile, value: point + 8 * (quantile - 0.5), actual })),
    ),
  );
  expect((await question(long)).answers[0]).toEqual({ block: "day" });
});

test("a comparison asks too", async () => {
  const { answers } = await question(forecasts(DAY_AHEAD), { methods: ["auto", "mlpol"], oracles: false }, compare);
  expect(answers[0]).toEqual({ block: "day" });
});

test("a daily job asks in its first run only", async () => {
  const folder = mkdtempSync(join(tmpdir(), "timing-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const state = join(folder, "state");
  const records = forecasts(DAY_AHEAD);
  await expect(run(records, { state })).rejects.toThrow("does not say when");
  expect(existsSync(state)).toBe(false);
  await run(records.slice(0, 480), { state, delay: 0 });
  expect((await run(records, { state })).summary.daily.issued).toBe(240);
});

test.each([
  ["hours from 06:00", forecasts({ rows: 96, step: HOUR, start: 6 * HOUR }), 24, "day"],
  ["a late day of 23 hours", forecasts({ rows: 7200, step: HOUR }).toSpliced(7000, 1), 24, "day"],
  ["a missing day", forecasts({ rows: 70, step: DAY }).toSpliced(30, 1), 7, "week"],
])("blocks that straddle the calendar are asked about: %s", async (_, records, block, period) => {
  expect((await question(records, { block })).answers).toEqual([{ block: period }, { delay: 0 }]);
});

test.each([
  ["whole days", { rows: 100, step: HOUR }, 24],
  ["weeks that all start on Thursday", { rows: 100, step: DAY, start: 3 * DAY }, 7],
  ["a length that is no period", { rows: 100, step: HOUR, start: 6 * HOUR }, 10],
])("blocks are accepted: %s", async (_, shape, block) => {
  expect((await run(forecasts(shape), { block })).summary.settings.block).toBe(block);
});

test("a sample is bounded, and holds whole series in either order of the input", () => {
  for (const seriesOf of [(row) => Math.floor(row / 20), (row) => row % 500]) {
    const sample = new SeriesSample(1000);
    for (let from = 0; from < 10_000; from += 250) {
      const series = Array.from({ length: 250 }, (_, row) => `s${seriesOf(from + row)}`);
      const values = new Float64Array(250);
      sample.add({ length: 250, series, experts: ["a"], forecasts: values, actual: values });
    }
    const names = sample.chunks.flatMap(({ series }) => series);
    expect(names.length).toBeGreaterThan(500);
    expect(names.length).toBeLessThanOrEqual(1000);
    expect(names.length).toBe(20 * new Set(names).size);
  }
});

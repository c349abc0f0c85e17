import { describe, expect, test } from "vitest";
import { combine, compare as compareJob } from "../../src/api/index.ts";
import { backtest, compare, createCombiner, restoreCombiner } from "../../src/index.ts";
import { workspace } from "../support/command.ts";
import { simulate } from "../support/simulate.ts";
import { combineFiles, csv } from "../support/tables.ts";

// The same rows and timing give the same forecasts through every interface, to the bit.

const ROUNDS = 24;
const EXPERTS = ["c", "a", "b"];

/** Rounds of `rows` rows that start `step` apart. One expert joins late, others sleep, and some outcomes never come. */
function history({ rows = 1, step = rows, future = 0 }) {
  const data = simulate({ rounds: ROUNDS * rows + future, experts: 3, asleep: 0.1, unknown: 0.08, seed: rows });
  const rounds = Array.from({ length: ROUNDS + Math.sign(future) }, (_, round) =>
    Array.from({ length: round < ROUNDS ? rows : future }, (_, ahead) => {
      const time = round * step + ahead + 1;
      const said = data.forecasts[round * rows + ahead].map((value, i) =>
        i === 0 && round < 5 ? Number.NaN : i === 1 ? value || 30 : value,
      );
      const isLast = time === (ROUNDS - 1) * step + rows;
      return {
        cutoff: round * step,
        time,
        said,
        actual: round === ROUNDS ? Number.NaN : data.actual[time - 1] || (isLast ? 30 : Number.NaN),
      };
    }),
  );
  return { rounds, all: rounds.flat() };
}

const TIMINGS = {
  "row by row, with a future of several": [{ future: 6 }, { delay: 0 }],
  "a delay": [{}, { delay: 2 }],
  blocks: [{ rows: 4 }, { block: 4 }],
  "blocks and a delay": [{ rows: 3 }, { block: 3, delay: 1 }],
  "overlapping windows": [{ rows: 4, step: 1 }, {}],
};

describe.each(Object.keys(TIMINGS))("%s", (name) => {
  const [shape, timing] = TIMINGS[name];
  const { rounds, all } = history(shape);
  const keys = shape.step ? ["cutoff", "time"] : ["time"];
  const column = (key) => all.map((row) => row[key]);
  const data = {
    experts: EXPERTS,
    forecasts: column("said"),
    actual: column("actual"),
    ...Object.fromEntries(keys.map((key) => [key, column(key)])),
  };
  const file = (rows) =>
    csv([
      [...keys, "actual", ...EXPERTS],
      ...rows.map((row) => [...keys.map((key) => row[key]), row.actual, ...row.said]),
    ]);

  describe.each(["auto", "mlpol", "greedy"])("%s", (method) => {
    const options = { ...timing, method };
    const { combined, standings } = backtest(data, options);
    const expected = [...combined];

    test("live, through a snapshot after each round, with outcomes given at once and backwards", () => {
      const { block: _block, ...live } = options;
      let combiner = createCombiner({ experts: EXPERTS, ...live });
      const issued = rounds.flatMap((round) => {
        const forecasts = combiner.predictRound(
          round.map(({ said }) => said),
          { time: round.map(({ time }) => time) },
        );
        for (const [at, { actual }] of [...round.entries()].reverse())
          if (!Number.isNaN(actual)) combiner.observe(forecasts[at].id, actual);
        combiner = restoreCombiner(JSON.parse(JSON.stringify(combiner.snapshot())));
        return forecasts.map(({ value }) => value);
      });
      expect([issued, combiner.standing()]).toEqual([expected, standings.get("")]);
    });

    test("as a job on columns, on a file newest first, and round by round with a state", async () => {
      const columns = {
        ...Object.fromEntries([...keys, "actual"].map((key) => [key, column(key)])),
        ...Object.fromEntries(EXPERTS.map((one, i) => [one, all.map(({ said }) => said[i])])),
      };
      expect([...(await combine(columns, options)).forecasts.combined]).toEqual(expected);
      expect((await combineFiles(file(all.toReversed()), options)).combined.reverse()).toEqual(expected);
      const daily = [];
      let state = null;
      for (const round of rounds) {
        const run = await combineFiles(file(round), { ...options, state, layout: { experts: EXPERTS } });
        daily.push(...run.combined);
        state = run.state;
      }
      expect(daily).toEqual(expected);

      const { loss, scored } = standings.get("");
      const contest = { ...timing, methods: [method], net: true, oracles: false };
      for (const { entries } of [compare(data, contest), (await compareJob(columns, contest)).summary])
        expect(entries[0].loss).toBe(loss / scored);
    });
  });

  test("on the command line", () => {
    const flags = Object.entries(timing).map(([flag, value]) => ` --${flag} ${value}`);
    const lines = workspace({ "in.csv": file(all) })
      .ok(`combine in.csv --out -${flags.join("")}`)
      .trim()
      .split("\n");
    expect(lines.slice(1).map((line) => Number(line.split(",").at(-2)))).toEqual([...backtest(data, timing).combined]);
  });
});

describe("an input too large to be sorted at once", () => {
  const SERIES = 30;
  const { forecasts, actual } = simulate({ rounds: 90_000, experts: 3, unknown: 0.02 });
  const times = actual.length / SERIES;
  const byTime = actual.map((outcome, at) => {
    const time = Math.floor(at / SERIES);
    return { series: `s${at % SERIES}`, time, actual: time >= times - 9 ? Number.NaN : outcome, said: forecasts[at] };
  });
  const ORDERS = {
    "by time": byTime,
    "by series": byTime.toSorted((a, b) => a.series.localeCompare(b.series)),
    "with its first row last": [...byTime.slice(1), byTime[0]],
  };

  test.each([
    ["by time", { delay: 0 }],
    ["by time", { block: 7, pool: false }],
    ["by series", { delay: 0 }],
    ["by series", { delay: 0, pool: false }],
    ["with its first row last", { delay: 1, pool: false }],
  ])("%s with %j streams to the forecasts of a backtest", async (order, timing) => {
    const rows = ORDERS[order];
    const [series, time, outcomes, said] = ["series", "time", "actual", "said"].map((key) =>
      rows.map((row) => row[key]),
    );
    const options = { ...timing, method: "mlpol", pool: timing.pool ?? true };
    const expected = backtest({ experts: EXPERTS, forecasts: said, actual: outcomes, series, time }, options).combined;
    const columns = {
      series,
      time,
      actual: outcomes,
      ...Object.fromEntries(EXPERTS.map((one, i) => [one, said.map((row) => row[i])])),
    };
    const { combined } = (await combine(columns, options)).forecasts;
    expect(combined.findIndex((value, row) => value !== expected[row])).toBe(-1);
  });
});

import { describe, expect, test } from "vitest";
import { backtest, createCombiner } from "../../src/index.ts";
import { scripted } from "../support/scripted.ts";
import { draws, simulate } from "../support/simulate.ts";

/** Expert a has the outcome with a little noise, and the other two run high. */
function farBest(rows, seed) {
  const { normal } = draws(seed);
  const actual = Array.from({ length: rows }, (_, t) => 100 + 5 * Math.sin(t / 4) + normal());
  return {
    experts: ["a", "b", "c"],
    forecasts: actual.map((y) => [y + normal(), y + 4 + normal(), y + 4 + normal()]),
    actual,
  };
}

/** The net's gain over the baseline in these rows as a share of the bare learner's, over several histories. */
function shareOfGain(rows, known, from, options) {
  const gains = [true, false].map((net) => {
    let gain = 0;
    for (let seed = 1; seed <= 20; seed++) {
      const { actual, ...data } = farBest(rows, seed);
      const { combined, baseline } = backtest(
        { ...data, actual: actual.map((y, t) => (t < known ? y : null)) },
        { ...options, net },
      );
      for (let t = from; t < rows; t++) gain += (baseline[t] - actual[t]) ** 2 - (combined[t] - actual[t]) ** 2;
    }
    return gain;
  });
  return gains[0] / gains[1];
}

describe.each(["auto", "mlpol"])("with one expert far the best, %s gets 90% of its bare gain", (method) => {
  test("in the fourth of four windows of 18", () =>
    expect(shareOfGain(72, 72, 54, { method, block: 18 })).toBeGreaterThan(0.9));
  test("in the last of 40 future rows", () => expect(shareOfGain(340, 300, 339, { method })).toBeGreaterThan(0.9));
});

describe("rows at the end without an outcome", () => {
  const trustsOf = (options) => {
    const actual = Array.from({ length: 400 }, (_, t) => (t < 3 ? 0 : null));
    const data = { experts: ["a", "b"], forecasts: actual.map(() => [0, 2]), actual };
    const { combined, standings } = backtest(data, { method: scripted(() => 0), ...options });
    return { distinct: new Set(combined.slice(4)).size, ...standings.get("") };
  };

  test.each([{}, { delay: 0 }])("are one round with one trust, given %j", (options) => {
    expect(trustsOf(options)).toMatchObject({ distinct: 1, pending: 397, givenUp: 0 });
  });

  test.each([{ delay: 1 }, { block: 2 }])("follow %j, and are still not given up", (options) => {
    const { distinct, ...standing } = trustsOf(options);
    expect(distinct).toBeGreaterThan(1);
    expect(standing).toMatchObject({ pending: 397, givenUp: 0 });
  });
});

test("a bad round is the baseline's loss over a whole round, and half of the best lead is out of the cushion", () => {
  const data = { experts: ["a", "b"], forecasts: Array(6).fill([0, 2]), actual: [0, 0, 0, 0, 0, 0] };
  const standing = backtest(data, { method: scripted(() => 0), block: 3, net: false }).standings.get("");
  expect(standing).toMatchObject({ badRound: 3, lead: 6, bestLead: 6, cushion: 6, worstTrail: 0 });
});

test("blocks by the calendar follow the local clock, through a day of 23 hours", () => {
  const HOUR = 3_600_000;
  const time = Array.from({ length: 65 }, (_, hour) => Date.UTC(2024, 2, 30, 5) + hour * HOUR);
  const zoneOffset = time.map((one) => (one < Date.UTC(2024, 2, 31, 1) ? HOUR : 2 * HOUR));
  const origin = time.map((_, hour) => time[hour < 18 ? 0 : hour < 41 ? 18 : 41]);
  const data = { ...simulate({ rounds: 65 }), time };
  expect(backtest({ ...data, zoneOffset }, { block: "day" }).combined).toEqual(backtest({ ...data, origin }).combined);
});

test("groups learn apart, as if each were the whole input", () => {
  const { experts, forecasts, actual } = simulate({ rounds: 120 });
  const [series, time] = [actual.map((_, row) => `s${row % 4}`), actual.map((_, row) => Math.floor(row / 4))];
  const group = series.map((name) => (name < "s2" ? "first" : "second"));
  const inFirst = (values) => [...values].filter((_, row) => group[row] === "first");
  const alone = backtest({
    experts,
    forecasts: inFirst(forecasts),
    actual: inFirst(actual),
    series: inFirst(series),
    time: inFirst(time),
  });
  expect(inFirst(backtest({ experts, forecasts, actual, series, time, group }).combined)).toEqual([...alone.combined]);
  expect(inFirst(backtest({ experts, forecasts, actual, series, time }).combined)).not.toEqual([...alone.combined]);
});

test("series without times learn apart, and cannot be pooled", () => {
  const data = {
    experts: ["a", "b"],
    forecasts: Array(4).fill([0, 2]),
    actual: [0, 0, 0, 0],
    series: ["x", "x", "y", "y"],
  };
  const [x1, x2, y1, y2] = backtest(data).combined;
  expect([y1, y2]).toEqual([x1, x2]);
  expect(() => backtest(data, { pool: true })).toThrow(/no times.*pool: false/);
});

describe("the screen", () => {
  function afterUsualRows(row, options = {}, usual = [10, 12, 14].slice(0, row.length)) {
    const combiner = createCombiner({ experts: ["a", "b", "c"].slice(0, row.length), ...options });
    for (let round = 0; round < 3; round++) combiner.observe(combiner.predict(usual).id, usual[0]);
    const { baseline, alerts } = combiner.predict(row);
    return [baseline, alerts.map(({ kind, expert }) => `${kind} ${expert}`)];
  }

  test.each([
    [[-9999, 12], 12],
    [[12_000, 12, 14], 13],
    [[0, 12], 12],
    [[0, 12, 14], 13],
  ])("takes the first of %j for absent, in the baseline too", (row, baseline) => {
    expect(afterUsualRows(row)).toEqual([baseline, ["absurd-forecast a"]]);
    expect(afterUsualRows(row, { screen: false })).toEqual([row.reduce((a, b) => a + b) / row.length, []]);
  });

  test.each([[[130, 12, 14]], [[0, 0, 0]], [[9000, 9300, 9600]], [[-9999]]])("lets %j pass", (row) => {
    expect(afterUsualRows(row)).toEqual([row.reduce((a, b) => a + b) / row.length, []]);
  });

  test("lets a 0 pass in a series that has been near 0", () => {
    expect(afterUsualRows([0, 12, 15], {}, [0.5, 12, 14])).toEqual([9, []]);
  });
});

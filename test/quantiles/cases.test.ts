import { describe, expect, it } from "vitest";
import { backtest, createCombiner } from "../../src/index.ts";
import { combineCsv, csvOf } from "../support/combine-files.ts";
import { draws } from "../support/simulate.ts";
import { pinballAt, relativeLoss, simulateHub } from "../support/simulate-quantiles.ts";

const upTo = (length) => Array.from({ length }, (_, i) => i);
const column = (out, name) => out.map((row) => Number(row[name]));

/** Rows of the long layout, from each model's quantiles by level. */
function longRows(cutoff, time, models, actual) {
  return Object.entries(models).flatMap(([model, quantiles]) =>
    Object.entries(quantiles).map(([quantile, value]) => ({
      series: "s",
      cutoff,
      time,
      model,
      quantile,
      value,
      actual,
    })),
  );
}

describe("quantiles in a file", () => {
  it("have one level for 0.35 and 0.35000000000000003, and no mirror for a lone 0.4", async () => {
    const { out } = await combineCsv(
      csvOf([
        ...longRows(0, 1, { A: { 0.35: 10 }, B: { "0.35000000000000003": 20 } }, 12),
        ...longRows(0, 2, { A: { 0.4: 10 }, B: { 0.4: 30 } }, 12),
      ]),
    );
    expect(out.map((row) => [row.quantile, row.combined])).toEqual([
      ["0.35", "15"],
      ["0.4", "20"],
    ]);
  });

  it("leave out a model that gives only its median, and say so", async () => {
    const { out, leftOut } = await combineCsv(
      csvOf(longRows(0, 1, { A: { 0.25: 10, 0.5: 11, 0.75: 12 }, B: { 0.5: 100 } }, 11)),
    );
    expect(column(out, "combined")).toEqual([10, 11, 12]);
    expect(leftOut).toEqual([expect.stringMatching(/1 forecast of "B": some levels/)]);
  });

  it("use a model at the horizons that it gives", async () => {
    const rows = [1, 2, 3, 4].flatMap((time) =>
      longRows(0, time, { A: { 0.5: 10 }, ...(time < 4 && { B: { 0.5: 20 } }) }, 11),
    );
    expect(column((await combineCsv(csvOf(rows))).out, "combined")).toEqual([15, 15, 15, 10]);
  });

  it("may change their levels between rounds, and go on learning", async () => {
    const rows = upTo(30).flatMap((t) => {
      const around = (middle) =>
        t % 2 ? { 0.1: middle - 2, 0.9: middle + 2 } : { 0.25: middle - 1, 0.5: middle, 0.75: middle + 1 };
      return longRows(t, t + 1, { good: around(10), bad: around(20) }, 10 + Math.sin(t));
    });
    const { summary } = await combineCsv(csvOf(rows));
    expect(summary.relativeLoss).toBeLessThan(0.4);
  });

  it("keep a point forecast inside its intervals, even when the models' own are out of order", async () => {
    const { normal } = draws(3);
    const rows = upTo(60).map((ds) => {
      const model = (name, lean) => ({
        [name]: 10 + lean + normal(),
        ...Object.fromEntries(
          ["lo-90", "lo-80", "hi-80", "hi-90"].map((suffix, k) => [`${name}-${suffix}`, 7 + k / 2 + normal()]),
        ),
      });
      return { unique_id: "a", ds, cutoff: ds - 1, y: 10 + normal(), ...model("ETS", 3), ...model("ARIMA", -4) };
    });
    const { out } = await combineCsv(csvOf(rows));
    for (const row of out) {
      const values = ["-lo-90", "-lo-80", "", "-hi-80", "-hi-90"].map((suffix) => Number(row[`combined${suffix}`]));
      expect(values.every((value, k) => k === 0 || value >= values[k - 1])).toBe(true);
    }
  });
});

describe("quantiles in the library", () => {
  it("do not cross when a learner favours B at the low level only, and are scored as issued", () => {
    const crossing = {
      name: "crossing",
      summary: "",
      forecaster: () => ({
        ...{ state: {}, memoWidth: 0, resize: () => undefined, learn: () => undefined, explain: () => 0 },
        propose: ({ forecasts }, into) => into.set([forecasts[2], forecasts[1]]),
      }),
    };
    const actual = upTo(20).map((t) => 2 + (t % 7));
    const data = {
      experts: ["A", "B"],
      levels: [0.1, 0.9],
      forecasts: actual.map(() => [
        [0, 1],
        [10, 11],
      ]),
      actual,
    };
    for (const options of [{ method: crossing }, { method: crossing, net: false }, {}]) {
      const { combined, standings } = backtest(data, options);
      for (const t of upTo(20)) expect(combined[2 * t]).toBeLessThanOrEqual(combined[2 * t + 1]);
      expect(standings.get("").loss).toBeCloseTo(
        upTo(20).reduce((sum, t) => sum + pinballAt(data, combined, t), 0),
        10,
      );
    }
  });

  it.each([[["A"]], [["A", "B"]]])("are the experts' own when %j all agree", (experts) => {
    const actual = upTo(30).map((t) => 5 + 3 * Math.sin(t));
    const { combined } = backtest({
      experts,
      levels: [0.1, 0.9],
      forecasts: actual.map(() => experts.map(() => [1, 2])),
      actual,
    });
    expect([...combined]).toEqual(actual.flatMap(() => [1, 2]).map((value) => expect.closeTo(value, 12)));
  });

  it.each([1e6, 1e-6])("have the same weights when every value is multiplied by %d", (factor) => {
    const data = simulateHub({ teams: 4, wild: 1 });
    const scale = (value) => (Array.isArray(value) ? value.map(scale) : factor * value);
    const scaled = backtest(
      { ...data, forecasts: scale(data.forecasts), actual: scale(data.actual) },
      { weights: true },
    );
    backtest(data, { weights: true }).weights.forEach((weight, at) => {
      expect(scaled.weights[at]).toBeCloseTo(weight, 6);
    });
  });

  it("are the same with the experts in another order and the rows in reverse", () => {
    const data = simulateHub({ teams: 5, horizons: 2, asleep: 0.2 });
    const reversed = Object.fromEntries(
      Object.entries(data).map(([name, list]) => [name, name === "levels" ? list : list.toReversed()]),
    );
    const { standings } = backtest({ ...reversed, forecasts: reversed.forecasts.map((row) => row.toReversed()) });
    expect(Object.fromEntries(standings)).toEqual(Object.fromEntries(backtest(data).standings));
  });

  it.each(["forecast", "outcome"])("recover from one %s of 10⁹", (what) => {
    const data = simulateHub({ cutoffs: 60, wild: 3 });
    const clean = relativeLoss(data, backtest(data), 40);
    if (what === "outcome") data.actual[10] = 1e9;
    else data.forecasts[10][7] = data.levels.map(() => 1e9);
    const result = backtest(data);
    expect(relativeLoss(data, result, 40)).toBeLessThan(1.03 * clean);
    for (const { worstTrail } of result.standings.values()) expect(worstTrail).toBeLessThanOrEqual(1);
  });
});

describe("probabilities", () => {
  it.each(["log", "brier"])("survive an expert that says 0 or 1 and is wrong, under %s loss", (loss) => {
    const actual = upTo(200).map((t) => Number(t % 4 > 0));
    const forecasts = actual.map((happened) => [1 - happened, 0.75]);
    const events = { experts: ["sure", "calm"], forecasts, actual };
    const categories = {
      ...events,
      categories: ["no", "yes"],
      forecasts: forecasts.map((row) => row.map((p) => [1 - p, p])),
    };
    for (const data of [events, categories]) {
      const { combined, standings } = backtest(data, { loss });
      expect(combined.every((p) => p > 0 && p < 1)).toBe(true);
      expect(standings.get("").loss).toBeLessThan(0.7 * standings.get("").baselineLoss);
    }
  });

  it("have a finite loss when everyone ruled the outcome out", () => {
    const combiner = createCombiner({ experts: ["a", "b"], categories: ["x", "y", "z"] });
    const forecasts = { a: [0.5, 0.5, 0], b: [1, 0, 0] };
    combiner.observe(combiner.predict(forecasts).id, "z");
    expect(combiner.standing().loss).toBeCloseTo(15 * Math.LN10);
    expect(combiner.predict(forecasts).value.reduce((a, b) => a + b)).toBeCloseTo(1, 12);
  });

  it.each([
    ["1,0.5,1.2", /row 3.*1.2 is not a probability/],
    ["0.5,0.5,0.5", /row 3.*Give 1 if it happened and 0 if not/],
  ])("refuse the row %s", async (row, message) => {
    await expect(combineCsv(`actual,A,B\n0,0.2,0.4\n${row}\n`, { loss: "log" })).rejects.toThrow(message);
  });
});

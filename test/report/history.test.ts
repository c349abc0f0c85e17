import { describe, expect, it } from "vitest";
import { backtest } from "../../src/index.ts";
import { combine } from "../../src/jobs/combine.ts";
import { HistoryRecorder } from "../../src/jobs/history/recorder.ts";
import { Allowance, Extremes, TIME } from "../../src/jobs/history/trace.ts";
import { datasetOf, panel, recorded } from "../support/recorded.ts";
import { draws, simulate } from "../support/simulate.ts";

const FINE = { points: 2000, stretches: 2000, experts: 10 };
const COARSE = { points: 60, stretches: 20, experts: 2 };
const least = (values) => values.reduce((a, b) => Math.min(a, b));
const most = (values) => values.reduce((a, b) => Math.max(a, b));

/** The lead after each round, worked out from the issued forecasts alone. */
function leadsOf(data, options) {
  const { combined, baseline } = backtest(data, options);
  let lead = 0;
  return Array.from(data.actual, (y, row) => {
    lead += (baseline[row] - y) ** 2 - (combined[row] - y) ** 2;
    return lead;
  });
}

describe("a thinned line", () => {
  it.each([1, 2, 50, 4097, 100_000])("of %i points keeps its ends, its extremes and only real points", (length) => {
    const { normal } = draws(length);
    const values = Array.from({ length }, normal);
    const trace = new Extremes(3, new Allowance(), [2], [2]);
    values.forEach((value, time) => {
      const at = trace.open(time);
      trace.cells[at + 2] = value;
    });
    trace.thin(40);
    const [times, kept] = [trace.column(TIME), trace.column(2)];
    expect(kept.length).toBeLessThanOrEqual(42);
    expect([times[0], times.at(-1)]).toEqual([0, length - 1]);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(kept).toEqual(times.map((time) => values[time]));
    for (let from = 0; from < length; from += trace.stride) {
      const group = values.slice(from, from + trace.stride);
      expect(kept).toEqual(expect.arrayContaining([least(group), most(group)]));
    }
  });
});

describe("the history of a series", () => {
  it("holds every round of a short one", async () => {
    const data = simulate({ rounds: 50 });
    const { recorder } = await recorded({ ...data, forecasts: data.forecasts.flat() });
    const { lead, forecasts } = recorder.historyOf("", FINE);
    expect(lead.time).toEqual(data.actual.map((_, row) => row + 1));
    expect(lead.lead).toEqual(leadsOf(data).map((value) => expect.closeTo(value, 8)));
    expect(forecasts.whole.actual).toEqual(data.actual);
    expect([lead.thinned, forecasts.thinned, forecasts.latest]).toEqual([false, false, undefined]);
  });

  it("keeps the lowest lead, the worst trail and the worst miss of a long one, and its last rounds whole", async () => {
    const data = panel(1, 30_000);
    const options = { method: "ew", eta: 0.3, net: false };
    const { recorder, summary } = await recorded(data, options);
    const { lead, forecasts } = recorder.historyOf("", COARSE);
    expect(lead.time.length).toBeLessThanOrEqual(62);
    expect(least(lead.lead)).toBeCloseTo(least(leadsOf(data, options)), 5);
    expect(summary.worstTrail).toBeGreaterThan(0);
    expect(most(lead.lead.map((value, i) => (lead.kept[i] - value) / lead.badRound[i]))).toBeCloseTo(
      summary.worstTrail,
      12,
    );
    expect(lead.lead.at(-1)).toBe(summary.lead);

    const misses = ({ combined, actual }) => Array.from(actual, (y, row) => Math.abs(y - combined[row]));
    const { combined } = backtest(data, options);
    expect(most(misses(forecasts.whole))).toBeCloseTo(most(misses({ combined, actual: data.actual })), 9);
    expect(forecasts.latest.actual).toEqual([...data.actual.slice(-120)]);
  });

  it("tells an absent expert from one with no weight", async () => {
    const forecasts = [1, 2, 3, 1, 2, Number.NaN, 1, 2, Number.NaN, 1, 2, 3];
    const data = { experts: ["a", "b", "c"], forecasts, actual: [1, 1, 1, 1] };
    const { recorder } = await recorded(data, { method: "median", net: false });
    const lineOf = (resolution) => recorder.historyOf("", resolution).weights.experts.find(({ name }) => name === "c");
    expect(lineOf(FINE)).toEqual({ name: "c", weight: [0, Number.NaN, Number.NaN, 0], absent: [0, 1, 1, 0] });
    expect(lineOf({ ...FINE, stretches: 2 })).toEqual({ name: "c", weight: [0, 0], absent: [0.5, 0.5] });
  });

  it("keeps weights that add up, as experts join and the least trusted are lumped together", async () => {
    const data = simulate({ rounds: 9000, experts: 7 });
    const forecasts = data.forecasts.flatMap((row, t) => row.map((value, i) => (t < 1000 * i ? Number.NaN : value)));
    const { recorder } = await recorded({ ...data, forecasts }, { method: "mlpol" });
    const { experts, others, starts } = recorder.historyOf("", COARSE).weights;
    expect([experts.length, others.count]).toEqual([2, 5]);
    starts.forEach((_, i) => {
      const shares = experts.map(({ weight, absent }) => (weight[i] || 0) * (1 - (absent?.[i] ?? 0)));
      expect(shares[0] + shares[1] + others.weight[i]).toBeCloseTo(1, 3);
    });
  });

  it("draws the latest forecast of a time that several cutoffs forecast", async () => {
    const cutoff = Float64Array.of(0, 0, 0, 1, 1, 1, 2, 2, 2);
    const time = Float64Array.of(1, 2, 3, 2, 3, 4, 3, 4, 5);
    const { recorder } = await recorded({
      experts: ["a"],
      forecasts: [1, 2, 3, 4, 5, 6, 7, 8, 9],
      actual: time,
      time,
      cutoff,
    });
    const { forecasts, lead, weights } = recorder.historyOf("", FINE);
    expect(forecasts).toMatchObject({ overlapping: true, whole: { time: [1, 2, 3, 4, 5], combined: [1, 4, 7, 8, 9] } });
    expect(lead.time).toEqual(lead.time.toSorted());
    expect(weights).toMatchObject({ starts: [0, 1, 2], ends: [1, 2, 3], stretch: 3 });
  });

  it("leaves a pause without weights", async () => {
    const time = Float64Array.of(1, 2, 3, 4, 50, 51);
    const { recorder } = await recorded({ experts: ["a"], forecasts: time, actual: time, time });
    expect(recorder.historyOf("", FINE).weights.ends).toEqual([2, 3, 4, 5, 51, 52]);
  });

  it.each([
    [[0.025, 0.25, 0.5, 0.75, 0.975], 0.5, ["0.025,0.975", "0.25,0.75"]],
    [[0.1, 0.5, 0.9], 0.5, ["0.1,0.9"]],
    [[0.4], 0.4, []],
  ])("makes a fan of the levels %j", async (levels, level, bands) => {
    const data = { experts: ["a"], levels: Float64Array.from(levels), forecasts: levels, actual: [1] };
    const { forecasts } = (await recorded(data)).recorder.historyOf("", FINE);
    expect([forecasts.level, ...forecasts.whole.combined]).toEqual([level, level]);
    expect(forecasts.whole.bands.map(({ low, high }) => `${low},${high}`)).toEqual(bands);
  });

  it("shows the probability given to the category that happened", async () => {
    const data = {
      experts: ["a"],
      categories: ["x", "y"],
      forecasts: [0.25, 0.75, 0.25, 0.75, 0.5, 0.5],
      actual: [1, 0, Number.NaN],
    };
    expect((await recorded(data, { method: "average" })).recorder.historyOf("", FINE).forecasts.whole.combined).toEqual(
      [0.75, 0.25, Number.NaN],
    );
  });
});

it("stays within its memory as series are added, and keeps each one's worst trail", async () => {
  const allowance = new Allowance(100_000);
  let recorder: HistoryRecorder;
  const watch = (plan) => {
    recorder = new HistoryRecorder(plan, allowance);
    return recorder;
  };
  const summary = await combine({ dataset: datasetOf(panel(60, 300)), options: { method: "mlpol" }, watch });
  expect(allowance.traces.reduce((total, { cells }) => total + cells.length, 0)).toBeLessThan(101_000);
  for (const { name, worstTrail } of summary.series) {
    const { lead, kept, badRound, thinned } = recorder.historyOf(name, FINE).lead;
    expect(thinned).toBe(true);
    expect(most([0, ...lead.map((value, i) => (kept[i] - value) / badRound[i])])).toBeCloseTo(worstTrail, 12);
  }
});

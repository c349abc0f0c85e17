import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { backtest, createCombiner, restoreCombiner } from "../../src/index.ts";
import { pinballAt } from "../support/simulate-quantiles.ts";

const RUNS = { seed: 6, numRuns: 150 };
const experts = ["a", "b", "c"];

const number = fc.oneof(
  { weight: 6, arbitrary: fc.integer({ min: -3, max: 3 }) },
  { weight: 6, arbitrary: fc.integer({ min: -5000, max: 5000 }).map((n) => n / 997) },
  { weight: 1, arbitrary: fc.constantFrom(1e9, -1e9, 1e9 + 1, 1e-9, 1e40) },
);
const probability = fc.oneof(
  fc.constantFrom(0, 1, 1e-20, 1 - 1e-16),
  fc.nat(1000).map((n) => n / 1000),
);
const vector = (item, length) => fc.array(item, { minLength: length, maxLength: length });
const distribution = vector(probability, 3).map((parts) => {
  const total = parts[0] + parts[1] + parts[2];
  return total > 0 ? parts.map((part) => part / total) : [1, 0, 0];
});
const surprise = (p) => -Math.log(Math.max(p, 1e-15));
const categories = ["x", "y", "z"];

/** Each shape with its loss written out again, so that the promise is checked on what was issued. */
const SHAPES = {
  ...Object.fromEntries(
    [[0.4], [0.05, 0.95], [0.1, 0.25, 0.5, 0.75, 0.99]].map((levels) => [
      `quantiles at ${levels}`,
      {
        form: { levels },
        forecast: vector(number, levels.length),
        outcome: number,
        lossOf: (forecast, outcome) => pinballAt({ levels, actual: [outcome] }, forecast, 0),
        isValid: (forecast) => forecast.every((value, k) => Number.isFinite(value) && !(value < forecast[k - 1])),
      },
    ]),
  ),
  "an event under log loss": event("log", ([p], outcome) => surprise(outcome ? p : 1 - p)),
  "an event under Brier loss": event("brier", ([p], outcome) => (p - outcome) ** 2),
  "categories under log loss": category("log", (forecast, outcome) => surprise(forecast[outcome])),
  "categories under Brier loss": category("brier", (forecast, outcome) =>
    forecast.reduce((sum, p, k) => sum + (p - Number(k === outcome)) ** 2, 0),
  ),
};

function event(loss, lossOf) {
  return { form: {}, loss, forecast: probability, outcome: fc.nat(1), lossOf, isValid: ([p]) => p >= 0 && p <= 1 };
}

function category(loss, lossOf) {
  const isValid = (forecast) => forecast.every((p) => p >= 0) && Math.abs(forecast.reduce((a, b) => a + b) - 1) < 1e-12;
  return { form: { categories }, loss, forecast: distribution, outcome: fc.nat(2), lossOf, isValid };
}

/** A learner that follows whoever lost most in the latest round. */
const spiteful = {
  name: "spiteful",
  summary: "",
  forecaster({ loss }) {
    const state = { worst: 0 };
    return {
      state,
      memoWidth: 0,
      resize: () => undefined,
      explain: () => 0,
      propose({ width, forecasts }, into) {
        into.set(forecasts.subarray(state.worst * width, (state.worst + 1) * width));
      },
      learn(row) {
        const losses = Array.from({ length: row.experts }, (_, i) => loss.value(row.forecasts, i * row.width, row));
        state.worst = losses.indexOf(Math.max(...losses));
      },
    };
  },
};

describe.each(Object.entries(SHAPES))("%s", (_, { form, loss, forecast, outcome, lossOf, isValid }) => {
  const row = fc.record({
    forecasts: fc.tuple(forecast, forecast, fc.option(forecast, { freq: 4 })),
    outcome,
    other: outcome,
    pick: fc.nat(1000),
  });
  const rows = fc.array(row, { minLength: 1, maxLength: 30, size: "max" });
  const baseline = fc.constantFrom("average", "median", "a");
  const budget = fc.constantFrom(0, 0.1, 1, 3);
  const listed = (value) => [value].flat();

  it("keeps the promise against the costliest of two outcomes, in any order, whatever the learner", () => {
    const method = fc.constantFrom("auto", "mlpol", spiteful);
    const check = fc.property(rows, fc.record({ baseline, budget, method }), (rows, options) => {
      const combiner = createCombiner({ experts, ...form, loss, ...options });
      const pending = [];
      let [behind, badRound] = [0, 0];
      const observe = (at) => {
        const [{ id, value, baseline, outcomes }] = pending.splice(at, 1);
        const excess = (y) => lossOf(listed(value), y) - lossOf(listed(baseline), y);
        const actual = excess(outcomes[0]) >= excess(outcomes[1]) ? outcomes[0] : outcomes[1];
        combiner.observe(id, actual);
        behind += excess(actual);
        badRound = Math.max(badRound, lossOf(listed(baseline), actual));
        expect(behind).toBeLessThanOrEqual((options.budget + 1e-12) * badRound);
      };
      for (const { forecasts, outcome, other, pick } of rows) {
        const issued = combiner.predict(forecasts);
        expect(isValid(listed(issued.value))).toBe(true);
        pending.push({ ...issued, outcomes: [outcome, other] });
        for (let n = pick % 3; n > 0 && pending.length > 0; n--) observe(pick % pending.length);
      }
      while (pending.length > 0) observe(0);
    });
    fc.assert(check, RUNS);
  });

  /** Two series, with three horizons at each cutoff. */
  function history(rows, outcomeAt) {
    const cutoff = rows.map((_, i) => Math.floor(i / 6));
    const time = rows.map((_, i) => cutoff[i] + 1 + (i % 3));
    const series = rows.map((_, i) => (i % 6 < 3 ? "north" : "south"));
    const forecasts = rows.map((row) => row.forecasts);
    return { experts, ...form, series, cutoff, time, forecasts, actual: rows.map((row, i) => outcomeAt(row, time[i])) };
  }

  it("issues nothing that depends on a later outcome or forecast, pooled or not", () => {
    const check = fc.property(rows, fc.nat(4), fc.record({ baseline, pool: fc.boolean() }), (rows, now, options) => {
      const known = rows.slice(0, 6 * (now + 1));
      const whole = backtest(
        history(rows, (row) => row.outcome),
        { loss, ...options },
      );
      const then = backtest(
        history(known, (row, time) => (time > now ? row.other : row.outcome)),
        { loss, ...options },
      );
      expect(whole.combined.slice(0, then.combined.length)).toEqual(then.combined);
      for (const { worstTrail } of whole.standings.values()) expect(worstTrail).toBeLessThanOrEqual(1);
    });
    fc.assert(check, { ...RUNS, numRuns: 60 });
  });

  it("resumes from a snapshot to the bit, with forecasts pending", () => {
    const check = fc.property(rows, baseline, (rows, baseline) => {
      const steady = createCombiner({ experts, ...form, loss, baseline });
      let resumed = createCombiner({ experts, ...form, loss, baseline });
      for (const { forecasts, outcome, pick } of rows) {
        expect(resumed.predict(forecasts)).toEqual(steady.predict(forecasts));
        const pending = steady.pending();
        if (pick % 4 > 0) for (const each of [steady, resumed]) each.observe(pending[pick % pending.length], outcome);
        resumed = restoreCombiner(JSON.parse(JSON.stringify(resumed.snapshot())));
      }
    });
    fc.assert(check, { ...RUNS, numRuns: 15 });
  });
});

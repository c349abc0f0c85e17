import { describe, expect, test } from "vitest";
import { backtest, createCombiner, restoreCombiner } from "../../src/index.ts";
import { Audit } from "../support/promise.ts";
import { forecasters } from "./subjects.ts";

const throughJson = (combiner) => restoreCombiner(JSON.parse(JSON.stringify(combiner.snapshot())));

describe.each(forecasters)("$title", ({ data, options, form, shape, loss }) => {
  const create = (more = {}) => createCombiner({ experts: data.experts, ...form, ...options, ...more });

  /** Forecasts by name, so that the late expert joins, and sends each outcome `lag` rounds late. */
  function run(combiner, lag, between = (same, _round) => same) {
    const issued = [];
    data.forecasts.forEach((row, t) => {
      const said = data.experts.map((name, i) => [name, row[i]]).filter(([, value]) => value !== null);
      issued.push(combiner.predict(Object.fromEntries(said)));
      combiner = between(combiner, t);
      if (t >= lag && !Number.isNaN(data.actual[t - lag])) combiner.observe(issued[t - lag].id, data.actual[t - lag]);
    });
    return { issued, snapshot: combiner.snapshot() };
  }

  test("it forecasts live as in a backtest, to the bit", () => {
    const live = run(create({ delay: 2 }), 2).issued.flatMap(({ value }) => value);
    expect(live).toEqual([...backtest(data, { ...options, delay: 2, pool: false }).combined]);
  });

  test.each([true, false])("it resumes exactly from a snapshot with outcomes pending (net: %s)", (net) => {
    const start = () => create({ net, experts: data.experts.slice(0, -1) });
    const resumed = run(start(), 2, (combiner, t) => (t % 9 === 0 ? throughJson(combiner) : combiner));
    expect(resumed).toEqual(run(start(), 2));
  });

  test.each([0, 3])("the promise holds against outcomes chosen to hurt, %i rounds late", (lag) => {
    const combiner = create({ budget: 0.5 });
    const audit = new Audit();
    const waiting = [];
    const outcomes = { point: [20, 29, 31, 40], quantile: [20, 29, 31, 40], event: [0, 1], category: [0, 1, 2] }[shape];
    for (const row of data.forecasts) {
      waiting.push(combiner.predict(row));
      if (waiting.length <= lag) continue;
      const { id, value, baseline } = waiting.shift();
      const losses = (actual) => [value, baseline].map((forecast) => loss([forecast].flat(), actual));
      const harm = (actual) => losses(actual)[0] - losses(actual)[1];
      const actual = outcomes.reduce((worst, next) => (harm(next) > harm(worst) ? next : worst));
      combiner.observe(id, actual);
      audit.add(...losses(actual));
      audit.check();
    }
    expect(audit.worstTrail).toBeLessThanOrEqual(0.5);
    expect(combiner.standing().worstTrail).toBeCloseTo(audit.worstTrail, 9);
  });
});

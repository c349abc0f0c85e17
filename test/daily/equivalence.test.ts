import { describe, expect, test } from "vitest";
import { methods } from "../../src/index.ts";
import { suits } from "../../src/methods/build.ts";
import { draws } from "../support/simulate.ts";
import { combineFiles, csv } from "../support/tables.ts";

const DAYS = 14;

/**
 * A history as rows of { made, due, keys, said, actual }: the day on which each is forecast, and the day on which
 * its outcome is first known. Experts sleep, one joins late, and some outcomes never come.
 */
function history({
  series = 1,
  block = 1,
  horizons = 0,
  levels = undefined,
  repeats = false,
  delay = 0,
  gaps = false,
}) {
  const { uniform, normal } = draws(3);
  const outcomes = new Map();
  const rows = [];
  for (let made = 0; made < DAYS; made++) {
    for (let s = 0; s < series && made >= 2 * s; s++) {
      for (let step = 0; step < (horizons || block); step++) {
        const time = horizons ? made + 1 + step : repeats ? made : made * block + step;
        const key = [s, time, repeats ? step : 0].join();
        if (!outcomes.has(key)) outcomes.set(key, uniform() < 0.1 ? null : 10 + normal());
        const empty = gaps && uniform() < 0.2;
        const centres = [0, 1, 2].map((i) =>
          empty || (i > 0 && uniform() < 0.15) || (i === 2 && made < 5) ? null : 10 + i + normal(),
        );
        for (const level of levels ?? [undefined]) {
          const keys = [`s${s}`, ...(horizons ? [made] : []), time, ...(levels ? [level] : [])];
          const said = centres.map((centre) => centre && centre + 3 * ((level ?? 0.5) - 0.5));
          rows.push({ made, due: (horizons ? time : made + 1) + delay, keys, said, actual: outcomes.get(key) });
        }
      }
    }
  }
  const keyNames = ["series", ...(horizons ? ["cutoff"] : []), "time", ...(levels ? ["quantile"] : [])];
  const file = (some, today, spoken = () => true) =>
    csv([
      [...keyNames, "actual", "a", "b", "c"],
      ...some.map((row) => [
        ...row.keys,
        row.due <= today ? row.actual : null,
        ...row.said.map((value) => (spoken(row) ? value : null)),
      ]),
    ]);
  return { rows, file, keyNames };
}

/** The files that a job is given on one day, one run for each. */
const FEEDS = {
  "the growing file": ({ rows, file }, today) => [
    file(
      rows.filter(({ made }) => made <= today),
      today,
    ),
  ],
  "only what is new": ({ rows, file }, today) => [
    file(
      rows.filter(({ made, due }) => made === today || due === today),
      today,
    ),
  ],
  "outcomes at once, before they are due": ({ rows, file }, today) => [
    file(
      rows.filter(({ made }) => made === today),
      Infinity,
    ),
  ],
  "outcomes in a file of their own": ({ rows, file, keyNames }, today) => {
    const due = rows.filter((row) => row.due === today && (!keyNames.includes("quantile") || row.keys.at(-1) === 0.5));
    const outcomes = due.map(({ keys, actual }) => [keys[0], keys[keyNames.indexOf("time")], actual]);
    const distinct = keyNames.includes("cutoff")
      ? [...new Map(outcomes.map((row) => [row.join(), row])).values()]
      : outcomes;
    return [
      ...(due.length > 0 ? [csv([["series", "time", "actual"], ...distinct])] : []),
      file(
        rows.filter(({ made }) => made === today),
        today,
      ),
    ];
  },
};

async function expectSameAsBacktest(shape, feed, given) {
  const options = { patience: 3, ...given };
  const data = history({ ...shape, delay: options.delay });
  const whole = await combineFiles(data.file(data.rows, Infinity), options);
  const results = ({ combined, baseline }) => [combined, baseline];
  let state = null;
  for (let today = 0; today < DAYS; today++) {
    let run = {};
    for (const file of FEEDS[feed](data, today)) {
      run = await combineFiles(file, { ...options, state });
      state = run.state;
      if (today % 5 === 0) expect((await combineFiles(file, { ...options, state })).state).toEqual(state);
    }
    const expected = whole.rows.filter((_, i) => data.rows[i].made === today);
    expect(run.rows.slice(-expected.length).map(results), `day ${today}`).toEqual(expected.map(results));
  }
}

describe.each(Object.keys(FEEDS))("feeding %s day by day equals one backtest, to the bit", (feed) => {
  test.each([
    ["one series", {}, {}],
    ["series that join, with a delay", { series: 3 }, { delay: 2 }],
    ["blocks with empty rows", { block: 3, gaps: true }, { block: 3, delay: 1 }],
    ["repeated times", { block: 3, repeats: true }, {}],
    ["cutoffs", { series: 2, horizons: 3 }, { perHorizon: true }],
    ["pooled blocks", { series: 3, block: 2 }, { block: 2, pool: true, delay: 1 }],
    ["pooled quantiles", { series: 3, horizons: 2, levels: [0.1, 0.5, 0.9] }, {}],
    ["the median as baseline", { series: 2 }, { loss: "absolute", baseline: "median" }],
  ])("%s", (_, shape, options) => expectSameAsBacktest(shape, feed, options));
});

test.each(methods.filter((method) => suits(method, "point") && !method.mostExperts).map(({ name }) => name))(
  "%s resumes to the bit",
  (method) => expectSameAsBacktest({ block: 2 }, "only what is new", { method, block: 2, delay: 1, rounds: 2 * DAYS }),
);

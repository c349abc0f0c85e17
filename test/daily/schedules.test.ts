import { expect, test } from "vitest";
import { draws } from "../support/simulate.ts";
import { combineFiles, csv } from "../support/tables.ts";

// Random jobs, fed in a different way each day, against one backtest.

const JOBS = Number(process.env.JOBS ?? 30);
const DAYS = 12;
const EXPERTS = ["a", "b", "c"];
const LEVELS = [0.1, 0.5, 0.9];
const CATEGORIES = ["down", "flat", "up"];

/** Each layout's header after the keys, and its rows for one round. `said` has null for an expert who is silent. */
const LAYOUTS = {
  wide: { losses: ["square", "absolute", "percentage"], columns: (names) => names, rows: (said) => [said] },
  events: {
    losses: ["log", "brier"],
    outcome: (value) => Number(value > 10),
    columns: (names) => names,
    rows: (said) => [said.map((value) => value && value / 25)],
  },
  intervals: {
    columns: (names) => names.flatMap((name) => [name, `${name}-lo-80`, `${name}-hi-80`]),
    rows: (said) => [said.flatMap((value) => [0, -1, 2].map((shift) => value && value + shift))],
  },
  long: { columns: () => ["model", "value"], rows: (said, names) => names.map((name, i) => [name, said[i]]) },
  quantiles: {
    columns: () => ["model", "quantile", "value"],
    rows: (said, names) => names.flatMap((name, i) => LEVELS.map((level) => [name, level, said[i] && said[i] + level])),
  },
  categories: {
    losses: ["log", "brier"],
    outcome: (value) => CATEGORIES[Math.floor(value * 100) % 3],
    columns: () => ["model", "category", "value"],
    rows: (said, names) =>
      names.flatMap((name, i) =>
        CATEGORIES.map((category, k) => [name, category, said[i] && [said[i] / 40, 0.5, 0.5 - said[i] / 40][k]]),
      ),
  },
};

function randomJob({ uniform, normal }) {
  const pick = (choices) => choices[Math.floor(uniform() * choices.length)];
  const name = pick(Object.keys(LAYOUTS));
  const layout = LAYOUTS[name];
  const horizons = pick([0, 0, 3]);
  const block = horizons ? 1 : pick([1, 2, 3]);
  const delay = pick([0, 0, 1, 2]);
  const options = { block, delay, patience: pick([1, 3, 100]), pool: pick([true, false]), perHorizon: uniform() < 0.3 };
  const emptiness = layout.columns([]).length === 0 ? pick([0, 0.25]) : 0;
  const outcomes = new Map();
  const rounds = [];
  for (let made = 0; made < DAYS; made++) {
    for (const series of ["x", "y", "z"].slice(0, 1 + made / 3)) {
      for (let step = 0; step < (horizons || block); step++) {
        const time = horizons ? made + 1 + step : made * block + step;
        const key = `${series} ${time}`;
        if (!outcomes.has(key)) outcomes.set(key, uniform() < 0.1 ? null : (layout.outcome ?? Number)(10 + normal()));
        const empty = made > 0 && uniform() < emptiness;
        const silent = (i) => empty || (i > 0 && uniform() < 0.3) || (i === 2 && made < 4);
        const said = EXPERTS.map((_, i) => (silent(i) ? null : 10 + i + normal()));
        const keys = [series, ...(horizons ? [made] : []), time];
        rounds.push({
          made,
          due: Math.max(horizons ? time : 0, made + 1 + delay),
          keys,
          said,
          actual: outcomes.get(key),
        });
      }
    }
  }

  /** Experts who are silent throughout have no column. */
  function file(some, today) {
    const shown = [0, 1, 2].filter((i) => i === 0 || some.some(({ said }) => said[i] !== null));
    const names = shown.map((i) => EXPERTS[i]);
    const rowsOf = ({ keys, due, actual, said }) =>
      layout
        .rows(
          shown.map((i) => said[i]),
          names,
        )
        .map((cells) => [...keys, due <= today ? actual : null, ...cells]);
    return csv([
      ["series", ...(horizons ? ["cutoff"] : []), "time", "actual", ...layout.columns(names)],
      ...some.flatMap(rowsOf),
    ]);
  }

  /** The runs of one day. The last holds that day's forecasts. */
  function feed(today) {
    const fresh = rounds.filter(({ made }) => made === today);
    const due = rounds.filter((round) => round.due === today && round.actual !== null);
    const lone = new Map(
      due.map(({ keys, actual }) => [[keys[0], keys.at(-1)].join(), [keys[0], keys.at(-1), actual]]),
    );
    const apart = lone.size > 0 ? { "outcomes.csv": csv([["series", "time", "actual"], ...lone.values()]) } : {};
    const since = (first) => rounds.filter(({ made }) => made >= first && made <= today);
    return pick([
      () => [file(since(0), today)],
      () => [file(since(today - 5), today)],
      () => [file([...due, ...fresh], today)],
      () => [...Object.values(apart), file(fresh, today)],
      () => [{ ...apart, "forecasts.csv": file(fresh, today) }],
    ])();
  }
  return {
    name,
    options: { ...options, loss: pick(layout.losses ?? [undefined]) },
    whole: file(rounds, Infinity),
    feed,
  };
}

const keyOf = ({ series, cutoff, time, quantile, category }) => [series, cutoff, time, quantile, category].join();
const issuedIn = ({ actual: _actual, ...issued }) => issued;

test.each(Array.from({ length: JOBS }, (_, seed) => seed))("random job %i equals its backtest", async (seed) => {
  const { name, options, whole, feed } = randomJob(draws(seed + 1));
  const backtest = await combineFiles(whole, options);
  const expected = new Map(backtest.rows.map((row) => [keyOf(row), issuedIn(row)]));
  const seen = new Set();
  let state = null;
  for (let today = 0; today < DAYS; today++) {
    for (const files of feed(today)) {
      const where = `${name}, ${JSON.stringify(options)}, day ${today}`;
      const run = await combineFiles(files, { ...options, state });
      expect(run.rows.map(issuedIn), where).toEqual(run.rows.map((row) => expected.get(keyOf(row))));
      expect(run.summary.daily, where).toMatchObject({ changed: 0, revised: 0, tooLate: 0, older: 0 });
      for (const row of run.rows) seen.add(keyOf(row));
      state = run.state;
      if (today % 4 === seed % 4)
        expect((await combineFiles(files, { ...options, state })).state, where).toEqual(state);
    }
  }
  expect(seen.size).toBe(expected.size);
  const { summary } = await combineFiles(whole, { ...options, state });
  expect([summary.rounds.scored, summary.lead]).toEqual([backtest.summary.rounds.scored, backtest.summary.lead]);
});

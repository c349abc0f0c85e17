import { describe, expect, test } from "vitest";
import { backtest } from "../../src/index.ts";
import { draws } from "../support/simulate.ts";
import { combineFiles, csv } from "../support/tables.ts";

const JOBS = Number(process.env.JOBS ?? 16);
const DAYS = 26;

/**
 * A job whose outcomes come late, provisional and corrected, whose forecasts are refreshed, whose runs are repeated, and
 * whose first expert is renamed. `taint` changes every value that first appears on or after that day.
 */
async function messyJob(seed, { taint = Infinity, ...given } = {}) {
  const { uniform, normal } = draws(seed);
  const pick = (choices) => choices[Math.floor(uniform() * choices.length)];
  const [ahead, hasCutoffs, names] = [pick([1, 3, 6]), pick([true, false]), ["x", "y"].slice(0, pick([1, 2]))];
  const options = { method: pick(["auto", "auto", "mlpol"]), pool: pick([true, false]), delay: 0, ...given };
  const renamedOn = pick([5, 20, Infinity]);
  const [rows, outcomes, issued] = [new Map(), new Map(), []];
  let state = null;
  let last = null;
  for (let day = 0; day < DAYS; day++) {
    const noise = () => normal() + (day >= taint ? 3 : 0);
    const isLastDay = day === DAYS - 1;
    for (const series of names) {
      for (let time = Math.max(1, day - 5); time <= day; time++) {
        const luck = uniform();
        const value = 20 + noise();
        if (outcomes.has(`${series},${time}`) ? luck < 0.15 : luck < 0.7 || time === day - 5 || isLastDay)
          outcomes.set(`${series},${time}`, value);
      }
      const refreshes = uniform() < 0.6;
      for (let time = day + 1; time <= day + ahead; time++) {
        const key = hasCutoffs ? `${series},${day},${time}` : `${series},${time}`;
        const said = [20 + noise() / 2, 22 + noise(), 17 + 2 * noise()];
        if (refreshes || !rows.has(key)) rows.set(key, { series, cutoff: day, time, said });
      }
    }
    const experts = [day >= renamedOn ? "new" : "a", "b", "c"];
    const keys = ["series", ...(hasCutoffs ? ["cutoff"] : []), "time"];
    const recent = [...rows.values()].filter(({ time }) => time >= day - 6);
    const file = csv([
      [...keys, "actual", ...experts],
      ...recent.map((row) => [...keys.map((key) => row[key]), outcomes.get(`${row.series},${row.time}`), ...row.said]),
    ]);
    const run = { ...options, rename: day >= renamedOn ? { a: "new" } : undefined, layout: { experts } };
    last = await combineFiles(file, { ...run, state });
    state = last.state;
    issued.push(last.rows.map(({ combined }) => combined));
    if (uniform() < 0.3) {
      const again = await combineFiles(file, { ...run, state });
      expect([again.state, again.rows], `day ${day} again`).toEqual([state, last.rows]);
    }
    last.fresh = recent.flatMap((row, at) => (row.cutoff === day ? [{ row, combined: last.combined[at] }] : []));
  }
  return {
    options,
    issued,
    last,
    history: [...rows.values()].map((row) => ({ row, actual: outcomes.get(`${row.series},${row.time}`) })),
  };
}

describe.each(Array.from({ length: JOBS }, (_, seed) => seed + 1))("messy job %i", (seed) => {
  test("ends with the proposal of a backtest of the corrected history, with its own cutoffs written out", async () => {
    const { options, last, history } = await messyJob(seed, { net: false });
    const column = (key) => history.map(({ row }) => row[key]);
    const data = {
      series: column("series"),
      cutoff: column("cutoff"),
      time: column("time"),
      forecasts: column("said"),
    };
    const { combined } = backtest(
      { ...data, experts: ["a", "b", "c"], actual: history.map(({ actual }) => actual) },
      options,
    );
    const expected = last.fresh.map(({ row }) => combined[history.findIndex((one) => one.row === row)]);
    expect(last.fresh.map((one) => one.combined)).toEqual(expected.map((value) => expect.closeTo(value, 9)));
    expect(last.summary.rounds.scored).toBe(history.filter(({ actual }) => actual !== undefined).length);
  });

  test("never lets a forecast see a later value, and stays above its floor", async () => {
    const [plain, tainted] = [await messyJob(seed), await messyJob(seed, { taint: 15 })];
    expect(tainted.issued.slice(0, 15)).toEqual(plain.issued.slice(0, 15));
    for (const { last } of [plain, tainted]) {
      expect(last.summary.worstTrail).toBeLessThanOrEqual(1);
      expect(Math.min(...last.summary.series.map(({ cushion }) => cushion))).toBeGreaterThanOrEqual(0);
    }
  });
});

const HEADER = "time,actual,a,b\n";
const layout = { experts: ["a", "b"] };

/** Rows in which a is nearly right and b runs high. `actualOf` may change an outcome. */
function days(from, to, actualOf = (_time, actual) => actual) {
  const row = (time) => {
    const level = 28 + Math.sin(time);
    return [time, actualOf(time, level), level + Math.sin(7 * time) / 4, level + 4 + Math.sin(3 * time)];
  };
  return HEADER + csv(Array.from({ length: to - from + 1 }, (_, at) => row(from + at)));
}
const until = (last) => (time, actual) => (time <= last ? actual : null);
const run = (file, state, options = {}) => combineFiles(file, { delay: 0, layout, ...options, state });
const kindsOf = ({ summary }) => summary.alerts.map(({ kind }) => kind);

test("four weeks of placeholder zeros, each corrected the next day, leave no trace", async () => {
  let { state } = await run(days(1, 31, until(30)), null);
  let today = null;
  for (let day = 31; day <= 59; day++) {
    today = await run(
      days(day - 1, day + 1, (time, actual) => (time > day ? null : time === day && day < 59 ? 0 : actual)),
      state,
    );
    state = today.state;
  }
  const clean = await combineFiles(days(1, 60, until(59)), { delay: 0, layout });
  expect(today.combined.at(-1)).toBeCloseTo(clean.combined.at(-1), 9);
  expect(today.summary.series[0]).toMatchObject({ badRound: clean.summary.series[0].badRound, scored: 59 });
  expect(today.summary.baselineLoss).toBeCloseTo(clean.summary.baselineLoss, 9);
});

test("a revision that leaves the books below the floor starts the promise afresh, and learning goes on", async () => {
  const first = await run(days(1, 13, until(12)), null);
  const restated = await run(
    days(1, 14, (time, actual) => (time > 13 ? null : actual + 3)),
    first.state,
  );
  expect(kindsOf(restated)).toEqual(expect.arrayContaining(["revised-outcome", "promise-restarted"]));
  expect(restated.combined.slice(0, 13)).toEqual(first.combined);
  const later = await run(
    days(14, 60, (_time, actual) => actual + 4),
    restated.state,
  );
  expect(later.summary.series[0].trust).toBe(1);
  expect(later.summary.worstTrail).toBeLessThanOrEqual(1);
});

test("outcomes are revised for 14 moments, and older revisions are reported however far back they lie", async () => {
  const { state } = await run(days(1, 200, until(199)), null);
  const revised = (when) =>
    run(
      days(1, 200, (time, actual) => (time === 200 ? null : actual + Number(time === when))),
      state,
    );
  expect((await revised(186)).summary.daily).toMatchObject({ revised: 1, revisedTooLate: 0 });
  for (const when of [150, 3]) {
    const old = await revised(when);
    expect([kindsOf(old), old.state]).toEqual([["old-revision"], state]);
  }
  expect(kindsOf(await revised(0))).toEqual([]);
});

test("a changed forecast replaces the pending one, unless its outcome comes with it", async () => {
  const { state, combined } = await run(days(1, 31, until(30)), null);
  const changed = await run(`${HEADER}31,,40,44\n`, state);
  expect([changed.summary.daily.replaced, changed.summary.rounds.pending]).toEqual([1, 1]);
  expect(changed.combined).toEqual(
    (await combineFiles(`${days(1, 30)}31,,40,44\n`, { delay: 0, layout })).combined.slice(-1),
  );
  expect((await run(`${HEADER}31,40,40,44\n`, state)).combined).toEqual(combined.slice(-1));
});

test("168 hours that are forecast each week are all scored", async () => {
  let today = await run(days(1, 336, until(168)), null);
  for (const week of [2, 3, 4])
    today = await run(days(168 * week - 167, 168 * week + 168, until(168 * week)), today.state);
  expect(today.summary.rounds).toMatchObject({ scored: 4 * 168, pending: 168, givenUp: 0 });
});

describe("an old state", () => {
  const start = (options) => run(days(1, 41, until(40)), null, options);
  const next = days(41, 42, until(41));

  test("gives a later run the settings that it leaves out", async () => {
    const options = { method: "ew", eta: 0.5, loss: "absolute", budget: 2, baseline: "b" };
    const { state } = await start(options);
    expect((await combineFiles(next, { state, layout })).state).toEqual((await run(next, state, options)).state);
  });

  test.each([{ method: "mlpol" }, { method: "greedy" }, { budget: 0.1 }, { convex: true }, { perHorizon: true }])(
    "takes %j, and keeps its totals and what it knew",
    async (change) => {
      const { state } = await start();
      const [same, changed] = [await run(next, state), await run(next, state, change)];
      expect(changed.summary).toMatchObject({ settings: change, lead: same.summary.lead });
      expect(changed.weights.at(-1).a).toBeGreaterThan(0.8);
    },
  );

  test("keeps a renamed expert's record, also in the baseline, and refuses to merge two", async () => {
    const { state } = await start({ baseline: { a: 1, b: 3 } });
    const renamed = await run(next.replace(",a,", ",z,"), state, { rename: { a: "z" }, layout: {} });
    expect([renamed.combined, kindsOf(renamed)]).toEqual([(await run(next, state)).combined, []]);
    await expect(run(next, state, { rename: { a: "b" } })).rejects.toThrow("cannot be merged");
    await expect(run(next, state, { rename: { q: "r" } })).rejects.toThrow('no expert "q"');
  });
});

describe("alerts", () => {
  /** Each day's kinds of alert, when `change` edits the cells of the days from 41 on. */
  async function daily(change, count = 4) {
    const { normal } = draws(5);
    const rows = Array.from({ length: 60 }, (_, time) => [
      time,
      50 + normal(),
      50 + normal(),
      51 + normal(),
      49 + normal(),
    ]);
    const edited = rows.map((row, time) => (time > 40 ? change([...row], rows) : row));
    const file = (from, to) =>
      csv([
        ["time", "actual", "a", "b", "c"],
        ...edited.slice(from, to + 1).map((row) => (row[0] === to ? row.with(1, null) : row)),
      ]);
    let { state } = await run(file(0, 40), null, { layout: {} });
    const kinds = [];
    for (let day = 41; day < 41 + count; day++) {
      const today = await run(file(day - 1, day), state, { layout: {} });
      kinds.push(today.summary.alerts.map(({ kind, expert }) => [kind, expert].join(" ").trim()));
      state = today.state;
    }
    return kinds;
  }

  test("are not raised on usual days", async () => expect((await daily((row) => row, 18)).flat()).toEqual([]));

  test.each([
    ["absurd-forecast a", 0, (row) => row.with(2, 0)],
    ["expert-vanished b", 0, (row) => row.with(3, null)],
    ["frozen-forecast c", 1, (row, rows) => row.with(4, rows[40][4])],
    ["wild-outcome", 1, (row) => (row[0] === 41 ? row.with(1, 500) : row)],
  ])("tell of %s after %i days", async (kind, day, change) => {
    expect((await daily(change, day + 1))[day]).toEqual([kind]);
  });

  test("tell of a series close to its floor, once", async () => {
    const { state } = await run(days(1, 31, until(30)), null);
    const turned = await run(
      days(31, 61, (time, actual) => (time > 60 ? null : actual + 2)),
      state,
      { method: "ew", eta: 1e-9, prior: { a: 1, b: 0 } },
    );
    expect(kindsOf(turned)).toContain("near-floor");
    const next = await run(
      days(61, 62, (time, actual) => (time > 61 ? null : actual + 2)),
      turned.state,
    );
    const [{ cushion, badRound }] = next.summary.series;
    expect(cushion / badRound).toBeLessThan(1 / 3);
    expect(kindsOf(next)).toEqual([]);
  });
});

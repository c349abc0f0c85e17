import { expect, test } from "vitest";
import { draws, simulate } from "../support/simulate.ts";
import { combineFiles, csv, readLines } from "../support/tables.ts";

const HEADER = "time,actual,a,b\n";
const FIRST = `${HEADER}1,1,1,3\n2,1,1,3\n3,,1,3\n`;
const start = (options = {}) => combineFiles(FIRST, { ...options, state: null });

function long(rounds) {
  const { forecasts, actual } = simulate({ rounds, experts: 2 });
  return csv([HEADER.trim().split(","), ...forecasts.map((said, time) => [time, actual[time], ...said])]);
}

test("a scored forecast is repeated as issued, with its weights, even if the experts changed theirs", async () => {
  const first = await start();
  const again = await combineFiles(FIRST.replace("2,1,1,3", "2,1,2,5"), { state: first.state });
  expect([again.rows, again.weights, again.state]).toEqual([first.rows, first.weights, first.state]);
  expect(again.summary.daily).toMatchObject({ issued: 0, repeated: 3, changed: 1 });
});

test("an outcome is given up after the patience, and never scored when it turns up", async () => {
  const { state } = await start({ patience: 1 });
  const later = await combineFiles(`${HEADER}4,1,1,3\n5,1,1,3\n6,1,1,3\n`, { patience: 1, state });
  expect(later.summary.daily.givenUp).toBe(1);
  const late = await combineFiles("time,actual\n3,1\n", { patience: 1, state: later.state });
  expect([late.summary.daily.tooLate, late.state]).toEqual([1, later.state]);
});

test("an outcome that is late, but within the patience, is scored", async () => {
  const later = await combineFiles(`${HEADER}4,1,1,3\n5,1,1,3\n`, { state: (await start()).state });
  const { summary } = await combineFiles(`${HEADER}3,1,,\n6,,1,3\n`, { state: later.state });
  expect(summary.rounds).toMatchObject({ scored: 5, pending: 1, empty: 0 });
});

test("a row without forecasts can still be forecast in a later run, with an outcome that came early", async () => {
  const ahead = await combineFiles(`${HEADER}3,1,,\n4,1,,\n5,,,\n`, { state: (await start()).state });
  const { combined } = await combineFiles(`${HEADER}4,,1,3\n5,,1,3\n`, { state: ahead.state });
  expect(combined).toEqual(
    (await combineFiles(`${HEADER}1,1,1,3\n2,1,1,3\n3,1,1,3\n4,1,1,3\n5,,1,3\n`)).combined.slice(3),
  );
});

test("rows older than the window are counted and left out, and the state does not grow", async () => {
  const [short, file] = [await combineFiles(long(1000), { state: null }), long(30_000)];
  const { state } = await combineFiles(file, { state: null });
  // Only the digits of its totals may differ.
  expect(state.join().length).toBeLessThan(1.03 * short.state.join().length);
  const again = await combineFiles(file, { state });
  expect([again.rows.length, again.summary.daily.older]).toEqual([65, 30_000 - 65]);
});

test("a pooled series that comes after the pool has moved on is forecast as of its own moment, not shown the future", async () => {
  const { state } = await combineFiles("series,time,actual,a,b\nx,1,1,1,3\nx,2,1,1,3\nx,3,1,1,3\n", {
    pool: true,
    state: null,
  });
  const { rows, summary } = await combineFiles("series,time,actual,a,b\ny,1,1,1,3\ny,3,,1,3\n", { pool: true, state });
  const whole = "series,time,actual,a,b\nx,1,1,1,3\nx,2,1,1,3\nx,3,1,1,3\ny,1,1,1,3\ny,3,,1,3\n";
  expect([rows, summary.daily.older]).toEqual([(await combineFiles(whole)).rows.slice(3), 0]);
});

test("a growing file of outcomes is not called unmatched because one old forecast is still pending", async () => {
  const rows = Array.from({ length: 90 }, (_, time) => [time, time === 2 ? null : 1]);
  const { state } = await combineFiles(HEADER + csv(rows.map((row) => [...row, 1, 3])), { state: null });
  const { summary } = await combineFiles(`time,actual\n${csv([...rows, [50.5, 1], [95, 1]])}`, { state });
  expect(summary.daily).toMatchObject({ older: 24, unmatched: 1, early: 1 });
});

test("a pooled round is not issued twice after many late outcomes have pushed it out of the window", async () => {
  const x = (actual) => csv(Array.from({ length: 80 }, (_, time) => ["x", time, actual, 1, 3]));
  const run = (rows, state) => combineFiles(`series,${HEADER}${rows}`, { pool: true, state });
  const { state } = await run(`${x(1)}y,80,1,1,3\n`, (await run(x(null), null)).state);
  expect((await run(x(1), state)).summary.daily.issued).toBe(0);
});

test("cutoffs that disagree on an outcome each keep their own, as in a backtest", async () => {
  const file = `cutoff,${HEADER}0,3,1,1,3\n1,3,,1,3\n2,3,2,1,3\n3,4,,1,3\n`;
  const first = await combineFiles(file, { state: null });
  const again = await combineFiles(file, { state: first.state });
  expect([again.state, again.summary.daily.revised]).toEqual([first.state, 0]);
  expect(first.rows).toEqual((await combineFiles(file)).rows);
});

test("where times repeat, other forecasts for a complete time are changes, and for an incomplete one further rows", async () => {
  const rows = `${HEADER}1,1,1,3\n1,1,1,4\n2,,1,5\n`;
  const { state } = await combineFiles(rows, { state: null });
  const further = await combineFiles(`${HEADER}2,,1,6\n`, { state });
  const changed = await combineFiles(`${HEADER}2,,2,5\n2,,2,6\n`, { state: further.state });
  expect([further.summary.daily, changed.summary.daily]).toMatchObject([{ issued: 1 }, { issued: 0, replaced: 2 }]);
});

test("a forgotten --actual is refused, and newcomers are named", async () => {
  const layout = { actual: "sold" };
  const { state } = await combineFiles("series,time,sold,a\nx,1,1,1\n", { layout, state: null });
  const today = "series,time,sold,a,b\ny,2,1,1,3\n";
  await expect(combineFiles(today, { state })).rejects.toThrow('actual: "sold"');
  expect((await combineFiles(today, { layout, state })).summary.alerts).toMatchObject([
    { kind: "series-vanished", series: "x" },
    { kind: "series-appeared", series: "y" },
    { kind: "expert-appeared", expert: "b" },
  ]);
});

test("outcomes that match no series are reported", async () => {
  const { state } = await combineFiles("series,time,a,b\n01,1,1,3\n", { state: null });
  expect((await combineFiles("series,time,actual\n1,1,2\n", { state })).summary.daily).toMatchObject({
    unmatched: 1,
    outcomes: 0,
  });
});

test("without times, the growing file works and anything else is refused", async () => {
  const file = "actual,a,b\n1,1,3\n1,1,4\n,1,5\n";
  const { state } = await combineFiles("actual,a,b\n1,1,3\n,1,4\n", { state: null });
  expect((await combineFiles(file, { state })).combined).toEqual((await combineFiles(file)).combined);
  for (const part of ["actual,a,b\n,1,5\n", "actual\n1\n2\n"])
    await expect(combineFiles(part, { state })).rejects.toThrow("column of times");
});

test("styles are remembered for a file too short to show them", async () => {
  const { state } = await combineFiles("time;actual;a;b\n31/01/2024;1,5;1;3\n", { state: null });
  const today = "time;actual;a;b\n01/02/2024;;1,250;1,250\n";
  await expect(combineFiles(today, { state: null })).rejects.toThrow("decimal mark");
  expect((await combineFiles(today, { state, convex: undefined })).summary.series[0].next[0].baseline).toBe(1.25);
});

test("intervals resume with their points", async () => {
  const header = "unique_id,ds,y,a,a-lo-80,a-hi-80,b,b-lo-80,b-hi-80\n";
  const lines = [1, 2, 3, 4, 5, 6].map((time) => `s,${time},${time % 3},1,0,2,3,2,${4 + time}\n`);
  const { state } = await combineFiles(header + lines.slice(0, 3).join(""), { state: null });
  expect((await combineFiles(header + lines.join(""), { state })).rows).toEqual(
    (await combineFiles(header + lines.join(""))).rows,
  );
});

test.each([
  [FIRST, { loss: "absolute" }, 'loss "square", where this run has loss "absolute"'],
  [FIRST, { baseline: "median" }, "leave out the option baseline"],
  ["series,time,actual,a\nx,4,1,1\n", {}, "no series column"],
  ["time,actual,a\n2024-01-01,1,1\n", {}, "times as numbers"],
  ["time,quantile,actual,a\n4,0.5,1,1\n", {}, "point forecasts"],
])("another kind of run is refused with the difference", async (file, options, words) => {
  await expect(combineFiles(file, { ...options, state: (await start()).state })).rejects.toThrow(words);
});

test("a method that needs a horizon must be given one", () =>
  expect(start({ method: "phased-aggression" })).rejects.toThrow("option rounds"));

test("any changed character, lost line or newer format is refused", async () => {
  const { state } = await start();
  const text = state.join("\n");
  const { uniform } = draws(1);
  for (let trial = 0; trial < 300; trial++) {
    const at = Math.floor(uniform() * text.length);
    const changed = text.slice(0, at) + (text[at] === "7" ? "8" : "7") + text.slice(at + 1);
    expect(() => readLines(changed.split("\n")), `at ${at}`).toThrow(/damaged|newer/);
  }
  for (const lost of state.keys()) expect(() => readLines(state.toSpliced(lost, 1))).toThrow("damaged");
  expect(() => readLines([state[0].replace('"format":2', '"format":3')])).toThrow("Upgrade safehedge");
});

import { describe, expect, test } from "vitest";
import { compare } from "../../src/api/index.ts";
import { sales, table } from "../layouts/support.ts";
import { combineFiles, day } from "../support/tables.ts";

const cells = sales(900);
const hour = (i: number) => new Date(Date.UTC(2024, 0, 1, i)).toISOString().slice(0, 16);

test.each([
  ["a sentinel", 4, -9999],
  ["a lost decimal mark", 200, 103_400],
])("%s in the last row counts as absent, with an alert", async (_, length, absurd) => {
  const file = (last) =>
    table("date,actual,a,b", length, (i) => [day(i), ...(i < length - 1 ? cells[i] : [null, last, 98])]);
  const { combined, summary } = await combineFiles(file(absurd), { delay: 0 });
  expect(combined).toEqual((await combineFiles(file(null), { delay: 0 })).combined);
  expect(summary.alerts).toMatchObject([{ expert: "a" }]);
});

test("where every expert says 0, so does the combination", async () => {
  const sun = [400, 700, 900, 950, 800, 600, 400, 0, 0];
  const file = table("time,actual,A,B", sun.length, (i) => [i, sun[i], 0.8 * sun[i], 0.7 * sun[i]]);
  const { combined } = await combineFiles(file, { delay: 0, layout: { experts: ["A", "B"] } });
  expect(combined[6]).toBeGreaterThan(320);
  expect(combined.slice(7)).toEqual([0, 0]);
});

test("a chosen expert without any forecast is listed as absent", async () => {
  const file = table("time,y,A,B,C", 4, (i) => [i, ...cells[i], null]);
  const { summary } = await combineFiles(file, { layout: { experts: ["A", "B", "C"] } });
  expect(summary.experts.find(({ name }) => name === "C")).toMatchObject({ rounds: 0, loss: null });
});

test("compare's median is the plain median", async () => {
  const tens = [10, 10, 10];
  const { summary } = await compare(
    { actual: tens, a: tens, b: tens, c: [40, 40, 40] },
    { experts: ["a", "b", "c"], delay: 0 },
  );
  expect(summary.entries.find(({ name }) => name === "median")?.loss).toBe(0);
});

test("the levels 0 and 1 have a finite loss", async () => {
  const file = table("time,model,quantile,value,actual", 6, (i) => [
    1,
    "AB"[Math.floor(i / 3)],
    (i % 3) / 2,
    [1, 2, 5, 2, 3, 6][i],
    3,
  ]);
  const { combined, summary } = await combineFiles(file);
  expect([combined, summary.loss]).toEqual([[1.5, 2.5, 5.5], 0.25]);
});

describe("rows at the end without outcomes", () => {
  test.each([
    [100, 28, day],
    [672, 168, hour],
  ])("after %i rows, %i are one round with one trust, and none is given up", async (past, ahead, time) => {
    const file = table("time,actual,a,b,high", past + ahead, (i) =>
      i < past ? [time(i), ...cells[i], cells[i][2] + 40 + (i % 5)] : [time(i), null, 100, 101, 143],
    );
    const { rows, summary } = await combineFiles(file, { method: "mlpol", delay: 0 });
    const future = rows.slice(past);
    expect(summary.rounds).toMatchObject({ pending: ahead, givenUp: 0 });
    expect(new Set(future.map(({ combined }) => combined)).size).toBe(1);
    expect(future[ahead - 1].combined).toBeLessThan(future[0].baseline - 5);
  });
});

test.each([
  ["that starts at six", (i: number) => hour(6 + i)],
  ["of 23 hours", (i: number) => `${hour(i < 26 ? i : i + 1)}+0${i < 26 ? 1 : 2}:00`],
])("a block is a day of the calendar, even one %s", async (_, time) => {
  const file = (header, more) => table(`time,actual,a,b${header}`, 90, (i) => [time(i), ...cells[i], ...more(time(i))]);
  const byDay = await combineFiles(
    file("", () => []),
    { method: "mlpol", block: "day" },
  );
  const byWindow = await combineFiles(
    file(",fold", (text) => [Number(text.slice(8, 10))]),
    { method: "mlpol" },
  );
  expect(byDay.combined).toEqual(byWindow.combined);
});

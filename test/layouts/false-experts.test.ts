import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { asked, combineWith } from "../support/questions.ts";
import { draws } from "../support/simulate.ts";
import { day } from "../support/tables.ts";
import { rounded, sales, table, timingOf } from "./support.ts";

const beside = (rows, cell, names = "Spalte") =>
  table(`date,actual,a,b,${names}`, rows.length, (i) => [day(i), ...rows[i], cell(...rows[i], i)].flat());
const clean = (rows) => table("date,actual,a,b", rows.length, (i) => [day(i), ...rows[i]]);
const expertsOf = async (files, options = {}) => (await timingOf(files, options)).reading.experts;
const { normal, uniform } = draws(7);

describe.each([6, 40])("in %i rows, a column is asked about and can be left out if it is", (length) => {
  const rows = sales(length);
  test.each<[string, (y, a, b, i) => number, string]>([
    ["a copy", (y) => y, "a copy of the outcome"],
    ["a copy in single precision", (y) => Math.fround(y), "a copy of the outcome"],
    ["a multiple", (y) => rounded(1.19 * y, 2), "shifted or scaled"],
    ["a z-score", (y) => (y - 100.3) / 9.7, "shifted or scaled"],
    ["a logarithm", (y) => Math.log10(y), "logarithm"],
    ["an error", (y, a) => rounded(y - a), 'the error of "a"'],
    ["an absolute error", (y, _, b) => rounded(Math.abs(y - b)), 'the error of "b"'],
    ["a squared error", (y, _, b) => (y - b) ** 2, 'the error of "b"'],
    ["a percentage error", (y, a) => rounded((100 * Math.abs(y - a)) / y, 2), 'the error of "a"'],
    ["an accuracy, on the outcome's own scale", (y, a) => 100 - (100 * Math.abs(y - a)) / y, 'the error of "a"'],
    ["a population", (...cells) => 1e6 + 1.37 * cells[3], "another scale"],
    ["a year", () => 2024, "another scale"],
    ["a share", () => rounded(uniform(), 3), "another scale"],
  ])("%s", async (_, cell, cause) => {
    const { message, problems, settled } = await asked(beside(rows, cell));
    expect(message).toContain(cause);
    expect(problems.map(({ column }) => column)).toEqual(["Spalte"]);
    expect(settled.combined).toEqual((await combineWith(clean(rows))).combined);
    expect(settled.summary.reading.leftOut).toEqual([{ what: 'column "Spalte"', reason: "excluded" }]);
  });
});

describe("with more rows, so is", () => {
  const rows = sales(60);
  test.each<[string, (y, a, b, i) => number]>([
    ["a rounded copy", (y) => Math.round(y)],
    ["a copy with a few other cells", (y, _, b, i) => (i % 25 === 9 ? b : y)],
    ["a temperature", () => rounded(15 + 5 * normal())],
    ["a weekday", (...cells) => cells[3] % 7],
    ["a row number", (...cells) => cells[3]],
    ["a flag", (...cells) => Number(cells[3] % 11 === 0)],
  ])("%s", async (_, cell) => expect((await asked(beside(rows, cell))).answers).toEqual({ exclude: ["Spalte"] }));

  test("a year beside outcomes of its own size", async () => {
    const { answers } = await asked(
      beside(sales(60, { level: 1500, spread: 50 }), (...cells) => 2023 + (cells[3] > 40)),
    );
    expect(answers).toEqual({ exclude: ["Spalte"] });
  });

  test("the error of a forecast of returns, which is nearer to the outcome than the forecast is", async () => {
    const returns = Array.from({ length: 60 }, () => [1, 0.1, 0.1].map((size) => rounded(size * normal(), 4)));
    expect((await asked(beside(returns, (y, a) => rounded(y - a, 4)))).answers).toEqual({ exclude: ["Spalte"] });
  });

  test("revenue, at another price in each series", async () => {
    const file = table("series,date,actual,a,b,Umsatz", 60, (i) => [
      i % 3,
      day(Math.floor(i / 3)),
      ...rows[i],
      rows[i][0] * (0.9 + (i % 3) / 4),
    ]);
    expect((await asked(file)).answers).toEqual({ exclude: ["Umsatz"] });
  });

  test("a model of a long table that is the outcome under another name", async () => {
    const file = table("date,model,value,actual", 180, (i) => [
      day(i % 60),
      ["Ist", "a", "b"][Math.floor(i / 60)],
      rows[i % 60][Math.floor(i / 60)],
      rows[i % 60][0],
    ]);
    expect((await asked(file)).answers).toEqual({ exclude: ["Ist"] });
  });

  test("a column whose outcomes are in another file", async () => {
    const files = {
      "models.csv": table("date,a,b,Einwohner", 60, (i) => [day(i), ...rows[i].slice(1), 8e4 + i / 3]),
      "actuals.csv": table("date,sales", 60, (i) => [day(i), rows[i][0]]),
    };
    expect((await asked(files)).answers).toEqual({ exclude: ["Einwohner"] });
  });
});

test("all such columns are asked about at once, and a name that differs only in its signs is not lost with them", async () => {
  const rows = sales(12);
  const file = beside(rows, (y, a, b) => [Math.abs(y - a), (100 * (y - b)) / y, 2024], "|a|,b %,Jahr");
  const { problems, settled } = await asked(file);
  expect(problems.map(({ column }) => column)).toEqual(["|a|", "b %", "Jahr"]);
  expect(settled.summary.reading.experts).toEqual(["a", "b"]);
});

test("a number just below the time is offered as the cutoff", async () => {
  const rows = sales(12);
  const file = table("Forecast date,actual,a,b,made", 12, (i) => [2000.5 + i / 4, ...rows[i], 2000 + i / 4]);
  expect((await asked(file)).settled.summary.reading.columns).toMatchObject({ time: "Forecast date", cutoff: "made" });
});

describe("a model stays if it is", () => {
  test.each<[string, (y, a, b, i) => number]>([
    ["very good", (y) => rounded(y + 0.1 * normal(), 2)],
    ["very good, in the outcome's own digits", (y) => rounded(y + 0.3 * normal())],
    ["biased", (y) => rounded(y + 300 + normal())],
    ["twice too high", (y) => rounded(2 * y + normal())],
    ["noisy", () => rounded(100 + 150 * normal())],
    ["constant", () => 60],
    ["always 0", () => 0],
    ["a twin", (_, a) => a],
    ["the mean of the others", (_, a, b) => (a + b) / 2],
    ["absurd in some cells", (_, a, b, i) => (i % 3 === 0 ? -9999 : a + b / 100)],
  ])("%s", async (_, cell) => {
    for (const length of [1, 2, 3, 5, 8, 200])
      expect(await expertsOf(beside(sales(length), cell)), `${length} rows`).toEqual(["a", "b", "Spalte"]);
  });

  test("the last outcome of a rate that seldom moves", async () => {
    const rate = (i) => 1 + 0.25 * Math.floor(i / 70) ** 2;
    const file = table("date,actual,naive,b", 500, (i) => [
      day(i),
      rate(i),
      rate(Math.max(0, i - 1)),
      rounded(rate(i) + normal()),
    ]);
    expect(await expertsOf(file)).toEqual(["naive", "b"]);
  });

  test("wild only in a small first series", async () => {
    const rows = [...sales(1100, { level: 2, spread: 0.3 }), ...sales(1100, { seed: 2 })];
    const file = table("series,time,actual,a,b,global", 2200, (i) => [
      i < 1100 ? "kiosk" : "mall",
      i % 1100,
      ...rows[i],
      rounded(95 + normal()),
    ]);
    expect(await expertsOf(file)).toEqual(["a", "b", "global"]);
  });

  test("named as an expert, or known from earlier runs", async () => {
    const file = beside(sales(20), (y) => y);
    expect(await expertsOf(file, { experts: ["a", "Spalte"] })).toEqual(["a", "Spalte"]);
    const { state } = await combineWith(
      beside(sales(20), (_, a) => a + 1),
      { state: null },
    );
    const broken = table("date,a,b,Spalte", 9, (i) => [day(20 + i), 99, 101, -9999]);
    expect((await combineWith(broken, { state })).summary.alerts).not.toEqual([]);
  });

  test("honest, whatever the size, digits and length of the series", () => {
    const shape = fc.record({
      seed: fc.nat(1e6),
      length: fc.integer({ min: 1, max: 30 }),
      level: fc.constantFrom(0, 0.5, 3, 100, -40, 2000, 1e6),
      spread: fc.constantFrom(1, 4, 30),
      decimals: fc.constantFrom(0, 1, 3),
    });
    const stays = async ({ length, ...rest }) =>
      expect(await expertsOf(clean(sales(length, rest)))).toEqual(["a", "b"]);
    return fc.assert(
      fc.asyncProperty(shape, (one) => stays(one).then(() => true)),
      { seed: 3, numRuns: 300 },
    );
  });
});

test("a column is found although the first thousand rows are a series that never sold", async () => {
  const rows = [...Array(1100).fill([0, 0, 0]), ...sales(1100)];
  const file = table("series,time,actual,a,b,units", 2200, (i) => [
    i < 1100 ? "new" : "old",
    i % 1100,
    ...rows[i],
    rows[i][0],
  ]);
  expect((await asked(file)).answers).toEqual({ exclude: ["units"] });
});

import { describe, expect, test } from "vitest";
import { asked, combineWith } from "../support/questions.ts";
import { simulate } from "../support/simulate.ts";
import { combineFiles, csv, day } from "../support/tables.ts";

const { forecasts, actual } = simulate({ rounds: 28, experts: 2 });
const rows = forecasts.map((said, i) => [day(i), actual[i], ...said]);
const HEADER = ["time", "actual", "a", "b"];
const plain = csv([HEADER, ...rows]);
const beside = (name, cell, from = 0) =>
  csv([[...HEADER, name], ...rows.map((row, i) => [...row, cell(i)])].map((row) => row.slice(from)));
const run = (files, layout = {}) => combineFiles(files, { method: "mlpol", layout });
const { combined } = await run(plain);

describe("a column beside the forecasts", () => {
  test.each([
    ["id", (i) => 1000 + i],
    ["Unnamed: 0", (i) => i],
    ["weekday", (i) => i % 7],
    ["Day of week", (i) => ["Mon", "Tue"][i % 2]],
    ["notes", (i) => (i === 3 ? "checked" : "")],
    ["a_upper", (i) => 99.5 + i],
  ])("%s is left out and listed", async (name, cell) => {
    const result = await run(beside(name, cell));
    expect(result.combined).toEqual(combined);
    expect(result.summary.reading.leftOut.map(({ what }) => what)).toEqual([`column "${name}"`]);
  });

  test.each([
    ["Wochentag", (i) => i % 7],
    ["Zeile", (i) => i],
    ["ticket", (i) => 50_000 + ((i * 7919) % 1000)],
  ])("%s is in doubt, and either flag settles it", async (name, cell) => {
    expect((await asked(beside(name, cell))).settled.combined).toEqual(combined);
    expect((await run(beside(name, cell), { experts: ["a", "b", name] })).summary.experts).toHaveLength(3);
  });

  test.each([
    ["week", (i) => forecasts[i][0] + 0.5],
    ["naive", (i) => Math.round(actual[i - 1] ?? 30)],
    ["q0.05", () => 28],
    ["y", (i) => forecasts[i][1] + 1],
    ["late", (i) => (i > 20 ? 30 : null)],
  ])("%s is an expert", async (name, cell) =>
    expect((await combineWith(beside(name, cell), { delay: 0 })).summary.reading.experts).toEqual(["a", "b", name]),
  );

  test.each(["Inf", "12o.5"])("%s among forecasts is refused with its row and column", async (text) => {
    await expect(run(beside("c", (i) => (i === 4 ? text : 30.5)))).rejects.toThrow(
      `data.csv, row 6, column "c": "${text}"`,
    );
    await expect(run(beside("c", () => text))).rejects.toThrow('row 2, column "c"');
  });

  test("a second outcome is never averaged in", async () => {
    expect((await asked(beside("observed", (i) => actual[i]))).settled.combined).toEqual(combined);
    expect(
      (
        await run(
          beside("observed", (i) => actual[i]),
          { actual: "Observed" },
        )
      ).combined,
    ).toEqual(combined);
  });
});

describe("series that are not recognised", () => {
  const two = (order) =>
    csv([["shop", ...HEADER], ...order(["north", "south"].flatMap((shop) => rows.map((row) => [shop, ...row])))]);

  test.each(
    Object.entries({
      "stacked without an id": csv([HEADER, ...rows, ...rows]),
      "stacked newest first": csv([HEADER, ...[...rows, ...rows].reverse()]),
      "stacked with an id": two((all) => all),
      interleaved: two((all) => all.sort((a, b) => a[1].localeCompare(b[1]))).replace("shop", "Filiale"),
      "without times": beside("Filiale", (i) => (i < 14 ? "north" : "south"), 1),
      "in a long table": "Filiale,time,model,value,actual\nn,1,a,1,1\ns,1,a,2,1\n",
    }),
  )("%s are refused, naming the option", (_, file) => expect(run(file)).rejects.toThrow(/option series|give series/));

  test("the flag settles it, and keys are written back as they were", async () => {
    const result = await run(
      two((all) => all),
      { series: ["Shop"] },
    );
    expect(result.combined).toEqual([...combined, ...combined]);
    expect(Object.keys(result.rows[0])).toEqual(["shop", "time", "actual", "combined", "baseline"]);
  });

  test("times that simply repeat form a block", async () => {
    const result = await run(csv([HEADER, ...rows.map(([, ...cells], i) => [day(i >> 2), ...cells])]));
    expect(result.combined).toEqual((await combineFiles(plain, { method: "mlpol", block: 4 })).combined);
    expect(result.summary.rounds.repeatedTimes).toBe(21);
  });
});

describe("rows", () => {
  test("one without a forecast is left empty, one without an outcome is never scored, and the last is tomorrow's", async () => {
    const { combined, summary } = await run("time,actual,a,b\n1,1,1,3\n2,5,NA,\n3,,1,3\n4,1,1,\n5,,2,2\n");
    expect(combined).toEqual([2, null, expect.any(Number), 1, 2]);
    expect(summary.rounds).toMatchObject({ scored: 2, pending: 2, empty: 1 });
    expect(summary.series[0].next).toEqual([{ time: "5", combined: 2, baseline: 2 }]);
  });

  test("an outcome changes nothing issued at a cutoff before it, in overlapping windows", async () => {
    const file = (y3) =>
      `unique_id,ds,cutoff,y,a,b\ns,2,1,1,1,5\ns,3,1,${y3},1,5\ns,3,2,${y3},1,5\ns,4,2,1,1,5\ns,4,3,1,1,5\n`;
    const [one, other] = [(await run(file(1))).combined, (await run(file(50))).combined];
    expect(other.slice(0, 4)).toEqual(one.slice(0, 4));
    expect(other[4]).not.toBe(one[4]);
  });

  test("values that a loss cannot score are refused by row", async () => {
    await expect(combineFiles("actual,a\n1,1\n0,1\n", { loss: "percentage" })).rejects.toThrow("row 3");
    await expect(combineFiles("actual,a\n1,0.5\n0,1.2\n", { loss: "log" })).rejects.toThrow("row 3");
  });

  test("categories are read by name", async () => {
    const { rows: out } = await run("time,category,actual,a,b\n1,win,loss,0.6,0.2\n1,loss,loss,0.4,0.8\n");
    expect(out.map(({ category, actual, combined }) => [category, actual, combined.toFixed(6)])).toEqual([
      ["loss", "loss", "0.600000"],
      ["win", "loss", "0.400000"],
    ]);
  });
});

describe("separate files", () => {
  const part = (names, ...columns) => csv([names, ...rows.map((row) => columns.map((column) => row[column]))]);

  test("without keys are joined by row, if their lengths agree", async () => {
    expect((await run({ "experts.csv": part(["a", "b"], 2, 3), "targets.csv": part(["x"], 1) })).combined).toEqual(
      combined,
    );
    expect(
      (await run({ "targets.csv": part(["x"], 1), "experts.csv": part(["time", "a", "b"], 0, 2, 3) })).combined,
    ).toEqual(combined);
    await expect(run({ "experts.csv": part(["a", "b"], 2, 3), "targets.csv": "x\n1\n" })).rejects.toThrow(
      "joined by row",
    );
  });

  test("of consecutive periods are one history", async () => {
    expect(
      (await run({ "jan.csv": csv([HEADER, ...rows.slice(0, 9)]), "feb.csv": csv([HEADER, ...rows.slice(9)]) }))
        .combined,
    ).toEqual(combined);
  });

  test.each([
    ["series,time,actual\n1,1,5\n", "leading zeros"],
    ["series,time,actual\n01,2024-01-01,5\n", "as dates"],
    ["series,time,actual\n01,1.5,5\n", "No outcome joins"],
    ["series,time,actual\n01,1,5\n01,1,6\n", "two outcomes"],
    ["time,actual\n1,5\n", "series column"],
  ])("report a failed join with its likely cause", (outcomes, cause) =>
    expect(run({ "forecasts.csv": "series,time,a,b\n01,1,1,2\n", "outcomes.csv": outcomes })).rejects.toThrow(cause),
  );

  test("do not take measurements beside the outcomes for forecasts", async () => {
    const files = {
      "models.csv": part(["time", "a", "b"], 0, 2, 3),
      "sales.csv": part(["time", "y", "price"], 0, 1, 2),
    };
    expect((await asked(files)).settled.combined).toEqual(combined);
  });
});

test("time that starts over is refused at the row where it does", () =>
  expect(run(csv([HEADER, ...rows, ...rows]))).rejects.toThrow("data.csv, row 30: time starts over"));

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readDate } from "../../src/formats/dates.ts";
import { columnsSource } from "../../src/formats/memory.ts";
import { openTable } from "../../src/formats/open-table.ts";
import { gather, numbersOf, tableOf, timesOf, written } from "./support.ts";

const column = (cells, options = {}) => tableOf(`x;y\n${cells.map((cell) => `${cell};1`).join("\n")}\n`, options);
const times = async (cells, options = {}) => timesOf(await column(cells, options), 0);
const months = (count, spell) =>
  Array.from({ length: count }, (_, i) => spell(2023 + Math.floor(i / 12), String((i % 12) + 1).padStart(2, "0")));
const MONTHS = months(24, (year, month) => Date.UTC(year, month - 1));

describe("times", () => {
  test("every week of any calendar has its own time, in order", () => {
    const weeks = Array.from({ length: 30 * 54 }, (_, i) => readDate(`${2000 + Math.floor(i / 54)}-W${i % 54}`, "dmy"));
    expect(weeks.filter((time, i) => !Number.isFinite(time) || time <= weeks[i - 1])).toEqual([]);
    expect(["2020-W53", "2026-W01", "2026-W01-3"].map((week) => readDate(week, "dmy"))).toEqual(
      ["2020-12-28", "2025-12-29", "2025-12-31"].map(Date.parse),
    );
  });

  test.each([
    ["month first", (year, month) => `${month}/01/${year}`],
    ["day first", (year, month) => `01.${month}.${year}`],
    ["as six digits", (year, month) => `${year}${month}`],
    ["as eight digits", (year, month) => `${year}${month}01`],
  ])("months %s are months", async (_, spell) => {
    expect(await times(months(24, spell))).toEqual(MONTHS);
    expect(await times(months(9, spell))).toEqual(MONTHS.slice(0, 9));
  });

  test.each([{ datesMustBeExact: true }, { block: "month" }])(
    "with %j, months of one year are in doubt",
    async (options) => {
      const spell = (year, month) => `${month}/01/${year}`;
      expect(await times(months(24, spell), options)).toEqual(MONTHS);
      await expect(times(months(9, spell), options)).rejects.toThrow(/dates: "mdy".*dates: "dmy"/);
    },
  );

  test("six digits stay numbers where they may be weeks, or were numbers in an earlier run", async () => {
    const weeks = [...new Array(3000).fill(202412), 202413];
    expect(await times(weeks)).toEqual(weeks);
    expect(await times([202401], { datesMustBeExact: true })).toEqual([202401]);
    expect(await times([20240131], { remembered: {} })).toEqual([20240131]);
  });

  test("digits that were dates in an earlier run stay dates", async () => {
    const first = await column([202301], { dates: "ymd", datesMustBeExact: true });
    await timesOf(first, 0);
    expect(await times([202302], { remembered: first.describe().styles, datesMustBeExact: true })).toEqual([MONTHS[1]]);
  });

  test("each time has the offset that it was spelled with", async () => {
    const table = await column([
      "2024-03-31T12:00:00+02:00",
      "2024-03-31 05:00 EST",
      "2024-03-31T15:30:00.000+0530",
      "2024-03-31T10:00:00Z",
    ]);
    expect(await timesOf(table, 0)).toEqual(new Array(4).fill(Date.UTC(2024, 2, 31, 10)));
    expect(await gather(table, (batch) => batch.zoneOffsets(0))).toEqual(
      [2, -5, 5.5, 0].map((hours) => hours * 3_600_000),
    );
    expect(await gather(await column(["2024-03-31"]), (batch) => [batch.zoneOffsets(0)])).toEqual([undefined]);
  });
});

describe("numbers", () => {
  test("named missing values match in any spelling, and say nothing about the decimal mark", async () => {
    const table = await column(["-99.9", "1,5", "-999,0", "Unknown", "-9990"], { missing: ["-999", -99.9, "unknown"] });
    expect(await numbersOf(table, 0)).toEqual([Number.NaN, 1.5, Number.NaN, Number.NaN, -9990]);
    expect([table.sample[0], table.kinds[0]]).toEqual([["", "1,5", "", "", "-9990"], "number"]);
  });

  test("a named missing value matches in single precision", async () => {
    const table = await openTable(columnsSource({ x: Float32Array.of(-99.9, 1) }), { missing: "-99.9" });
    expect(await numbersOf(table, 0)).toEqual([Number.NaN, 1]);
  });

  test("yes and no are 1 and 0 in a column of nothing else, which still does not look like forecasts", async () => {
    const table = await column(["Yes", "no", "NA", "Y", "nein"]);
    expect([await numbersOf(table, 0), table.kinds[0]]).toEqual([[1, 0, Number.NaN, 1, 0], "text"]);
    await expect(numbersOf(await column(["12", "no"]), 0)).rejects.toThrow('"no" is not a finite number');
  });
});

test("keys have one code for each text, across batches and readings", async () => {
  const key = fc.constantFrom("a", " a", "b", "1", 1, 1n, null, "", Number.NaN, new Date(1), new Date(1), new Date(2));
  const property = fc.asyncProperty(fc.array(key, { minLength: 1, maxLength: 30 }), async (cycle) => {
    const table = await openTable(
      columnsSource({ key: Array.from({ length: 1100 }, (_, i) => cycle[i % cycle.length]) }),
    );
    const texts = await gather(table, (batch) => batch.text(0));
    const distinct = [...new Set(texts)];
    for (const _ of [1, 2])
      expect(await gather(table, (batch) => batch.coded(0).codes)).toEqual(texts.map((text) => distinct.indexOf(text)));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("JSON Lines gives back any text and any number", async () => {
  const row = fc.record({
    key: fc.string({ unit: "binary", maxLength: 3 }),
    value: fc.double({ noDefaultInfinity: true }),
  });
  const property = fc.asyncProperty(fc.array(row), async (rows) => {
    const bytes = await written("jsonl", [
      { name: "key", values: rows.map(({ key }) => key) },
      { name: "value", values: Float64Array.from(rows, ({ value }) => value) },
    ]);
    expect(Buffer.from(bytes).toString()).toBe(rows.map((one) => `${JSON.stringify(one)}\n`).join(""));
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

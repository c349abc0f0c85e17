import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import writeExcel from "write-excel-file/node";
import { fixture, gather, numbersOf, tableOf, textsOf } from "./support.ts";

test.each(["1904-true.xlsx", "chartsheet.xlsx", "merged-header.xlsx", "merged-index.xlsx"])(
  "%s is read",
  async (name) => {
    const { time, actual, a, b } = await textsOf(await tableOf(fixture(name)));
    expect([time[0], actual[0], a[0], b[0]]).toEqual(["2024-01-01", "-3.5", "-2", "-3.75"]);
  },
);

test("a cell merged downward stands for each of its rows, and other gaps stay", async () => {
  const { series, a } = await textsOf(await tableOf(fixture("merged-index.xlsx")));
  expect([series.join(""), a[3]]).toEqual(["xxxxxxxxyyyyyyyy", ""]);
});

test("a header of two rows may be merged both ways", async () => {
  const rows = [
    [{ value: "actual", rowSpan: 2 }, { value: "Forecasts", columnSpan: 2 }, null],
    [null, "a", "b"],
    [1, 2, 3],
    [4, 5, 6],
  ];
  expect(await textsOf(await tableOf(await writeExcel(rows).toBuffer()))).toEqual({
    actual: ["1", "4"],
    a: ["2", "5"],
    b: ["3", "6"],
  });
});

test.each(["formula-uncached.xlsx", "xlsxwriter-formulas.xlsx"])("the formulas of %s have no values", async (name) => {
  const table = await tableOf(fixture(name));
  const column = table.header.indexOf("b");
  expect(table.kinds[column]).toBe("mixed");
  await expect(numbersOf(table, column)).rejects.toThrow('row 2, column "b": its formulas have no values');
  await expect(gather(table, (batch) => batch.coded(column).codes)).rejects.toThrow("have no values");
  expect(await numbersOf(table, column - 1)).not.toContain(0);
});

test.each([
  [",actual,forecast,forecast\n,,a,b\ntime,,,", "time,actual,a,b"],
  [",v,v,v\nmodel,actual,a,b\ntime,,,", "time,actual,a,b"],
  [",actual,a,b\n,,mean,mean\ntime,,,", "time,actual,a_mean,b_mean"],
  ["Exported,today\ntime,actual,a,b", "time,actual,a,b"],
])("the levels of %j are the header %s", async (top, header) => {
  const table = await tableOf(`${top}\n2024-01-01,1,2,3\n2024-01-02,1,2,3\n`);
  expect([table.header.join(), await numbersOf(table, 3)]).toEqual([header, [3, 3]]);
});

test("a first row without values is no part of the header", async () =>
  expect((await tableOf("Exported,today\nseries,actual,a,b\nx,,,\ny,1,2,3\n")).header[0]).toBe("series"));

test.each([
  '{"y": [[1], [2]], "a": [1, 2]}',
  '[{"y": {"v": 1}, "a": 1}, {"y": null, "a": 2}]',
  '{"y": [1], "a": 1}\n{"y": [2], "a": 2}\n',
])("the nested column of %s is listed", async (text) => {
  const table = await tableOf(text);
  expect([table.header, table.describe().leftOut]).toEqual([
    ["a"],
    [{ what: 'column "y"', reason: expect.stringContaining("nested") }],
  ]);
});

test("a nested cell among numbers is named", async () =>
  expect(numbersOf(await tableOf('{"y": [1, [2]], "a": [1, 2]}'), 0)).rejects.toThrow(
    'row 2, column "y": the cell is nested',
  ));

test("formulas that were worked out are read, be they 0 or empty text", async () => {
  const files = unzipSync(fixture("formula-uncached.xlsx"));
  const path = "xl/worksheets/sheet1.xml";
  const values = ["><f>1</f><v>0</v>", ' t="str"><f>1</f><v></v>'];
  const sheet = strFromU8(files[path]).replace(/><f>[^<]*<\/f><v \/>/g, () => values.shift() ?? "><f>1</f><v>7</v>");
  const table = await tableOf(zipSync({ ...files, [path]: strToU8(sheet) }));
  expect((await numbersOf(table, 3)).slice(0, 3)).toEqual([0, Number.NaN, 7]);
});

import { describe, expect, test } from "vitest";
import { ColumnCollector, columnsSource } from "../../src/formats/memory.ts";
import { openTable } from "../../src/formats/open-table.ts";
import { fixture, gather, numbersOf, tableOf, textsOf, timesOf, written } from "./support.ts";

const KEYS = {
  text: ["007", "a name of more than twelve bytes, é", ""],
  category: ["x", "y", "x"],
  nanoseconds: ["1969-12-31 23:59:59.999999999", "2024-01-01 00:00:00.000001", "2024-01-01 00:00:00.123456789"],
  zoned: ["2024-10-27T02:00:00+02:00", "2024-10-27T02:00:00+01:00", "2024-10-27T03:00:00+01:00"],
  day: ["1969-12-31", "2024-02-29", ""],
  int32: ["1", "", "-3"],
  int64: ["4611686018427387905", "4611686018427387906", "-1"],
  uint64: ["18446744073709551615", "0", "1"],
  decimal: ["100000000000000000001.5", "-0.5", "2.0"],
  binary: ["\\xff00", "\\xfe00", "plain"],
  flag: ["true", "false", "true"],
  value: ["1.5", "", "-999"],
};
const PERIODS = {
  M: ["1969-12", "1970-01", "1970-02"],
  Q: ["1969Q4", "1970Q1", "1970Q2"],
  "W-WED": ["1969-12-25/1969-12-31", "1970-01-01/1970-01-07", "1970-01-08/1970-01-14"],
};
const HOUR = 3_600_000;

describe.each([
  ["pandas.parquet", PERIODS],
  ["pandas-lz4.arrow", PERIODS],
  ["pandas-v2.parquet", {}],
  ["pandas-zstd.arrow", {}],
  ["pandas-stream.arrow", {}],
  ["polars.parquet", {}],
  ["polars.arrow", {}],
  ["polars-lz4.arrow", {}],
])("%s", (name, more) => {
  test("is read exactly, and its nested column is listed", async () => {
    const table = await tableOf(fixture(name));
    expect(await textsOf(table)).toEqual({ ...KEYS, ...more });
    expect(table.describe().leftOut).toEqual([{ what: 'column "nested"', reason: expect.stringContaining("nested") }]);
  });

  test("gives the zone's offset at each time", async () => {
    const table = await tableOf(fixture(name));
    expect(await timesOf(table, 3)).toEqual([0, 1, 2].map((hour) => Date.UTC(2024, 9, 27, hour)));
    expect(await gather(table, (batch) => batch.zoneOffsets(3))).toEqual([2 * HOUR, HOUR, HOUR]);
    expect((await gather(table, (batch) => [batch.zoneOffsets(2)]))[0]).toBeUndefined();
  });

  test("has its own decimal mark, and the missing values that are named", async () => {
    const table = await tableOf(fixture(name), { decimal: ",", missing: -999 });
    expect([await numbersOf(table, 8), await numbersOf(table, 11)]).toEqual([
      [1e20, -0.5, 2],
      [1.5, Number.NaN, Number.NaN],
    ]);
  });

  test.each(["parquet", "arrow"])("keeps its keys and their types in %s", async (format) => {
    const table = await tableOf(fixture(name));
    const runs = await gather(table, (batch) => [
      table.header.map((key, column) => ({ name: key, values: batch.cells(column), type: table.types[column] })),
    ]);
    const copy = await tableOf(await written(format, ...runs));
    expect([await textsOf(copy), copy.types]).toEqual([{ ...KEYS, ...more }, table.types]);
  });
});

test.each(["pandas-pages.parquet", "pandas-blocks.arrow"])("every row of %s is in its place", async (name) => {
  const table = await tableOf(fixture(name));
  const rows = [...Array(20_000).keys()];
  expect(await numbersOf(table, 1)).toEqual(rows.map((row) => row % 13 || Number.NaN));
  expect((await textsOf(table)).series).toEqual(rows.map((row) => `s${Math.floor(row / 7) % 5}`));
});

test("Spark's timestamps and decimals are read", async () => {
  const { day, actual } = await textsOf(await tableOf(fixture("spark-part.parquet")));
  expect([day[0], actual[1]]).toEqual(["2024-01-01 12:00:00", "11"]);
});

test("ids of 18 decimal digits stay apart", async () => {
  const { series } = await textsOf(await tableOf(fixture("decimal-id.parquet")));
  expect([...new Set(series)]).toEqual(["100000000000000001", "100000000000000002"]);
});

test("a Parquet page that fails its checksum is refused", () =>
  expect(tableOf(fixture("damaged.parquet"))).rejects.toThrow(/column "arima" fails its checksum/));

test("a Parquet page whose header has lost a length is refused", async () => {
  const bytes = fixture("pandas-v2.parquet");
  // The last fields of a header: two bytes of definition levels, none of repetition levels, and no compression.
  bytes[bytes.indexOf(Uint8Array.of(0x15, 4, 0x15, 0, 0x12)) + 1] = 0xde;
  await expect(tableOf(bytes).then(textsOf)).rejects.toThrow("header is damaged");
});

describe.each(["parquet", "arrow"])("stated types in %s", (format) => {
  test("convert text, and hold a column without values", async () => {
    const columns = [
      { name: "day", type: "date", values: ["1970-01-01", "NA"] },
      { name: "horizon", type: "int32", values: ["-1", 2] },
      { name: "level", type: "text", values: Float64Array.of(0.5, Number.NaN) },
      { name: "none", type: "int32", values: [null, null] },
    ];
    const table = await tableOf(await written(format, columns));
    expect(table.types).toEqual(columns.map(({ type }) => type));
    expect(Object.values(await textsOf(table))).toEqual([
      ["1970-01-01", ""],
      ["-1", "2"],
      ["0.5", ""],
      ["", ""],
    ]);
  });

  test.each([
    ["int32", 1.5],
    ["int32", 2 ** 31],
    ["int64", "x"],
    ["date", "2024-01-01 12:00"],
  ])("%s refuses %s rather than change it", (type, cell) =>
    expect(written(format, [{ name: "key", type, values: [cell] }])).rejects.toThrow("cannot store"),
  );

  test("hold across groups of rows", async () => {
    const run = (name) => [{ name: "key", type: "category", values: new Array(130_000).fill(name) }];
    const table = await tableOf(await written(format, run("a"), run("b"), run("c"), run("a")));
    const firsts = await gather(table, (batch) => batch.text(0).slice(-1));
    expect(firsts.filter((name, i) => name !== firsts[i - 1])).toEqual(["a", "b", "c", "a"]);
  });
});

describe("columns in memory", () => {
  test("may be plain or typed arrays, with any kind of gap", async () => {
    const table = await openTable(
      columnsSource({
        time: [new Date(0), undefined, new Date(Number.NaN)],
        single: Float32Array.of(0.5, Number.NaN, 2),
        id: BigInt64Array.of(2n ** 60n, 1n, 2n),
      }),
    );
    expect(await timesOf(table, 0)).toEqual([0, Number.NaN, Number.NaN]);
    expect(await numbersOf(table, 1)).toEqual([0.5, Number.NaN, 2]);
    expect((await textsOf(table)).id[0]).toBe("1152921504606846976");
  });

  test("must be arrays of one length", () => {
    expect(() => columnsSource({ a: [1, 2], b: [1] })).toThrow('"a" has 2 rows, and "b" has 1 row');
    expect(() => columnsSource({ a: [1], b: "x" })).toThrow('"b" is no array');
  });

  test("are collected from arrays that the writer uses again", () => {
    const collector = new ColumnCollector();
    const values = new Float64Array(1);
    for (const key of ["a", "b"]) {
      values[0]++;
      collector.write([
        { name: "key", values: [key] },
        { name: "value", values },
      ]);
    }
    expect(collector.columns()).toEqual({ key: ["a", "b"], value: Float64Array.of(1, 2) });
  });
});

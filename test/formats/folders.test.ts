import { expect, test } from "vitest";
import { partsSource } from "../../src/formats/folder.ts";
import { openTable } from "../../src/formats/open-table.ts";
import { FORMATS } from "../support/tables.ts";
import { numbersOf, sourceOf, textsOf } from "./support.ts";

async function folder(files) {
  const sources = await Promise.all(
    Object.entries(files).map(async ([path, content]) => [path, await sourceOf(content, path)]),
  );
  return openTable(partsSource("out", new Map(sources)));
}

const part = (value) => FORMATS.parquet([["a"], [value]]);

test("parts follow their numbers, whatever the order of their columns, and markers are skipped", async () => {
  const table = await folder({
    "part-10-c000.snappy.parquet": FORMATS.parquet([
      ["c", "b", "a"],
      [5, 4, 3],
    ]),
    "part-2-c000.snappy.parquet": FORMATS.parquet([
      ["a", "b"],
      [1, 2],
    ]),
    "part-1-c000.snappy.parquet": FORMATS.parquet([["a", "b"]]),
    ".part-2-c000.snappy.parquet.crc": "crc",
    _common_metadata: "PAR1",
    _SUCCESS: "",
  });
  expect(await textsOf(table)).toEqual({ a: ["1", "3"], b: ["2", "4"], c: ["", "5"] });
});

test("partitions become columns of text", async () => {
  const table = await folder({
    "store=007/at=2024-01-01 00%3A30/0.parquet": part(1),
    "store=caf%C3%A9%2F100%/at=__HIVE_DEFAULT_PARTITION__/0.parquet": part(2),
  });
  expect(await textsOf(table)).toEqual({ a: ["1", "2"], store: ["007", "café/100%"], at: ["2024-01-01 00:30", ""] });
});

test("a partition's column is not doubled where the parts hold it too", async () =>
  expect(await textsOf(await folder({ "a=1/0.parquet": part(1) }))).toEqual({ a: ["1"] }));

test("folders without a key still tell their rows apart", async () =>
  expect((await textsOf(await folder({ "x/0.parquet": part(1), "y/0.parquet": part(2) }))).folder).toEqual(["x", "y"]));

test("a bad cell is placed in its part", async () =>
  expect(numbersOf(await folder({ "k=1/0.csv": "a,b\n1,1\n", "k=2/0.csv": "a,b\n1,1\n1x,1\n" }), 0)).rejects.toThrow(
    'k=2/0.csv, row 3, column "a"',
  ));

test.each([
  ["do not look like parts", { "arima.parquet": part(1), "ets.parquet": part(2) }],
  ["Delta table", { "part-0.parquet": part(1), "_delta_log/0.json": "{}" }],
  ["still writing", { "part-0.parquet": part(1), "_temporary/0/part-1.parquet": part(1) }],
  ["holds no table", { _SUCCESS: "" }],
  ["part-1.parquet: it is damaged", { "part-0.parquet": part(1), "part-1.parquet": "" }],
])("a folder is refused with %j", (cause, files) => expect(folder(files)).rejects.toThrow(cause));

import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import { Day } from "../../src/formats/cells.ts";
import { createWriter, outputFormatOf } from "../../src/formats/writers.ts";

const NAMES = ["=1+1", "-1", "@cmd", "-2+3", 'a "b", c', "x;=1"];
const NUMBERS = Float64Array.of(-1.5, 0.1 + 0.2, Number.NaN, 1e21, 5e-324, 3);

async function written(
  format,
  columns = [
    { name: "=key", values: NAMES },
    { name: "__proto__", values: NUMBERS },
  ],
) {
  const pieces = [];
  const writer = await createWriter(format, (piece) => pieces.push(piece));
  writer.write(columns);
  const notes = writer.end();
  return { notes, blob: new Blob(pieces) };
}

test("CSV guards formulas, says so, and leaves numbers alone", async () => {
  const { blob, notes } = await written("csv");
  expect(await blob.text()).toBe(
    `'=key,__proto__\n'=1+1,-1.5\n-1,0.30000000000000004\n'@cmd,\n'-2+3,1e+21\n"a ""b"", c",5e-324\n"x;=1",3\n`,
  );
  expect(notes.join()).toContain("apostrophe");
});

test("JSON Lines and Parquet stay exact", async () => {
  const columns = [
    { name: "=key", values: NAMES },
    { name: "value", values: NUMBERS },
  ];
  const expected = NAMES.map((name, i) => ({ "=key": name, value: Number.isNaN(NUMBERS[i]) ? null : NUMBERS[i] }));
  const lines = (await (await written("jsonl", columns)).blob.text()).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual(expected);
  expect(await parquetReadObjects({ file: await (await written("parquet", columns)).blob.arrayBuffer() })).toEqual(
    expected,
  );
});

test("Parquet keeps the types of keys", async () => {
  const cells = { day: new Day(86_400_000), local: new Date(5000), id: 2n ** 60n };
  const file = await (
    await written(
      "parquet",
      Object.entries(cells).map(([name, cell]) => ({ name, values: [cell] })),
    )
  ).blob.arrayBuffer();
  expect(parquetMetadata(file).schema.slice(1)).toMatchObject([
    { converted_type: "DATE" },
    { logical_type: { isAdjustedToUTC: false } },
    { type: "INT64" },
  ]);
  expect((await parquetReadObjects({ file })).map((row) => Object.values(row).map(BigInt))).toEqual([
    [86_400_000n, 5000n, 2n ** 60n],
  ]);
});

test("an ending that we cannot honour is refused", () => {
  expect(["a.CSV", "a.parquet", "a.ndjson", "a"].map(outputFormatOf)).toEqual(["csv", "parquet", "jsonl", "csv"]);
  expect(() => outputFormatOf("a.xlsx")).toThrow(".csv, .parquet, .arrow or .jsonl");
});

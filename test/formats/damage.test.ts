import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { drawAt } from "../../src/base/random.ts";
import { SafehedgeError } from "../../src/index.ts";
import { workspace } from "../support/command.ts";
import { draws } from "../support/simulate.ts";
import { combineFiles, csv, day, FORMATS } from "../support/tables.ts";
import { written } from "./support.ts";

const table = [["time", "actual", "a", "b"], ...Array.from({ length: 30 }, (_, i) => [day(i), i / 4, i / 3, i / 5])];
const stored = {
  ...FORMATS,
  "csv.gz": (rows) => gzipSync(csv(rows)),
  arrow: ([header, ...rows]) =>
    written(
      "arrow",
      header.map((name, i) => ({ name, values: rows.map((row) => row[i]) })),
    ),
};

test.each(Object.keys(stored))("a damaged or cut %s file is read or refused, and never crashes", async (format) => {
  const whole = Buffer.from(await stored[format](table));
  const { uniform } = draws(7);
  let refusals = 0;
  for (let trial = 0; trial < 80; trial++) {
    const at = Math.floor(uniform() * whole.length);
    const bytes =
      trial % 2 === 0 ? whole.subarray(0, at) : Buffer.from(whole).fill(Math.floor(256 * uniform()), at, at + 1);
    const error = await combineFiles({ [`data.${format}`]: bytes }, { method: "average" }).then(
      () => undefined,
      (thrown) => thrown,
    );
    if (error === undefined) continue;
    expect(error, `byte ${at}`).toBeInstanceOf(SafehedgeError);
    refusals++;
  }
  expect(refusals).toBeGreaterThan(30);
});

test.each(
  Object.entries({
    "a line without end": ["a.csv", () => `actual,a\n1,${"9".repeat(5e6)}`],
    "a quote never closed": ["a.csv", () => `actual,a\n1,2\n1,"2\n${"1,2\n".repeat(3e6)}`],
    "a huge name": ["a.csv", () => `series,actual,a\n${"x".repeat(20_000)},1,2\n`],
    "too many experts": [
      "a.csv",
      () => csv([["actual", ...Array.from({ length: 20_001 }, (_, i) => `e${i}`)], new Array(20_002).fill(0.5)]),
    ],
    "too many columns": ["a.csv", () => `${"a,".repeat(200_000)}\n1\n`],
    "nothing but empty rows": ["a.csv", () => `actual,a\n1,2\n${"\n".repeat(9e6)}`],
    "gzip that unpacks without end": [
      "a.csv.gz",
      () => Buffer.concat([gzipSync("actual,a\n"), ...new Array(200).fill(gzipSync("1,2\n".repeat(1e6)))]),
    ],
    "a workbook that unpacks to too much": [
      "a.xlsx",
      () => {
        const zip = Buffer.from(
          zipSync({ "xl/worksheets/sheet1.xml": Uint8Array.from({ length: 1e6 }, (_, i) => 256 * drawAt(1, i)) }),
        );
        zip.writeUInt32LE(5e8, zip.lastIndexOf("PK\x01\x02") + 24);
        return zip;
      },
    ],
  }),
)("%s is refused as past a limit, within a small heap", (_, [name, make]) => {
  expect(workspace({ [name]: make() }).refused(`combine ${name}`, { node: ["--max-old-space-size=512"] })).toMatch(
    /limit|more than/,
  );
});

test("ten thousand experts are within the limits", async () => {
  const names = Array.from({ length: 10_000 }, (_, i) => `e${i}`);
  const { combined } = await combineFiles(
    csv([["actual", ...names], ...[1, 2, 3].map((y) => [y, ...names.map(() => y + 0.5)])]),
  );
  expect(combined[0]).toBe(1.5);
});

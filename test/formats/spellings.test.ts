import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { combineFiles, csv, day, FORMATS } from "../support/tables.ts";

const text = `${readFileSync("examples/seattle.csv", "utf8").split("\n").slice(0, 80).join("\n")}\n`;
const [header, ...rows] = text
  .trim()
  .split("\n")
  .map((line) => line.split(","));
const typed = [header, ...rows.map(([date, ...cells]) => [new Date(date), ...cells.map(Number)])];
const withDates = (spell) => csv([header, ...rows.map(([date, ...rest]) => [spell(...date.split("-")), ...rest])]);
const withCommas = (separator) =>
  csv([header, ...rows.map((row) => row.map((cell) => cell.replace(".", ",")))], separator);
const byColumn = (shape) =>
  JSON.stringify(Object.fromEntries(header.map((name, i) => [name, shape(rows.map((row) => row[i]))])));
const run = (files, layout = {}) => combineFiles(files, { method: "mlpol", layout });

describe("the example gives the same result", async () => {
  const { combined } = await run(text);
  test.each(
    Object.entries({
      "with Windows line ends": text.replaceAll("\n", "\r\n"),
      "with old Mac line ends": text.replaceAll("\n", "\r"),
      "with semicolons": text.replaceAll(",", ";"),
      "with tabs": text.replaceAll(",", "\t"),
      "with bars": text.replaceAll(",", "|"),
      "with spaces": text.replaceAll(",", " "),
      "with a space after each comma": text.replaceAll(",", ", "),
      "with decimal commas": withCommas(";"),
      "with quoted decimal commas": withCommas(","),
      "with a byte-order mark": `\ufeff${text}`,
      "as Excel's Unicode text": Buffer.from(`\ufeff${text.replaceAll(",", "\t")}`, "utf16le"),
      "under a title": `Forecasts, daily\nExported,2024-01-31\n\n${text}`,
      "under a padded title": `Forecasts,,,,,,\n,,,,,,\n${text}`,
      "under sep=": `sep=;\n${text.replaceAll(",", ";")}`,
      "with empty rows": text.replaceAll("\n", "\n,,,,,,\n \n"),
      "with empty columns": text.replace(/^(.+?),(.+)$/gm, ",$1,,$2,"),
      "with a shouting header": csv([header.map((name) => ` ${name.toUpperCase()} `), ...rows]),
      "with its columns reversed": csv([header, ...rows].map((row) => row.toReversed())),
      "with a pandas index": csv([header, ...rows].map((row, i) => [i === 0 ? "" : i - 1, ...row])),
      "with R's row names": `${header}\n${csv(rows.map((row, i) => [i + 1, ...row]))}`,
      "with day-first dates": withDates((y, m, d) => `${d}/${m}/${y}`),
      "with month-first dates": withDates((y, m, d) => `${Number(m)}/${Number(d)}/${y}`),
      "with compact dates": withDates((...parts) => parts.join("")),
      gzipped: { "data.csv.gz": gzipSync(text) },
      "as Parquet": { data: FORMATS.parquet(typed) },
      "as a workbook": { data: await FORMATS.xlsx([["Title"], [], ...typed]) },
      "as JSON records": { data: FORMATS.json(typed) },
      "as JSON Lines": { data: FORMATS.jsonl(typed) },
      "as JSON columns": { "data.json": byColumn((values) => values) },
      "as pandas writes JSON": { "data.json": byColumn((values) => ({ ...values })) },
      "as pandas writes split JSON": {
        "data.json": JSON.stringify({ columns: header, index: [...rows.keys()], data: rows }),
      },
    }),
  )("%s", async (_, files) => expect((await run(files)).combined).toEqual(combined));

  test("newest row first", async () =>
    expect((await run(csv([header, ...rows.toReversed()]))).combined.reverse()).toEqual(combined));

  test("in Windows-1252, once that is named", async () => {
    const bytes = Buffer.from(text.replace("trend", "trénd"), "latin1");
    await expect(run(bytes)).rejects.toThrow('encoding: "windows-1252"');
    const named = await run(bytes, { encoding: "windows-1252" });
    expect([named.combined, named.summary.reading.experts.at(-1)]).toEqual([combined, "trénd"]);
  });
});

describe("styles", () => {
  const filler = Array.from({ length: 3000 }, () => ["1,234", "1,100", "1,300"]);

  test("two readings of a number are refused, and a flag settles them", async () => {
    const file = csv([["actual", "a", "b"], ...filler], ";");
    await expect(run(file)).rejects.toThrow(/row 2, column "actual": "1,234".*decimal: "."/);
    expect((await run(file, { decimal: "." })).combined[0]).toBe(1200);
  });

  test("a row far down settles the rows above it", async () => {
    expect((await run(csv([["actual", "a", "b"], ...filler, ["1,5", "1", "2"]], ";"))).combined[0]).toBeCloseTo(1.2);
    expect((await run(csv([["actual", "a", "b"], ...filler, ["1.5", "1", "2"]], ";"))).combined[0]).toBe(1200);
  });

  test("in a comma-separated file a dot is decimal", async () =>
    expect((await run("actual,a,b\n1.234,1.000,3.000\n")).combined).toEqual([2]));

  test("a row that contradicts the style is refused", async () => {
    await expect(run("actual;a\n1,5;2,5\n1.5;2\n")).rejects.toThrow(/row 3.*option decimal/);
    await expect(run("time,actual,a\n31/01/2024,1,1\n01/31/2024,1,1\n")).rejects.toThrow(/row 3.*option dates/);
  });

  test("two readings of a date are refused only where they would change the order", async () => {
    const file = (...dates) => csv([["time", "actual", "a", "b"], ...dates.map((date) => [date, 1, 1, 3])]);
    await expect(run(file("03/04/2024", "04/03/2024"))).rejects.toThrow(/dates: "dmy".*dates: "mdy"/);
    expect((await run(file("03/04/2024", "04/03/2024"), { dates: "dmy" })).combined[1]).toBe(2);
    expect((await run(file("01/02/2024", "01/03/2024"))).combined[0]).toBe(2);
  });

  test.each([60, 15])(
    "local times every %d minutes, across a clock change, run as UTC does in either order",
    async (minutes) => {
      const change = Date.UTC(2024, 9, 27, 1);
      const instants = rows.map((_, i) => change + (i - 30) * minutes * 60_000);
      const local = (time) => new Date(time + (time < change ? 2 : 1) * 3_600_000).toISOString().slice(0, 19);
      const body = (spell) => rows.map(([, ...cells], i) => [spell(instants[i]), ...cells]);
      const { combined } = await run(csv([header, ...body((time) => new Date(time).toISOString())]));
      expect((await run(csv([header, ...body(local)]))).combined).toEqual(combined);
      expect((await run(csv([header, ...body(local).reverse()]))).combined.reverse()).toEqual(combined);
    },
  );

  test("ids in JSON keep all their digits, and Python's NaN is missing", async () => {
    const line = (id) => `{"series": ${id}, "time": "${day(0)}", "actual": NaN, "a": 1, "b": NaN}\n`;
    const { summary } = await run({ "data.jsonl": line("9007199254740993") + line("9007199254740992") });
    expect(summary.series.map(({ name }) => name)).toEqual(["9007199254740993", "9007199254740992"]);
  });
});

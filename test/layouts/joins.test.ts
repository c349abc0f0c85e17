import { describe, expect, test } from "vitest";
import { asked, combineWith } from "../support/questions.ts";
import { csv, day } from "../support/tables.ts";
import { sales, table, timingOf } from "./support.ts";

const cells = sales(1300);
const iso = (...date: [number, number, number]) => new Date(Date.UTC(...date)).toISOString().slice(0, 10);

describe.each<[string, (i) => string, (i) => string]>([
  ["month", (i) => iso(2024, i, 1), (i) => iso(2024, i + 1, 0)],
  ["quarter", (i) => iso(2024, 3 * i, 1), (i) => iso(2024, 3 * i + 3, 0)],
  ["week", (i) => day(7 * i), (i) => day(7 * i + 6)],
  ["day", day, (i) => `${day(i)} 12:00`],
])("times that stand for one %s are asked about", async (align, start, end) => {
  const model = (time, name, column) => table(`ds,y,${name}`, 8, (i) => [time(i), cells[i][0], cells[i][column]]);
  const { combined } = await combineWith(table("ds,y,A,B", 8, (i) => [start(i), ...cells[i]]));
  test.each(
    Object.entries({
      "between models' files": { "a.csv": model(end, "A", 1), "b.csv": model(start, "B", 2) },
      "within a long table": table("ds,y,model,value", 16, (i) => [
        (i % 2 ? end : start)(i >> 1),
        cells[i >> 1][0],
        "AB"[i % 2],
        cells[i >> 1][1 + (i % 2)],
      ]),
      "between forecasts and outcomes": {
        "models.csv": table("ds,A,B", 8, (i) => [start(i), ...cells[i].slice(1)]),
        "actuals.csv": table("ds,y", 8, (i) => [end(i), cells[i][0]]),
      },
    }),
  )("%s", async (_, files) => {
    const { answers, settled } = await asked(files);
    expect([answers, settled.combined]).toEqual([{ align }, combined]);
  });
});

test("models that never share a cutoff are refused", () =>
  expect(combineWith("cutoff,time,model,value,actual\n1,3,a,1,1\n2,3,b,2,1\n")).rejects.toThrow(
    "never has the same cutoff",
  ));

test("a model that replaced another is no question", async () => {
  const part = (name, from) => table(`ds,y,${name}`, 6, (i) => [day(from + i), ...cells[from + i].slice(0, 2)]);
  expect((await combineWith({ "old.csv": part("A", 0), "new.csv": part("B", 6) })).rows).toHaveLength(12);
});

describe("two spellings of an outcome", () => {
  const run = (one, other) =>
    combineWith({
      "a.csv": `date,actual,forecast\n${day(0)},${one},98\n`,
      "b.csv": `date,actual,forecast\n${day(0)},${other},99\n`,
    });
  test.each([
    [100.00000000000001, 100],
    [Math.fround(100.1), 100.1],
    [100.126, 100.13],
    [100.4, 100],
  ])("%d and %d are one, whichever comes first", async (exact, short) => {
    for (const { rows } of [await run(exact, short), await run(short, exact)])
      expect(rows).toMatchObject([{ actual: exact, baseline: 98.5 }]);
  });

  test.each([
    [100, 101],
    [100.12, 100.13],
    [1.4, 1],
  ])("%d and %d are two", (one, other) => expect(run(one, other)).rejects.toThrow("two outcomes"));
});

describe("rows below the table", () => {
  const sums = (length, by = 1) =>
    [0, 1, 2].map((k) => (cells.slice(0, length).reduce((sum, row) => sum + row[k], 0) / by).toFixed(2));
  const MONTHS = "Jan Feb Mär Apr Mai Jun Jul Aug".split(" ");
  const KEYS = { date: day, Step: (i) => i + 1, Monat: (i) => MONTHS[i] };
  const footers = {
    "a total": [["Summe", ...sums(8)]],
    "a total without a label": [["", ...sums(8)]],
    "two totals": [
      ["Total", ...sums(8)],
      ["Total", ...sums(8, 0.5)],
    ],
    "a mean": [["Mittelwert", ...sums(8, 8)]],
    errors: [
      ["MAE", "", 3.1, 4.2],
      ["MAPE", "", "3%", "4%"],
    ],
    "a total, errors and a source": [
      ["Total", ...sums(8)],
      ["Fehler", "", 0.04, 0.05],
      ["Source: the shop", "", "", ""],
    ],
  };
  describe.each(Object.keys(KEYS))("after a column %s", (key) => {
    const body = table(`${key},actual,a,b`, 8, (i) => [KEYS[key](i), ...cells[i]]);
    test.each(Object.entries(footers))("%s: left out and listed", async (_, footer) => {
      const { rows, summary } = await combineWith(body + csv(footer));
      expect(rows).toEqual((await combineWith(body)).rows);
      expect(summary.reading.files[0].leftOut.map(({ what }) => Number.parseInt(what.slice(4), 10))).toEqual(
        footer.map((_, i) => 10 + i),
      );
    });
  });

  test.each([1023, 1024, 1300])("are found after %i rows", async (length) => {
    const body = table("date,actual,a,b", length, (i) => [day(i), ...cells[i]]);
    expect(
      (
        await timingOf(
          body +
            csv([
              ["Total", ...sums(length)],
              ["MAPE", "", 0.1, 0.2],
            ]),
        )
      ).time,
    ).toHaveLength(length);
  });

  test("are found where nothing but numbers is", async () => {
    const body = table("actual,a,b", 8, (i) => cells[i]);
    expect((await combineWith(body + csv([sums(8)]))).rows).toHaveLength(8);
  });

  test.each([1, 2, 3, 6])("are not the last %i rows of a short series, whatever its name", async (future) => {
    for (const name of ["north", "max", "Total"]) {
      const rows = table("series,time,actual,a,b", 3 + future, (i) =>
        i < 3 ? [name, i, cells[i][0], "", ""] : [name, 10 * i, "", ...cells[i].slice(1)],
      );
      expect((await combineWith(rows)).rows).toHaveLength(3 + future);
    }
  });

  test("are not the next forecast, nor a series of totals", async () => {
    const body = table("Step,actual,a,b", 8, (i) => [i, ...cells[i]]);
    expect((await combineWith(`${body}next,,101,99\n`)).rows).toHaveLength(9);
    const hierarchy = table("series,date,actual,a,b", 9, (i) => [
      i < 8 ? `s${i}` : "Total",
      day(0),
      ...(i < 8 ? cells[i] : sums(8)),
    ]);
    expect((await combineWith(hierarchy)).rows).toHaveLength(9);
  });
});

describe("a column that names the models", () => {
  const NAMES = ["classic", "deluxe"];
  const long = (header, row, length = 6, byModel = false) =>
    table(header, 2 * length, (line) => {
      const [i, model] = byModel ? [line % length, Math.floor(line / length)] : [line >> 1, line % 2];
      return [...row(i, model), cells[i][1 + model], cells[i][0]];
    });

  test.each<[string, string, (i, model) => unknown[]]>([
    ["version", "race,version,voteshare,actual", (i, model) => [`r${i}`, NAMES[model]]],
    ["Verfahren", "Datum,Verfahren,Prognose,actual", (i, model) => [day(i), NAMES[model]]],
    ["ID", "YEAR,QUARTER,ID,INDUSTRY,CPI2,actual", (i, model) => [2020 + (i >> 2), 1 + (i % 4), 501 + 19 * model, 1]],
  ])("is advised for %s, in either order", async (model, header, row) => {
    const { combined } = await combineWith(table("actual,a,b", 6, (i) => cells[i]));
    for (const byModel of [false, true]) {
      const { answers, settled } = await asked(long(header, row, 6, byModel));
      expect([answers, settled.combined]).toEqual([{ model }, combined]);
    }
  });

  test("is found where the first thousand rows are one model's", async () => {
    const { answers } = await asked(
      long("date,version,units,actual", (i, model) => [day(i), NAMES[model]], 1100, true),
    );
    expect(answers).toEqual({ model: "version" });
  });

  test("with several columns of numbers needs to be told which is the forecast", async () => {
    const file = long("date,model,wind,MW,actual", (i, model) => [day(i), NAMES[model], cells[9 + i][0]]);
    await expect(combineWith(file)).rejects.toThrow('give model: "model"');
    await expect(combineWith(file, { model: "model" })).rejects.toThrow('value ("wind", "MW")');
    expect((await timingOf(file, { value: "MW" })).reading.experts).toEqual(NAMES);
  });

  test("is asked for together with the series", async () => {
    const file = long("Filiale,date,version,units,actual", (i, model) => [`f${i % 2}`, day(i >> 1), NAMES[model]], 12);
    expect((await asked(file)).answers).toEqual({ model: "version", series: ["Filiale"] });
  });
});

test("options give any column any role", async () => {
  const file = table("c0,c1,c2,c3,c4,c5,c6,c7", 4, (i) => ["x", 1, 2, 10 + (i % 2), i < 2 ? 0.1 : 0.9, 5 + i, 6, 99]);
  const roles = { cutoff: "c1", time: "c2", model: "c3", quantile: "c4", value: "c5", actual: "c6" };
  const { reading } = await timingOf(file, { ...roles, series: ["c0"] });
  expect([reading.columns, reading.experts]).toEqual([{ ...roles, series: ["c0"] }, ["10", "11"]]);
});

describe("series under unknown names", () => {
  const file = (header, keys, length = 24) =>
    table(`${header},date,actual,a,b`, length, (i) => [...keys(i), ...cells[i]]);
  test.each<[string, (i) => unknown[]]>([
    ["Filiale,Artikel", (i) => [`f${i % 2}`, `a${(i >> 1) % 2}`, day(i >> 2)]],
    ["Filiale,Artikel", (i) => [7001 + (i % 2), 1 + ((i >> 1) % 2), day(i >> 2)]],
    ["Filiale", (i) => [`f${Math.floor(i / 12)}`, day(i % 12)]],
  ])("%s are all asked for at once", async (header, keys) =>
    expect((await asked(file(header, keys))).answers.series.toSorted()).toEqual(header.split(",").sort()),
  );

  test.each(["north", 101])("are found after a long first series called %s", async (first) => {
    const { answers } = await asked(file("Filiale", (i) => [i < 1100 ? first : 102, day(i % 1100)], 1300));
    expect(answers).toEqual({ series: ["Filiale"] });
  });
});

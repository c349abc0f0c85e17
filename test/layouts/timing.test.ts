import { describe, expect, test } from "vitest";
import { backtest } from "../../src/index.ts";
import { readForecasts } from "../../src/readers.ts";
import { asked, combineWith } from "../support/questions.ts";
import { combineFiles, day, sourcesOf } from "../support/tables.ts";
import { sales, table, timingOf } from "./support.ts";

const at = (index: number) => Date.parse(day(index));
const history = sales(60);
const said = sales(400, { seed: 2 });

/** Four windows of three days in two series, which start `stride` days apart. The second series starts later. */
function windows(stride: number) {
  return Array.from({ length: 24 }, (_, i) => {
    const [shop, window, step] = [Math.floor(i / 12), Math.floor(i / 3) % 4, i % 3];
    const start = 1 + 20 * shop + stride * window;
    return {
      shop: `s${shop}`,
      window,
      step,
      start,
      time: start + step,
      cells: [history[start + step][0], ...said[i].slice(1)],
    };
  });
}
const wide = (rows, name, cell) =>
  table(`series,${name},date,actual,a,b`, rows.length, (i) =>
    [rows[i].shop, cell(rows[i]), day(rows[i].time), ...rows[i].cells].flat(),
  );
const long = (rows, name, cell) =>
  table(`${name},series,date,model,value,actual`, 2 * rows.length, (i) => {
    const row = rows[i % rows.length];
    const model = Math.floor(i / rows.length);
    return [cell(row), row.shop, day(row.time), "ab"[model], row.cells[1 + model], row.cells[0]].flat();
  });

const STATEMENTS: [string, string, (row) => unknown][] = [
  ["fold", "window", ({ window }) => window + 1],
  ["Split", "window", ({ window }) => 3 - window],
  [".id", "window", ({ window }) => window + 1],
  ["resample_name", "window", ({ window }) => `Slice0${window}`],
  ["fold", "window", ({ window }) => "ABCD"[window]],
  ["h", "horizon", ({ step }) => step + 1],
  ["Horizon", "horizon", ({ step }) => step],
  ["lead", "horizon", ({ step }) => step + 1],
  ["step", "horizon", ({ step }) => step + 1],
];

describe.each([
  ["overlap", 1],
  ["follow each other", 3],
  ["leave gaps", 5],
])("windows that %s", (_, stride) => {
  const rows = windows(stride);
  test.each(STATEMENTS)("are stated by %s, in any layout and order", async (name, timing, cell) => {
    for (const order of [rows, rows.toReversed(), rows.toSorted((a, b) => a.time - b.time)]) {
      for (const layout of [wide, long]) {
        const { origin, cutoff, reading } = await timingOf(layout(order, name, cell));
        expect(origin).toEqual(order.map(({ start }) => at(start)));
        expect([cutoff, reading.timing, reading.columns[timing], reading.experts]).toEqual([
          [],
          timing,
          name,
          ["a", "b"],
        ]);
      }
    }
  });

  test.each(STATEMENTS)(
    "give by %s what their cutoffs give, in a job, a state and a backtest",
    async (name, _, cell) => {
      const { combined } = await combineFiles(wide(rows, "cutoff", ({ start }) => day(start - 1)));
      const file = long(rows, name, cell);
      expect((await combineFiles(file)).combined).toEqual(combined);
      expect((await combineFiles(file, { state: null })).combined).toEqual(combined);
      expect([...backtest(await readForecasts(await sourcesOf(file))).combined]).toEqual(combined);
    },
  );

  test("are asked about under an unknown name", async () => {
    const { answers } = await asked(wide(rows, "Durchlauf", ({ window }) => window + 1));
    expect(answers).toEqual({ window: "Durchlauf" });
  });
});

describe("windows", () => {
  const rows = windows(3);
  test.each([wide, long])("keep their column in the output, beside a cutoff too", async (layout) => {
    const alone = await combineWith(layout(rows, "fold", ({ window }) => `Fold${window}`));
    const both = await combineWith(
      layout(rows, "fold,cutoff", ({ window, start }) => [`Fold${window}`, day(start - 1)]),
    );
    for (const { rows: out } of [alone, both])
      expect(out.map(({ fold }) => fold)).toEqual(rows.map(({ window }) => `Fold${window}`));
    expect(both.summary.reading.timing).toBe("cutoff");
  });

  test("without times are taken in order, once the user says that they do not overlap", async () => {
    const file = table("fold,actual,a,b", 6, (i) => [1 + Math.floor(i / 3), ...history[i]]);
    const { answers } = await asked(file);
    expect((await timingOf(file, answers)).origin).toEqual([1, 1, 1, 4, 4, 4]);
  });

  test("that a state was made without can be left out", async () => {
    const { state } = await combineWith(
      wide(rows.slice(0, 6), "note", () => "x"),
      { state: null },
    );
    expect(
      (
        await asked(
          wide(rows.slice(6, 12), "fold", ({ window }) => window),
          { state },
        )
      ).answers.exclude,
    ).toEqual(["fold"]);
  });

  test("numbered by the length of their training data can be named", async () => {
    const { answers } = await asked(wide(rows, "cutoff", ({ start }) => 100 + start));
    expect(answers).toEqual({ window: "cutoff" });
  });

  test.each(["window", "split"])("are not a model called %s, or a train and test split", async (name) => {
    const { reading } = await timingOf(
      table(`date,actual,a,${name},set`, 20, (i) => [day(i), ...history[i].map(Math.round), i < 9 ? "train" : "test"]),
    );
    expect([reading.timing, reading.experts]).toEqual([undefined, ["a", name]]);
  });
});

describe("steps ahead", () => {
  const file = (rows, name = "horizon") =>
    table(`date,${name},actual,a,b`, rows.length, (i) => [...rows[i], 100, ...said[i].slice(1)]);
  const roundsOf = (origins) => origins.map((origin) => origins.indexOf(origin));

  test("pass over weekends", async () => {
    // 4 January 2024 was a Thursday.
    const { origin, horizon } = await timingOf(
      file([
        [day(3), 1],
        [day(4), 2],
        [day(7), 3],
        [day(4), 1],
        [day(7), 2],
        [day(8), 3],
      ]),
    );
    expect(origin).toEqual([3, 3, 3, 4, 4, 4].map(at));
    expect(horizon).toEqual([0, 1, 2, 0, 1, 2]);
  });

  test("may be a few chosen months", async () => {
    const ends = (month) => new Date(Date.UTC(2024, month, 0)).toISOString().slice(0, 10);
    const { origin } = await timingOf(file([0, 12].flatMap((made) => [1, 3, 6].map((h) => [ends(made + h), h]))));
    expect(roundsOf(origin)).toEqual([0, 0, 0, 3, 3, 3]);
  });

  test.each(["horizon", "lead_weeks"])("in weeks, under %s, hold back the days in between", async (name) => {
    const rows = Array.from({ length: 40 }, (_, i) => [day((i >> 1) + 7 * (1 + (i % 2))), 1 + (i % 2)]);
    const { origin } = await timingOf(file(rows, name));
    expect(origin).toEqual(rows.map((_, i) => at(i >> 1) + 1));
  });

  test("that never change delay the outcomes", async () => {
    const { origin } = await timingOf(file([0, 1, 2, 3].map((i) => [day(i), 3])));
    expect(origin).toEqual([-2, -1, 0, 1].map(at));
  });

  test("of 1 state nothing about hourly rows, where they may mean a day", async () => {
    const hourly = await timingOf(file([0, 1, 2].map((i) => [`${day(0)} 0${i}:00`, 1])));
    const daily = await timingOf(file([0, 1, 2].map((i) => [day(i), 1])));
    expect([hourly.reading.timing, daily.reading.timing]).toEqual([undefined, "horizon"]);
  });

  test.each(["date", "origin"])(
    "beside the %s of forecasting make each step a series with late outcomes",
    async (name) => {
      const made = table(`${name},horizon,actual,a,b`, 30, (i) => [
        day(Math.floor(i / 3)),
        1 + (i % 3),
        history[Math.floor(i / 3) + (i % 3)][0],
        ...said[i].slice(1),
      ]);
      expect((await asked(made)).answers).toMatchObject({ series: ["horizon"], delay: 2 });
    },
  );
});

test.each(["h1,h2", "a_t+1,a_t+2"])("columns %s are not taken for experts without asking", async (names) => {
  const { answers } = await asked(table(`date,actual,${names}`, 9, (i) => [day(i), ...history[i]]));
  expect(answers).toEqual({ experts: names.split(","), delay: 1 });
});

describe("an hour that repeats", () => {
  const file = (times) => table("time,actual,a,b", times.length, (i) => [times[i], ...history[i]]);
  test.each([
    ["with a zone", ["01:00Z", "03:00Z", "03:00Z"].map((time) => `2024-03-17T${time}`)],
    ["with a zone, on the night of a change", ["01:00Z", "02:00Z", "02:00Z"].map((time) => `2024-10-27T${time}`)],
    ["on a Sunday without a change", ["01:00", "02:00", "02:00"].map((time) => `2024-10-13 ${time}`)],
    ["when the clocks went forward", ["01:00", "03:00", "03:00"].map((time) => `2024-03-31 ${time}`)],
  ])("%s is one time", async (_, times) => {
    const { time, reading } = await timingOf(file(times));
    expect([time[2], reading.notes]).toEqual([time[1], []]);
  });

  test.each([
    ["2024-10-27", 2],
    ["2024-11-03", 1],
    ["2024-04-07", 2],
  ])("when the clocks went back on %s is two", async (date, hour) => {
    const { time } = await timingOf(file([hour - 1, hour, hour, hour + 1].map((one) => `${date} 0${one}:00`)));
    expect(time).toEqual([...new Set<number>(time)].sort());
  });
});

test.each([
  ["wide", "time,actual,a,b", ["1", "2", "3"]],
  ["long", "time,actual,model,value", ["1", "a", "3"]],
])("a %s table tells the engine the zone of its times", async (_, header, cells) => {
  const { zoneOffset } = await timingOf(table(header, 2, (i) => [`2024-03-3${i}T12:00+0${i + 1}:00`, ...cells]));
  expect(zoneOffset).toEqual([3_600_000, 7_200_000]);
});

describe("pools", () => {
  const rows = windows(3);
  const region = ({ shop }) => (shop === "s0" ? 7 : 8);
  test.each([wide, long])("come from a column that is no expert", async (layout) => {
    const { group, reading } = await timingOf(layout(rows, "Gebiet", region), { poolBy: "Gebiet" });
    expect([group, reading.experts]).toEqual([rows.map(region).map(String), ["a", "b"]]);
  });

  test("or from one of the series' columns", async () => {
    const { group, series } = await timingOf(wide(rows, "Gebiet", region), {
      poolBy: "Gebiet",
      series: ["Gebiet", "series"],
    });
    expect([group[12], series[12]]).toEqual(["8", "8 / s1"]);
  });

  test("must not change within a series", async () => {
    const { message } = await asked(
      wide(rows, "Gebiet", ({ window }) => `g${window >> 1}`),
      { poolBy: "Gebiet" },
    );
    expect(message).toContain('row 8: column "Gebiet" changes from "g0" to "g1"');
  });
});

import { describe, expect, test } from "vitest";
import { asked } from "../support/questions.ts";
import { combineFiles, day } from "../support/tables.ts";

const table = (header, row, length = 12) => `${header}\n${Array.from({ length }, (_, i) => row(i)).join("\n")}\n`;
const wave = (i, pace = 1) => (10.005 + 5 * Math.sin(pace * i)).toFixed(3);
const three = (i) => [wave(i), wave(i, 1.01), wave(i, 0.98)].join();
const run = (files, layout = {}) => combineFiles(files, { method: "mlpol", layout });
const read = async (files, layout = {}) => (await run(files, layout)).summary.reading;

describe("small tables of whole numbers", () => {
  test.each([
    ["a,b", (i) => [i, i, i + 10]],
    ["good,bad", (i) => [i, i + 0.5, i + 20]],
    ["e1,e2", (i) => [5, 5, i]],
    ["a,b", (i) => ["", i, i + 0.5]],
    ["g,h,m,n,s,t", () => [1, 2, 2, 2, 2, 2, 2]],
    ["model,mean", (i) => [10, 11 + (i % 3), 12]],
    ["quantile,linear", (i) => [1, (i + 1) / 20, 0.5]],
    ["period,trend", (i) => [9, wave(i), 3]],
  ])("have the experts %s, with or without times", async (names, row) => {
    for (const length of [1, 2, 12].filter((rows) => rows > 1 || !names.includes("quantile"))) {
      const timed = await read(table(`time,actual,${names}`, (i) => [i, ...row(i)], length));
      expect(timed.experts.join()).toBe(names);
    }
    if (!names.includes("quantile")) expect((await read(table(`actual,${names}`, row))).experts.join()).toBe(names);
  });
});

describe("no forecast is made of", () => {
  test.each([
    ["residual", (i) => wave(i, 3)],
    ["a_error", (i) => wave(i, 3)],
    ["a-q-10", (i) => wave(i, 3)],
    ["weekday", (i) => (i === 3 ? "NA" : i % 7)],
    ["row_id", (i) => (i === 3 ? "" : i)],
    ["note", (i) => (i === 1100 ? "checked" : "")],
  ])("%s", async (name, cell) => {
    const { experts, leftOut } = await read(table(`time,actual,a,b,${name}`, (i) => [i, three(i), cell(i)], 1200));
    expect(experts).toEqual(["a", "b"]);
    expect(leftOut.map(({ what }) => what)).toEqual([`column "${name}"`]);
  });

  test.each([
    ["numbers", (i) => 101 + 104 * (i % 2)],
    ["towns that start like days", (i) => ["Montreal", "Sunderland"][i % 2]],
  ])("series told apart by %s under an unknown name", async (_, id) =>
    expect((await asked(table("Filiale,date,actual,a,b", (i) => [id(i), day(i >> 1), three(i)]))).answers).toEqual({
      series: ["Filiale"],
    }),
  );
});

describe("time is never run backward", () => {
  test.each([
    ["year", (i) => 1960 + 5 * i],
    ["month", (i) => 202301 + i + (i > 11 ? 88 : 0)],
    ["round", (i) => 10 * i],
  ])("where %s is the whole time", async (name, time) => {
    const rowAt = (i) => [time(i), three(i)];
    const forward = await run(table(`${name},actual,a,b`, rowAt, 14));
    const backward = await run(table(`${name},actual,a,b`, (i) => rowAt(13 - i), 14));
    expect(backward.combined.toReversed()).toEqual(forward.combined);
  });

  test.each([
    ["week", (i) => 12 - i, 'time: "week"'],
    ["step", (i) => 12 - i, 'time: "step"'],
    ["year,month", (i) => [2020, 12 - i], "into one date"],
    ["made,date", (i) => [day(3 * Math.floor(i / 3)), day(i + 1)], 'cutoff: "made"'],
    ["cutoff,time", (i) => [day(i), i], "cannot be compared"],
    ["cutoff,time", (i) => [`fold${i}`, i], 'column "cutoff"'],
  ])("where %s cannot give the order", (names, keys, remedy) =>
    expect(run(table(`${names},actual,a,b`, (i) => [keys(i), three(i)]))).rejects.toThrow(remedy),
  );
});

describe("files as other tools write them", () => {
  const one = (header, cells) => `${header}\n2020-01-01,${cells}\n`;
  test.each(
    Object.entries({
      "tidyr's pivot_longer": "time,name,value\n1,a,2\n1,b,4\n1,actual,1\n",
      "fable, beside the data that it was fitted to": {
        "fc.csv": '.model,Month,Turnover,.mean\na,2019 Jan,"N(2, 0.5)",2\nb,2019 Jan,"t(N(1.4, 0.5))",4\n',
        "retail.csv": "Month,Turnover\n2018 Dec,7\n2019 Jan,1\n",
      },
      "pandas' JSON by index": { "a.json": '{"0": {"actual": 1, "a": 2, "b": 4}}' },
      "R's write.table, of a filtered frame": '"actual","a","b"\n"17",1,2,4\n',
      "comments above the header": "# made with one, two, three, four, five\nactual,a,b\n1,2,4\n",
      statsmodels: {
        "a.csv": one(",mean,mean_se,mean_ci_lower,mean_ci_upper", "2,0.4,1,3"),
        "b.csv": one(",predicted_mean", 4),
        "actuals.csv": one("date,sales", 1),
      },
      "every value called y": { "a.csv": one("ds,y", 2), "b.csv": one("ds,y", 4), "actuals.csv": one("ds,y", 1) },
      "models in files named like outcomes": {
        "model_y.csv": one("date,a", 2),
        "target_forecast.csv": one("date,b", 4),
        "history.csv": one("date,actual", 1),
      },
    }),
  )("%s", async (_, files) => {
    const { summary, rows } = await run(files);
    expect(summary.reading.experts).toEqual(["a", "b"]);
    expect(rows).toMatchObject([{ actual: 1, baseline: 3 }]);
  });
});

test("a model called y is only the outcome where no other is", async () => {
  expect((await read("time,model,value\n1,x,2\n1,y,4\n1,actual,1\n")).experts).toEqual(["x", "y"]);
  expect((await read("time,model,value\n1,x,2\n1,y,4\n")).experts).toEqual(["x"]);
});

test("a header that lost a name is not taken for R's", () =>
  expect(run("time,actual,a\n1,5,4,6\n2,5,4,6\n")).rejects.toThrow("row 2: it has 4 cells"));

test("pandas' index of dates in JSON orders the rows", async () => {
  const column = (later, earlier) => ({ 1704153600000: later, 1704067200000: earlier });
  const { rows } = await run({ "a.json": JSON.stringify({ actual: column(1, 1), a: column(1, 1), b: column(3, 3) }) });
  expect(rows[1].combined).toBe(2);
  expect(rows[0].combined).toBeLessThan(2);
});

describe("hours in a column of their own", () => {
  const forecasts = table("date,hour,a,b", (i) => [day(i >> 2), i % 4, i, i + 1]);
  const outcomes = table("date,hour,actual", (i) => [day(i >> 2), `0${i % 4}:00`, i]);

  test("are written out, so that the output joins back", async () => {
    const { rows } = await run(table("date,hour,actual,a,b", (i) => [day(i >> 2), i % 4, three(i)]));
    expect(rows[5]).toMatchObject({ date: day(1), hour: "1" });
  });

  test("must agree between files", async () => {
    const { rows } = await run({ "f.csv": forecasts, "actuals.csv": outcomes });
    expect(rows.map(({ actual }) => actual)).toEqual([...rows.keys()]);
    const gap = outcomes.replace(`${day(1)},01:00,5\n`, "");
    await expect(run({ "f.csv": forecasts, "actuals.csv": gap })).rejects.toThrow('series: ["hour"]');
  });
});

test.each([
  ["FEA1\0\0", "Feather"],
  ["BZh91AY&SY\0", "bzip2"],
])("a file that starts %j is refused by its format's name", (content, name) =>
  expect(run(content)).rejects.toThrow(name),
);

test.each(["series", "model"])("a %s in two cases is two, and the summary says so", async (column) => {
  const { notes } = await read(`${column},time,actual,value\nNorth,1,1,2\nnorth,2,1,2\n`);
  expect(notes).toEqual([expect.stringContaining('"North" and "north"')]);
});

test("a flag of TRUE and FALSE is not averaged in", async () =>
  expect((await asked(table("actual,a,b,promo", (i) => [three(i), i % 5 === 1]))).answers).toEqual({
    exclude: ["promo"],
  }));

test.each([
  ["time,exported", (i) => [i, day(0)], "time"],
  ["date,time", (i) => [day(i >> 2), 100 * (i % 4)], "date"],
  ["date,period", (i) => [day(i >> 2), 1 + (i % 4)], "date"],
  ["date,launched", (i) => [day(i + 9), day(0)], "date"],
  ["date,day_before", (i) => [day(i + 1), day(i)], "date"],
])("of %s, one is the time and neither is an expert", async (names, keys, time) =>
  expect(await read(table(`${names},actual,a,b`, (i) => [keys(i), three(i)]))).toMatchObject({
    columns: { time },
    experts: ["a", "b"],
  }),
);

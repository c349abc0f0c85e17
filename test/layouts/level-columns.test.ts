import { describe, expect, test } from "vitest";
import { combineWith } from "../support/questions.ts";
import { day } from "../support/tables.ts";
import { sales, table, timingOf } from "./support.ts";

const cells = sales(6);
const LEVELS = [0.1, 0.5, 0.9];
const quantiles = (i, model) => [-8, 0, 8 + model].map((offset) => cells[i][1 + model] + offset);
const actuals = table("item_id,timestamp,target", 5, (i) => ["s", day(i), cells[i][0]]);
const outcome = (i) => (i < 5 ? cells[i][0] : null);
const results = ({ rows }) =>
  rows.map(({ quantile, actual, combined, baseline }) => [quantile, actual, combined, baseline]);
const byRow = results(
  await combineWith(
    table("item_id,timestamp,model,quantile,value,actual", 36, (line) => {
      const [i, model, k] = [Math.floor(line / 6), Math.floor(line / 3) % 2, line % 3];
      return ["s", day(i), "ab"[model], LEVELS[k], quantiles(i, model)[k], outcome(i)];
    }),
  ),
);
const eachModel = (header, row) => ({
  ...Object.fromEntries(
    [0, 1].map((model) => [`${"ab"[model]}.csv`, table(header, 6, (i) => ["s", day(i), ...row(i, model)])]),
  ),
  "y.csv": actuals,
});

describe.each([
  ["AutoGluon", "0.1,0.5,0.9"],
  ["GluonTS", "p10,p50,p90"],
  ["darts", "y_q0.100,y_q0.500,y_q0.900"],
  ["older darts", "y_q0.10,y_q0.50,y_q0.90"],
  ["R's quantile()", "10%,50%,90%"],
  ["a script", "q10,q50,q90"],
])("the levels of %s are combined as rows of levels are", (_, names) => {
  test.each(
    Object.entries({
      "in a file for each model": eachModel(`item_id,timestamp,${names}`, quantiles),
      "beside a column of models": table(`item_id,timestamp,model,${names},actual`, 12, (line) => {
        const [i, model] = [line >> 1, line % 2];
        return ["s", day(i), "ab"[model], ...quantiles(i, model), outcome(i)];
      }),
    }),
  )("%s", async (_, files) => {
    const result = await combineWith(files);
    expect([result.summary.reading.experts, results(result)]).toEqual([["a", "b"], byRow]);
  });
});

test("so are levels after each model's name, in any order", async () => {
  const file = table("item_id,timestamp,actual,a_p90,a_p50,a_p10,b_p10,b_p50,b_p90", 6, (i) => [
    "s",
    day(i),
    outcome(i),
    ...quantiles(i, 0).reverse(),
    ...quantiles(i, 1),
  ]);
  expect(results(await combineWith(file))).toEqual(byRow);
});

test.each([
  ["AutoGluon", "mean", []],
  ["Chronos", "target_name,predictions", ["target"]],
])("the means of %s are combined beside the levels", async (_, names, more) => {
  const result = await combineWith(
    eachModel(`item_id,timestamp,${names},0.1,0.5,0.9`, (i, model) => [
      ...more,
      cells[i][1 + model] + 1,
      ...quantiles(i, model),
    ]),
  );
  const means = await combineWith(eachModel("item_id,timestamp,mean", (i, model) => [cells[i][1 + model] + 1]));
  expect(results(result)).toEqual(byRow);
  expect(result.rows.map((row) => row["baseline-mean"])).toEqual(
    means.rows.flatMap(({ baseline }) => Array(3).fill(baseline)),
  );
  expect(result.summary.otherParts).toMatchObject([{ part: "means", rounds: { scored: 5 } }]);
});

test("quantiles beside a model's own column go with its point", async () => {
  const file = table("unique_id,ds,y,a,a-q-10,a-q-90,b,b-q-10,b-q-90", 1, () => ["s", 1, null, 10, 8, 12, 20, 16, 30]);
  expect((await combineWith(file)).rows).toMatchObject([{ combined: 15, "combined-q-10": 12, "combined-q-90": 21 }]);
});

test.each(["p1,p2,p3", "p10,p50,p90", "ses_0.1,ses_0.5,ses_0.9", "0.1,0.5,0.9"])(
  "%s are experts where they do not rise as levels do",
  async (names) => {
    const file = table(`date,actual,${names}`, 6, (i) => [day(i), ...cells[i], cells[5 - i][1]]);
    expect((await timingOf(file)).reading.experts.join()).toBe(names);
  },
);

test("levels that the user calls experts are experts", async () => {
  const file = table("date,actual,q10,q50,q90", 6, (i) => [day(i), cells[i][0], ...quantiles(i, 0)]);
  expect((await timingOf(file, { experts: ["q10", "q90"] })).reading.experts).toEqual(["q10", "q90"]);
});

test("the levels 0 and 1 are read", async () => {
  const { runs } = await timingOf("time,model,quantile,value,actual\n1,A,0,1,3\n1,A,0.5,2,3\n1,A,1,5,3\n");
  expect([...runs[0].parts[0].levels]).toEqual([0, 0.5, 1]);
});

describe("intervals", () => {
  const nixtla = table("series,Day,y,a,a-lo-80,a-hi-80,b,b-lo-80,b-hi-80", 6, (i) => [
    ...["s", day(i), outcome(i)],
    ...[0, 1].flatMap((model) => [1, 0, 2].map((k) => quantiles(i, model)[k])),
  ]);
  const bounds = ({ rows }) => rows.map((row) => [row.combined, row["combined-lo-80"], row["combined-hi-80"]]);
  const around = (i, model) => [1, 0, 2].map((k) => quantiles(i, model)[k]);

  test.each(["80%_lower,80%_upper", "X80._lower,X80._upper"])("of fable, as %s, are Nixtla's", async (names) => {
    const files = {
      "fc.csv": table(`item_id,.model,timestamp,target,.mean,${names}`, 12, (line) => [
        "s",
        "ab"[line % 2],
        day(line >> 1),
        "N(1, 2)",
        ...around(line >> 1, line % 2),
      ]),
      "data.csv": actuals,
    };
    expect(bounds(await combineWith(files))).toEqual(bounds(await combineWith(nixtla)));
  });

  test("of R's forecast package are too", async () =>
    expect(bounds(await combineWith(eachModel("item_id,timestamp,Point Forecast,Lo 80,Hi 80", around)))).toEqual(
      bounds(await combineWith(nixtla)),
    ));

  test.each([
    "unique_id,ds,y,A,A-lo-80,A-hi-80,B\ns,1,,10,9,11,30\n",
    "ds,y,model,value,lo_80,hi_80\n1,,A,10,9,11\n1,,B,30,,\n",
    { "a.csv": "ds,y,A,A-lo-80,A-hi-80\n1,,10,9,11\n", "b.csv": "ds,y,B\n1,,30\n" },
  ])("that only some models give are said to be theirs", async (files) =>
    expect((await timingOf(files)).reading.notes).toEqual([expect.stringContaining('"B" has no interval')]),
  );
});

test("fable's keys are its series, and its windows are rounds", async () => {
  const keys = (line) => ["Victoria", ["Business", "Holiday"][line % 2]];
  const files = {
    "cv.csv": table(".id,State,Purpose,.model,Quarter,Trips,.mean", 16, (line) => {
      const [id, step] = [(line >> 2) % 2, line >> 3];
      return [id + 1, ...keys(line), "ab"[(line >> 1) % 2], `2016 Q${1 + id + step}`, "N(1, 2)", 100 + line];
    }),
    "data.csv": table("State,Purpose,Quarter,Trips", 6, (line) => [
      ...keys(line),
      `2016 Q${1 + (line >> 1)}`,
      cells[line][0],
    ]),
  };
  const { reading, origin } = await timingOf(files);
  expect(reading.columns).toMatchObject({ series: ["State", "Purpose"], window: ".id", actual: "Trips" });
  expect(origin).toEqual([0, 0, 3, 3, 0, 0, 3, 3].map((month) => Date.UTC(2016, month)));
});

describe("a column for each step ahead", () => {
  const models = {
    "theta.csv": "id,F1,F2,F3\nY1,10,11,12\nQ1,20,21,NA\n",
    "ets.csv": "id,F1,F2,F3\nQ1,22,23,NA\nY1,12,13,14\n",
  };
  test.each([
    ["M4", "V1,V2,V3,V4"],
    ["M5", "id,d_1914,d_1915,d_1916"],
  ])("is read as in %s, with a series' steps as one round", async (_, header) => {
    const files = { "test.csv": `${header}\nY1,10,12,13\nQ1,19,21,\n`, ...models };
    const { rows, summary } = await combineWith(files);
    expect(summary.reading.experts).toEqual(["theta", "ets"]);
    expect(rows.map(({ id, step, actual, baseline }) => [id, step, actual, baseline].join())).toEqual([
      "Y1,1,10,11",
      "Y1,2,12,12",
      "Y1,3,13,13",
      "Q1,1,19,21",
      "Q1,2,21,22",
    ]);
    expect((await timingOf(files)).origin).toEqual([1, 1, 1, 1, 1]);
  });

  test("needs to be told its file of outcomes, where nothing shows it", async () => {
    const files = { ...models, "holdout.csv": "id,F1,F2,F3\nY1,10,12,13\n" };
    await expect(combineWith(files)).rejects.toThrow("which holds the outcomes");
    expect((await combineWith(files, { actual: "holdout" })).summary.rounds.scored).toBe(3);
  });

  test("does not take the history for the outcomes", () =>
    expect(combineWith({ ...models, "train.csv": "V1,V2,V3,V4,V5,V6,V7,V8,V9\nY1,1,2,3,4,5,6,7,8\n" })).rejects.toThrow(
      "the history",
    ));

  test("is named as the cause, where it is the only file", () =>
    expect(combineWith(models["ets.csv"])).rejects.toThrow("steps ahead"));
});

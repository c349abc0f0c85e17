import { describe, expect, it } from "vitest";
import { combineHub, csvOf, recordsOf } from "../support/combine-files.ts";
import {
  edit,
  editOutput,
  editTasks,
  later,
  ORACLE,
  omit,
  SERIES,
  smallHub,
  unversioned,
  without,
} from "./small-hub.ts";

// Hubs keep their outcomes in many ways. Each must give what the standard files give.

const countsOf = ({ out }) =>
  out.filter((row) => row.output_type !== "pmf").map(({ actual, combined }) => [actual, combined]);
const versioned = countsOf(await combineHub(smallHub()));
const latest = countsOf(await combineHub(unversioned()));
const bare = () => without(smallHub(), "target-data");
const LATEST_ROWS = recordsOf(unversioned().get(SERIES));
const withTable = (change, path = "latest-counts.csv") =>
  bare().set(`target-data/${path}`, csvOf(LATEST_ROWS.map(change)));
const asTruth = ({ target, location, target_end_date, observation }) => ({
  target,
  location,
  truth_date: target_end_date,
  year_week: `2024-W${44 + Math.round((Date.parse(target_end_date) - Date.parse("2024-11-02")) / 6048e5)}`,
  value: observation,
});

describe("outcomes are found", () => {
  it.each([
    ["under a date of any name, beside a week's number", asTruth],
    [
      "by what the columns hold, whatever their names",
      (row) => ({
        signal: row.target,
        geo: row.location,
        start: later(row.target_end_date, -6),
        end: row.target_end_date,
        n: row.observation,
      }),
    ],
    [
      "with dates as a spreadsheet saves them",
      (row) => ({ ...row, target_end_date: row.target_end_date.split("-").reverse().join("/") }),
    ],
  ])("%s", async (_, change) => {
    expect(countsOf(await combineHub(withTable(change)))).toEqual(latest);
  });

  it("in dated snapshots, which are versions, and past one that has only a header", async () => {
    const hub = withTable(asTruth).set(
      "target-data/other/snapshots/2024-11-15-counts.csv",
      "target,location,truth_date,value\n",
    );
    const records = recordsOf(smallHub().get(SERIES));
    for (const version of new Set(records.map((row) => row.as_of))) {
      const rows = records.filter((row) => row.as_of === version).map(asTruth);
      hub.set(`target-data/source/snapshots/${version}-counts.csv`, csvOf(rows));
    }
    const result = await combineHub(hub);
    expect(countsOf(result)).toEqual(versioned);
    expect(result.leftOut).toEqual([expect.stringMatching(/^1 file: it has no rows .*2024-11-15-counts.csv/)]);
  });

  it("with their versions in a column of any name", async () => {
    const hub = edit(smallHub(), SERIES, (row) => ({ ...omit(asTruth(row), "year_week"), issued: row.as_of }));
    expect(countsOf(await combineHub(hub))).toEqual(versioned);
  });

  it("in partitions whose names are not ASCII", async () => {
    const rename = (text) => text.replaceAll("wk inc hosp", "hospitalisé");
    const hub = new Map([...bare()].map(([path, content]) => [path, rename(content)]));
    hub.set(
      "target-data/time-series/target=hospitalis%C3%A9/part-0.csv",
      csvOf(LATEST_ROWS.map((row) => omit(row, "target"))),
    );
    expect(countsOf(await combineHub(hub))).toEqual(latest);
  });

  it.each([true, false])("beside a task id that follows from the date (declared: %s)", async (declared) => {
    const weekOf = (date) => asTruth({ target_end_date: date }).year_week;
    const hub = editOutput(unversioned(), (row) => ({ ...row, epiweek: weekOf(row.target_end_date) }));
    editTasks(hub, (groups, tasks) => {
      for (const { task_ids } of groups) task_ids.epiweek = { optional: task_ids.target_end_date.optional.map(weekOf) };
      if (declared) tasks.derived_task_ids.push("epiweek");
    });
    expect(countsOf(await combineHub(hub))).toEqual(latest);
    edit(hub, SERIES, (row) => ({ ...omit(row, "target_end_date"), epiweek: weekOf(row.target_end_date) }));
    expect(countsOf(await combineHub(hub))).toEqual(latest);
  });

  it("for rounds that are named after the date that they are about", async () => {
    const hub = editOutput(unversioned(), (row) => (row.horizon === "0" ? omit(row, "reference_date", "horizon") : []));
    editTasks(hub, (groups, { rounds }) => {
      rounds[0].round_id = "target_end_date";
      for (const group of groups) group.task_ids = omit(group.task_ids, "reference_date", "horizon");
    });
    const { out } = await combineHub(without(hub, ORACLE));
    const outcomes = out.filter((row) => row.output_type === "mean" && row.actual !== "").map(({ actual }) => actual);
    expect(outcomes.sort()).toEqual(LATEST_ROWS.map(({ observation }) => observation).sort());
  });

  it("in the week of a horizon, when they are dated the day before the round's weekday", async () => {
    const hub = editOutput(without(unversioned(), ORACLE), (row) => omit(row, "target_end_date"));
    editTasks(hub, (groups) => {
      for (const { task_ids } of groups) delete task_ids.target_end_date;
    });
    edit(hub, SERIES, (row) => ({ ...omit(row, "target_end_date"), date: later(row.target_end_date, -1) }));
    expect(countsOf(await combineHub(hub))).toEqual(latest);
  });
});

describe("a hub whose outcomes join no forecast", () => {
  const problemOf = (hub, options = {}) =>
    combineHub(hub, options).then(
      () => undefined,
      (error) => error.problems[0],
    );

  it.each([
    ["actual", "n", (row) => ({ ...omit(row, "observation"), n: row.observation, rate: row.observation / 7 })],
    [
      "time",
      "week",
      (row) => ({ ...omit(row, "target_end_date"), week: row.target_end_date, before: later(row.target_end_date, -7) }),
    ],
  ])("is refused with the value of %s that settles it", async (option, column, change) => {
    const { cause, remedies } = await problemOf(withTable(change));
    expect(cause).toContain("no outcome joins a forecast");
    expect(remedies[0].set).toEqual({ [option]: column });
    expect(countsOf(await combineHub(withTable(change), remedies[0].set))).toEqual(latest);
  });

  it.each([
    [(row) => ({ ...row, location: Number(row.location) }), 'location is "1" where the forecasts have "01"'],
    [(row) => ({ ...row, location: `place ${row.location}` }), `location "place 01", are not the forecasts'`],
    [(row) => ({ ...row, target_end_date: later(row.target_end_date, 1) }), "has none of the forecasts' dates"],
    [(row) => omit(row, "location"), 'it has no column "location"'],
    [(row) => [row, { ...row, observation: 1 }], "several outcomes for one task and date"],
    [(row) => ({ ...row, observation: row.observation / 1e5 }), "is on another scale"],
  ])("is refused with its cause, even where those of a pmf do join (%#)", async (change, cause) => {
    const hub = edit(unversioned(), SERIES, change);
    expect(await problemOf(hub)).toMatchObject({
      place: "target-data/time-series",
      cause: expect.stringContaining(cause),
    });
  });

  it("is refused when its versions are a spreadsheet's numbers of days, which would all seem long past", async () => {
    const hub = edit(smallHub(), SERIES, (row) => ({ ...row, as_of: 25_569 + Date.parse(row.as_of) / 86_400_000 }));
    expect(await problemOf(hub)).toMatchObject({ column: "as_of", cause: expect.stringContaining("no date") });
  });

  it("is refused when its forecasts cannot be dated", async () => {
    const hub = editOutput(smallHub(), (row) => ({ ...omit(row, "target_end_date", "horizon"), step: row.horizon }));
    editTasks(hub, (groups) => {
      for (const group of groups)
        group.task_ids = { ...omit(group.task_ids, "target_end_date", "horizon"), step: group.task_ids.horizon };
    });
    expect((await problemOf(hub)).cause).toContain("neither a date nor a horizon");
  });

  it("is refused when an option names no column of them", async () => {
    expect(await problemOf(smallHub(), { actual: "cases" })).toMatchObject({ option: "actual" });
  });

  it("runs when they are only the history before its first round, or have no rows yet", async () => {
    const history = withTable((row) => ({ ...row, target_end_date: later(row.target_end_date, -70) }));
    for (const hub of [history, bare().set(SERIES, "target,location,target_end_date,observation\n")])
      expect((await combineHub(hub)).submitted).toHaveLength(80);
  });
});

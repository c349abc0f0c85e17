import { describe, expect, it } from "vitest";
import { combineHub, csvOf, recordsOf } from "../support/combine-files.ts";
import {
  edit,
  editOutput,
  editTasks,
  LATEST,
  later,
  ORACLE,
  omit,
  ROUNDS,
  SERIES,
  smallHub,
  unversioned,
  without,
} from "./small-hub.ts";

const usual = await combineHub(smallHub());
const issuedUpTo = ({ out }, round) => out.filter((row) => row.reference_date <= round).map((row) => row.combined);
const doubled = (row) => ({ ...row, observation: 2 * row.observation });
const isBaseline = (rows) => rows.length > 0 && rows.every((row) => row.combined === row.baseline);

describe("a hub's outcomes", () => {
  it("are hidden from the round of their own date, and reach the next", async () => {
    const before = await combineHub(unversioned());
    const after = await combineHub(
      edit(unversioned(), SERIES, (row) => (row.target_end_date >= ROUNDS[3] ? doubled(row) : row)),
    );
    expect(issuedUpTo(after, ROUNDS[3])).toEqual(issuedUpTo(before, ROUNDS[3]));
    expect(issuedUpTo(after, ROUNDS[4])).not.toEqual(issuedUpTo(before, ROUNDS[4]));
  });

  it("count in the version that the next round knew, whatever came later", async () => {
    const isFirst = (row) => Date.parse(row.as_of) - Date.parse(row.target_end_date) < 7 * 86_400_000;
    const revised = await combineHub(edit(smallHub(), SERIES, (row) => (isFirst(row) ? row : doubled(row))));
    expect(revised.out).toEqual(usual.out);
    const firstOnly = await combineHub(edit(smallHub(), SERIES, (row) => (isFirst(row) ? omit(row, "as_of") : [])));
    expect(firstOnly.out).toEqual(usual.out);
  });

  it("wait for a version that came late, and then take the newest", async () => {
    const late = () => edit(smallHub(), SERIES, (row) => (row.as_of < "2024-11-25" ? [] : row));
    const { out } = await combineHub(
      late().set(SERIES, `${late().get(SERIES)}2024-11-26,wk inc hosp,2024-11-02,01,9999\n`),
    );
    const quantiles = out.filter((row) => row.output_type === "quantile");
    expect(isBaseline(quantiles.filter((row) => row.reference_date <= ROUNDS[3]))).toBe(true);
    expect(isBaseline(quantiles.filter((row) => row.reference_date === ROUNDS[4]))).toBe(false);
    expect(out).toEqual((await combineHub(late())).out);
  });

  it("come from a version of the round's own date only if it holds nothing of that date", async () => {
    const shifted = (days) =>
      edit(smallHub(), SERIES, (row) => ({
        ...row,
        as_of: later(row.as_of, days),
      }));
    // Named after the round that could first use it, or after its latest week, as in FluSight.
    for (const days of [3, -4]) expect((await combineHub(shifted(days))).out).toEqual(usual.out);
  });

  it("may be partitioned into folders", async () => {
    const hub = without(smallHub(), SERIES);
    const records = recordsOf(smallHub().get(SERIES));
    for (const version of new Set(records.map((row) => row.as_of))) {
      const part = records.filter((row) => row.as_of === version).map((row) => omit(row, "as_of", "target"));
      hub.set(`target-data/time-series/target=wk%20inc%20hosp/as_of=${version}/part-0.csv`, csvOf(part));
    }
    expect((await combineHub(hub)).out).toEqual(usual.out);
  });

  it("may be oracle output, repeated for some horizons and marked with its one version", async () => {
    const hub = without(unversioned(), SERIES);
    const counts = recordsOf(unversioned().get(SERIES)).flatMap((row) =>
      ["1", "2"].map((horizon) => ({
        ...omit(row, "observation"),
        horizon,
        output_type: "quantile",
        oracle_value: row.observation,
      })),
    );
    hub.set(ORACLE, csvOf([...recordsOf(hub.get(ORACLE)), ...counts].map((row) => ({ ...row, as_of: LATEST }))));
    expect((await combineHub(hub)).out).toEqual((await combineHub(unversioned())).out);
  });

  it("may be tables of date, location and value, each matched to a target by its name", async () => {
    const legacy = recordsOf(unversioned().get(SERIES)).map((row) => ({
      date: row.target_end_date,
      location: row.location,
      value: row.observation,
    }));
    const hub = without(smallHub(), "target-data").set("target-data/target-hospital-admissions.csv", csvOf(legacy));
    hub.set("target-data/deaths.csv", csvOf(legacy.map((row) => ({ ...row, value: 0 }))));
    const { summary, leftOut } = await combineHub(hub);
    expect(summary.loss).toBe((await combineHub(unversioned())).summary.loss);
    expect(leftOut).toEqual([expect.stringMatching(/it does not say which target.*target-data\/deaths/)]);
  });

  it("give the baseline to a target that has none, while others learn", async () => {
    const other = (row) => (row.target === "wk inc hosp" ? [row, { ...row, target: "wk inc death" }] : row);
    const { out, notes } = await combineHub(editOutput(without(smallHub(), "hub-config", ORACLE), other));
    for (const target of ["wk inc death", "wk trend"]) {
      expect(isBaseline(out.filter((row) => row.target === target))).toBe(true);
      expect(notes).toContain(`of "${target}", so it gets the baseline`);
    }
    expect(isBaseline(out.filter((row) => row.target === "wk inc hosp"))).toBe(false);
  });

  it("are never joined to a target without a date, such as a season's peak", async () => {
    const peak = { target: "peak inc hosp", horizon: "NA", target_end_date: "" };
    const withPeak = (row) =>
      row.output_type === "quantile" && row.horizon === "0" ? [row, { ...row, ...peak }] : row;
    const hub = editTasks(editOutput(smallHub(), withPeak), (groups) => {
      const [{ task_ids, output_type }] = groups;
      const none = { required: null, optional: null };
      const target = { required: null, optional: [peak.target] };
      groups.push({ task_ids: { ...task_ids, target, horizon: none, target_end_date: none }, output_type });
    });
    const { out, submitted, leftOut } = await combineHub(edit(hub, SERIES, (row) => omit(row, "target")));
    expect(leftOut).toEqual([]);
    expect(isBaseline(out.filter((row) => row.target === peak.target))).toBe(true);
    expect(submitted.filter((row) => row.target !== peak.target)).toEqual(usual.submitted);
    expect(submitted.find((row) => row.target === peak.target)).toMatchObject({ horizon: "NA", target_end_date: "NA" });
  });

  it("are not joined across 01 and 1, and the summary says why", async () => {
    const hub = edit(smallHub(), SERIES, (row) => ({ ...row, location: row.location.replace("01", "1") }));
    const { summary, notes } = await combineHub(hub);
    expect(summary.rounds.scored).toBe(usual.summary.rounds.scored / 2);
    expect(notes).toContain('location is "1" where the forecasts have "01"');
  });

  it("are not used where the table contradicts itself", async () => {
    const hub = edit(smallHub(), SERIES, (row) => (row.location === "01" ? [row, doubled(row)] : row));
    const { summary, notes } = await combineHub(hub);
    expect(summary.rounds.scored).toBe(usual.summary.rounds.scored / 2);
    expect(notes).toContain("contradicts itself");
  });

  it("are refused with their row when they cannot be read", async () => {
    const hub = edit(smallHub(), SERIES, (row) => ({ ...row, as_of: "soon" }));
    await expect(combineHub(hub)).rejects.toThrow(/time-series.csv, row 2.*"as_of".*"soon"/);
  });

  it("are not used when the rounds have no dates", async () => {
    const hub = editOutput(without(smallHub(), "hub-config"), (row) => omit(row, "reference_date"));
    const named = [...hub].map(([path, content]) => [
      path.replace(/2024-\d\d-\d\d/, (id) => `round${ROUNDS.indexOf(id) + 5}`),
      content,
    ]);
    const { name, out, notes } = await combineHub(named);
    expect(name).toBe("round10-safehedge-ensemble.csv");
    expect(isBaseline(out)).toBe(true);
    expect(notes).toContain("The rounds have no dates");
  });
});

import { describe, expect, it } from "vitest";
import { combineHub, csvOf, openContents, recordsOf } from "../support/combine-files.ts";

const day = (week, days = 0) => new Date(Date.UTC(2025, 0, 1 + 7 * week + days)).toISOString().slice(0, 10);
const WEEKS = [...Array(10).keys()];
const PLACES = ["AK", "MA", "TX"];
const LEADS = [-3, -2, -1, 0, 1, 2];
/** A variant comes and another goes halfway. */
const cladesIn = (week) => (week < 5 ? ["A", "B", "other"] : ["B", "C", "other"]);
const TRUTH = [0.7, 0.2, 0.1];
const TEAMS = { "good-model": TRUTH, "flat-model": [0.3, 0.3, 0.4], "wrong-model": [0.1, 0.2, 0.7] };

const tasksOf = (week) =>
  PLACES.flatMap((location) =>
    LEADS.flatMap((lead) =>
      cladesIn(week).map((clade) => ({ nowcast_date: day(week), target_date: day(week, lead), location, clade })),
    ),
  );
const placeOf = (task) => cladesIn(task.nowcast_date < day(5) ? 0 : 5).indexOf(task.clade);

/** A hub of variants' shares, whose outcomes are counts of sequences that come out 13 days after each round. */
function variantHub({ type = "mean", compositional = true } = {}) {
  const rounds = WEEKS.map((week) => ({
    round_id_from_variable: true,
    round_id: "nowcast_date",
    model_tasks: [
      {
        task_ids: {
          nowcast_date: { required: [day(week)] },
          target_date: { optional: LEADS.map((lead) => day(week, lead)) },
          location: { optional: PLACES },
          clade: { required: cladesIn(week) },
        },
        output_type: { [type]: { output_type_id: { optional: ["NA"] }, value: { minimum: 0, maximum: 1 } } },
        target_metadata: [{ target_type: compositional ? "compositional" : "continuous", time_unit: "day" }],
      },
    ],
  }));
  const hub = new Map([["hub-config/tasks.json", JSON.stringify({ rounds })]]);
  for (const week of WEEKS) {
    for (const [model, shares] of Object.entries(TEAMS)) {
      const rows = tasksOf(week).map((task) => ({
        ...task,
        output_type: type,
        output_type_id: "NA",
        value: shares[placeOf(task)],
      }));
      hub.set(`model-output/${model}/${day(week)}-${model}.csv`, csvOf(rows));
    }
    const counts = tasksOf(week).map((task) => ({ ...task, observation: 200 * TRUTH[placeOf(task)] }));
    hub.set(`target-data/time-series/as_of=${day(week, 6)}/nowcast_date=${day(week)}/part.csv`, "an earlier version\0");
    hub.set(`target-data/time-series/as_of=${day(week, 13)}/nowcast_date=${day(week)}/part.csv`, csvOf(counts));
  }
  return hub;
}

function totalsOf(rows, column) {
  const totals = new Map();
  for (const row of rows) {
    const task = [row.nowcast_date, row.target_date, row.location].join();
    totals.set(task, (totals.get(task) ?? 0) + Number(row[column]));
  }
  return [...totals.values()];
}

describe("shares of a whole", () => {
  it.each([true, false])("learn from counts and still sum to 1 (declared: %s)", async (compositional) => {
    const { submitted, out, summary } = await combineHub(variantHub({ compositional }));
    expect(submitted.map(({ clade }) => clade).sort()).toEqual(
      tasksOf(9)
        .map(({ clade }) => clade)
        .sort(),
    );
    for (const total of totalsOf(submitted, "value")) expect(total).toBeCloseTo(1, 12);
    expect(new Set(totalsOf(out, "actual"))).toEqual(new Set([1]));
    expect(summary.settings.loss).toBe("log");
    expect(summary.series).toHaveLength(PLACES.length);
    expect(summary.relativeLoss).toBeLessThan(0.98);
  });

  it("are scored on cases drawn in proportion to the counts", async () => {
    const { out } = await combineHub(variantHub());
    const drawn = out.filter((row) => row.actual === "1").map(placeOf);
    for (const [k, share] of TRUTH.entries())
      expect(Math.abs(drawn.filter((one) => one === k).length / drawn.length - share)).toBeLessThan(0.1);
  });

  it("take the mean of a team's samples where it gives no mean", async () => {
    const hub = variantHub();
    for (const path of [...hub.keys()].filter((one) => one.includes("good-model"))) {
      const samples = recordsOf(hub.get(path)).flatMap((row) =>
        [-1, 1].map((side) => ({
          ...row,
          output_type: "sample",
          output_type_id: side,
          value: Number(row.value) + side * [0.1, -0.1, 0][placeOf(row)],
        })),
      );
      hub.set(path, csvOf(samples));
    }
    const valuesOf = ({ submitted }) => submitted.map(({ value }) => Number(value).toFixed(8));
    const result = await combineHub(hub);
    expect(valuesOf(result)).toEqual(valuesOf(await combineHub(variantHub())));
    expect(result.leftOut).toEqual([]);
  });

  it("wait for the version that holds their counts", async () => {
    const waits = new Set();
    for await (const { known, cutoff } of (await openContents(variantHub())).rows())
      for (const [row, date] of known.entries()) waits.add((date - cutoff[row]) / 86_400_000);
    expect(waits).toEqual(new Set([13]));
  });

  it("given as medians are scored against the counts' shares", async () => {
    const { out } = await combineHub(variantHub({ type: "median" }));
    expect(out.map((row) => Number(row.actual))).toEqual(out.map((row) => TRUTH[placeOf(row)]));
  });

  it("are never scored against counts where nothing shows them to be shares", async () => {
    await expect(combineHub(variantHub({ type: "median", compositional: false }))).rejects.toThrow(
      '"observation" is on another scale than the forecasts',
    );
  });
});

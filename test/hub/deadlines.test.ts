import { describe, expect, it } from "vitest";
import { combineHub } from "../support/combine-files.ts";
import { edit, editOutput, editTasks, later, ROUNDS, SERIES, smallHub, unversioned } from "./small-hub.ts";

const dueAfter = (hub, end) =>
  editTasks(hub, (_, { rounds }) => {
    rounds[0].submissions_due = { relative_to: "reference_date", start: -6, end };
  });
/** Versions come out on Wednesdays, three days before a round's date. This delays them. */
const delayed = (days) => edit(smallHub(), SERIES, (row) => ({ ...row, as_of: later(row.as_of, days) }));

/** The first round whose quantiles change when every outcome does. */
async function firstToLearn(hub) {
  const { out } = await combineHub(hub, {}, { net: false });
  const changed = edit(hub, SERIES, (row) => ({ ...row, observation: 2 * row.observation }));
  const other = (await combineHub(changed, {}, { net: false })).out;
  return ROUNDS.indexOf(out.find((row, i) => row.combined !== other[i].combined).reference_date);
}

function fromHorizon(hub, first) {
  editOutput(hub, (row) => {
    const horizon = Number(row.horizon) + first;
    return { ...row, horizon, target_end_date: later(row.reference_date, 7 * horizon) };
  });
  return editTasks(hub, (groups) => {
    for (const { task_ids } of groups) {
      task_ids.horizon.optional = task_ids.horizon.optional.map((horizon) => horizon + first);
      task_ids.target_end_date.optional.push("2024-10-26", "2025-01-04");
    }
  });
}

describe("a round", () => {
  it("uses a version of the day of its deadline, and not one of the day after", async () => {
    expect(await firstToLearn(dueAfter(delayed(0), -3))).toBe(1);
    expect(await firstToLearn(dueAfter(delayed(1), -3))).toBe(2);
  });

  it("that was left open for a year learns nothing of the weeks that it forecasts", async () => {
    expect(await firstToLearn(dueAfter(smallHub(), 333))).toBe(1);
    expect(await firstToLearn(dueAfter(unversioned(), 333))).toBe(1);
  });

  it("that is due after its date uses what came out until then", async () => {
    expect(await firstToLearn(dueAfter(fromHorizon(smallHub(), 1), 4))).toBe(1);
    expect(await firstToLearn(dueAfter(fromHorizon(smallHub(), 1), 3))).toBe(2);
  });

  it("does not learn the final value of a past week that it still forecasts", async () => {
    expect(await firstToLearn(dueAfter(fromHorizon(unversioned(), -1), -3))).toBe(2);
  });
});

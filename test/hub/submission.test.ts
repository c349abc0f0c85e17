import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { describe, expect, it } from "vitest";
import { combineHub, recordsOf } from "../support/combine-files.ts";
import { edit, editOutput, editTasks, LATEST, pathOf, smallHub, without } from "./small-hub.ts";

const TASK_IDS = ["reference_date", "target", "horizon", "location", "target_end_date"];
const taskOf = (row) => [...TASK_IDS, "output_type"].map((name) => row[name]).join();
const keyOf = (row) => `${taskOf(row)},${row.output_type_id}`;

describe("the submission", () => {
  it("has the hub's file name, columns and rows, with quantiles in order and each pmf summing to 1", async () => {
    const hub = smallHub();
    const { name, submitted, notes } = await combineHub(hub, { modelId: "our_team-mix" });
    expect(name).toBe(`${LATEST}-our_team-mix.csv`);
    expect(Object.keys(submitted[0])).toEqual([...TASK_IDS, "output_type", "output_type_id", "value"]);
    expect(submitted.map(keyOf).sort()).toEqual(
      recordsOf(hub.get(pathOf(1)))
        .map(keyOf)
        .sort(),
    );
    for (const task of new Set(submitted.map(taskOf))) {
      const values = submitted.filter((row) => taskOf(row) === task).map((row) => Number(row.value));
      expect(Math.min(...values)).toBeGreaterThanOrEqual(0);
      if (task.endsWith("quantile")) expect(values).toEqual(values.toSorted((a, b) => a - b));
      if (task.endsWith("median")) expect(Number.isInteger(values[0])).toBe(true);
      if (task.endsWith("pmf")) expect(values.reduce((a, b) => a + b)).toBeCloseTo(1, 12);
    }
    expect(notes).toContain("model-metadata/our_team-mix.yml");
    expect(notes).not.toContain("refuse");
  });

  it("holds what was issued, which has learned and keeps a promise for each output type", async () => {
    const { submitted, out, summary, notes } = await combineHub(smallHub());
    const issued = new Map(out.map((row) => [keyOf(row), row]));
    for (const row of submitted.filter(({ output_type }) => output_type !== "median")) {
      expect(row.value).toBe(issued.get(keyOf(row)).combined);
    }
    const parts = [summary, ...summary.otherParts];
    expect(parts.map(({ part, settings }) => [part, settings.loss, settings.baseline])).toEqual([
      ["quantile", "pinball", "median"],
      ["median", "absolute", "median"],
      ["mean", "square", "average"],
      ["pmf", "log", "average"],
    ]);
    for (const { part, rounds, worstTrail } of parts) {
      expect(rounds.scored).toBe(2 * (5 + 4 + 3 + 2));
      expect(worstTrail).toBeLessThanOrEqual(1);
      const latest = out.filter((row) => row.reference_date === LATEST && row.output_type === part);
      expect(latest.some((row) => row.combined !== row.baseline)).toBe(true);
    }
    expect(notes).toContain("the baseline for quantiles is the median");
  });

  it("keeps to the bounds and value types of tasks.json", async () => {
    const hub = editOutput(smallHub(), (row) => ({
      ...row,
      value: row.output_type === "quantile" ? Math.min(450, row.value) : row.value,
    }));
    editTasks(hub, ([counts]) => Object.assign(counts.output_type.quantile.value, { type: "integer", maximum: 450 }));
    const { submitted, out } = await combineHub(hub, {}, { net: false });
    const quantiles = (rows) => rows.filter((row) => row.output_type === "quantile" && row.reference_date === LATEST);
    expect(Math.max(...quantiles(out).map((row) => row.combined))).toBeGreaterThan(450);
    expect(Math.max(...quantiles(submitted).map((row) => row.value))).toBe(450);
    expect(quantiles(submitted).every((row) => /^\d+$/.test(row.value))).toBe(true);
  });

  it("is Parquet, with the hub's column types, where the hub takes no CSV", async () => {
    const hub = smallHub().set("hub-config/admin.json", '{"file_format": ["parquet"]}');
    const { name, file } = await combineHub(hub);
    expect(name).toBe(`${LATEST}-safehedge-ensemble.parquet`);
    const bytes = await file.arrayBuffer();
    const types = parquetMetadata(bytes)
      .schema.slice(1)
      .map((field) => field.converted_type ?? field.type);
    expect(types).toEqual(["DATE", "UTF8", "INT64", "UTF8", "DATE", "UTF8", "UTF8", "DOUBLE"]);
    const rows = await parquetReadObjects({ file: bytes });
    expect(rows[0]).toMatchObject({ reference_date: new Date(LATEST), location: "01", output_type_id: "0.1" });
    expect(rows.find((row) => row.output_type === "mean").output_type_id).toBe(null);
  });

  it("has only tasks with enough teams, and says when the hub requires one of the others", async () => {
    const hub = smallHub();
    for (const team of [1, 2, 3]) edit(hub, pathOf(team), (row) => (row.location === "02" ? [] : row));
    editTasks(hub, ([counts]) => Object.assign(counts.task_ids.location, { required: ["02"], optional: ["01"] }));
    const { submitted, leftOut, notes } = await combineHub(hub, { minTeams: 3 });
    expect(new Set(submitted.map((row) => row.location))).toEqual(new Set(["01"]));
    expect(leftOut).toEqual([expect.stringMatching(/^16 tasks: fewer than 3 teams/)]);
    expect(notes).toMatch(/will refuse the submission.*quantile rows for location "02"/);
    await expect(combineHub(hub, { minTeams: 6 })).rejects.toThrow(
      /round 2024-12-07 has nothing to combine.*--min-teams/,
    );
  });

  it("says when the hub requires an output type that is not combined", async () => {
    const hub = editTasks(smallHub(), ([counts]) => {
      counts.output_type.sample = { output_type_id_params: { is_required: true }, value: { type: "integer" } };
    });
    expect((await combineHub(hub)).notes).toContain("requires sample rows, which are not combined");
  });

  it("for an earlier --round is the one that the hub would have had then", async () => {
    const round = "2024-11-23";
    const then = without(smallHub(), ...[1, 2, 3, 4, 5].flatMap((team) => [pathOf(team), pathOf(team, "2024-11-30")]));
    const { name, submitted } = await combineHub(smallHub(), { round });
    expect(name).toContain(round);
    expect(submitted).toEqual((await combineHub(then)).submitted);
  });

  it.each([
    [{ modelId: "../elsewhere" }, /--model-id must be TEAM-MODEL/],
    [{ minTeams: 1.5 }, /--min-teams must be a whole number/],
    [{ round: "2030-01-01" }, /no forecasts for --round.*"2024-12-07"/],
    [{ exclude: ["team9-model"] }, /no model "team9-model" for --exclude/],
    [{ series: ["location"] }, /Leave --series out/],
  ])("refuses %j", async (options, message) => {
    await expect(combineHub(smallHub(), options)).rejects.toThrow(message);
  });
});

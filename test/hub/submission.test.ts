import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { describe, expect, it } from "vitest";
import { openTable } from "../../src/formats/open-table.ts";
import { combineHub, contentOf, recordsOf, sourceOf } from "../support/combine-files.ts";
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
    const { submitted, out, summary } = await combineHub(smallHub());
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
    expect(types).toEqual(["DATE", "UTF8", "INT32", "UTF8", "DATE", "UTF8", "UTF8", "DOUBLE"]);
    const rows = await parquetReadObjects({ file: bytes });
    expect(rows[0]).toMatchObject({ reference_date: new Date(LATEST), location: "01", output_type_id: "0.1" });
    expect(rows.find((row) => row.output_type === "mean").output_type_id).toBe(null);
  });

  describe.each(["parquet", "arrow"])("as %s", (format) => {
    /** The submission's column types, where the hub has one output type. */
    async function typesWith(type, change) {
      const hub = editOutput(smallHub(), (row) => (row.output_type === type ? (change.row?.(row) ?? row) : []));
      editTasks(hub.set("hub-config/admin.json", JSON.stringify({ file_format: [format] })), (groups, tasks) => {
        const group = groups.find(({ output_type }) => output_type[type]);
        group.output_type = { [type]: group.output_type[type] };
        tasks.rounds[0].model_tasks = [group];
        change.config?.(group.output_type, tasks);
      });
      const { file, name } = await combineHub(without(hub, "target-data"));
      const { header, types } = await openTable(await sourceOf(file, name));
      return Object.fromEntries(header.map((column, i) => [column, types[i]]));
    }
    const DATES = { decrease: "2025-01-04", stable: "2025-01-11", increase: "2025-01-18" };
    const dateIds = (datatype) => ({
      row: (row) => ({ ...row, output_type_id: DATES[row.output_type_id] }),
      config: ({ pmf }, tasks) => {
        pmf.output_type_id.required = Object.values(DATES);
        tasks.output_type_id_datatype = datatype;
      },
    });
    const samples = {
      config: (outputs) => Object.assign(outputs, { sample: { output_type_id_params: { type: "character" } } }),
    };

    it.each([
      [
        "mean",
        {},
        { output_type_id: "text", value: "double", horizon: "int32", location: "text", target_end_date: "date" },
      ],
      ["median", {}, { output_type_id: "text", value: "int32" }],
      ["quantile", {}, { output_type_id: "double" }],
      ["quantile", samples, { output_type_id: "text" }],
      ["pmf", dateIds("Date"), { output_type_id: "date" }],
      ["pmf", dateIds("auto"), { output_type_id: "text" }],
    ])("has the types of the hub's schema for %s (%#)", async (type, change, types) => {
      expect(await typesWith(type, change)).toMatchObject(types);
    });

    it("is the same when the teams' files have that format too", async () => {
      const hub = smallHub();
      const records = recordsOf(hub.get(pathOf(2)));
      const types = { reference_date: "date", target_end_date: "date", horizon: "int32", value: "double" };
      const columns = Object.keys(records[0]).map((name) => ({
        name,
        type: types[name],
        values: records.map((row) => (row[name] === "NA" ? null : row[name])),
      }));
      hub.delete(pathOf(2));
      hub.set(pathOf(2).replace("csv", format), await contentOf(columns, format));
      expect((await combineHub(hub)).submitted).toEqual((await combineHub(smallHub())).submitted);
    });
  });

  it("has only tasks with enough teams, and says when the hub requires one of the others", async () => {
    const hub = smallHub();
    for (const team of [1, 2, 3]) edit(hub, pathOf(team), (row) => (row.location === "02" ? [] : row));
    editTasks(hub, ([counts]) => Object.assign(counts.task_ids.location, { required: ["02"], optional: ["01"] }));
    const { submitted, leftOut, notes } = await combineHub(hub, { minTeams: 3 });
    expect(new Set(submitted.map((row) => row.location))).toEqual(new Set(["01"]));
    expect(leftOut).toEqual([expect.stringMatching(/^16 tasks: fewer than 3 teams/)]);
    expect(notes).toMatch(/may refuse the submission.*quantile rows for location "02"/);
    await expect(combineHub(hub, { minTeams: 6 })).rejects.toThrow(/round 2024-12-07 has nothing to combine.*minTeams/);
  });

  it("says when the hub requires an output type that is not combined", async () => {
    const hub = editTasks(smallHub(), ([counts]) => {
      counts.output_type.sample = { output_type_id_params: { is_required: true }, value: { type: "integer" } };
    });
    expect((await combineHub(hub)).notes).toContain("requires sample rows, which are not combined");
  });

  it("for an earlier round is the one that the hub would have had then", async () => {
    const round = "2024-11-23";
    const then = without(smallHub(), ...[1, 2, 3, 4, 5].flatMap((team) => [pathOf(team), pathOf(team, "2024-11-30")]));
    const { name, submitted } = await combineHub(smallHub(), { round });
    expect(name).toContain(round);
    expect(submitted).toEqual((await combineHub(then)).submitted);
  });

  it.each([
    [{ modelId: "../elsewhere" }, /modelId must be TEAM-MODEL/],
    [{ minTeams: 1.5 }, /minTeams must be a whole number/],
    [{ round: "2030-01-01" }, /must be a round with forecasts.*"2024-12-07"/],
    [{ exclude: ["team9-model"] }, /exclude names "team9-model", which is no model/],
    [{ poolBy: "horizon" }, /must be a task id that tells series apart.*"target", "location"/],
    [{ series: ["location"] }, /leave out the option series/],
  ])("refuses %j", async (options, message) => {
    await expect(combineHub(smallHub(), options)).rejects.toThrow(message);
  });
});

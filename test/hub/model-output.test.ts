import { describe, expect, it } from "vitest";
import type { Forecasts } from "../../src/engine/chunk.ts";
import { Day } from "../../src/formats/cells.ts";
import { combineHub, contentOf, csvOf, openContents, recordsOf } from "../support/combine-files.ts";
import {
  addModel,
  edit,
  editOutput,
  editTasks,
  LATEST,
  omit,
  pathOf,
  ROUNDS,
  smallHub,
  TASKS,
  without,
} from "./small-hub.ts";

const usual = await combineHub(smallHub());
const valuesOf = (rows) =>
  rows
    .map(
      (row) =>
        `${row.location} ${row.horizon} ${row.output_type} ${row.output_type_id} ${Number(row.value).toFixed(6)}`,
    )
    .sort();

describe.each([
  ["with its configuration", () => smallHub()],
  ["without one", () => without(smallHub(), "hub-config")],
])("a hub %s", (_, makeHub) => {
  it("with a misnamed file, 16 header orders, and pmf and sample rows lists all that it leaves out", async () => {
    const hub = makeHub();
    const paths = [...hub.keys()].filter((path) => path.startsWith("model-output/"));
    paths.forEach((path, index) => {
      const records = recordsOf(hub.get(path));
      const names = Object.keys(records[0]);
      const turned = [...names.slice(index % 8), ...names.slice(0, index % 8)];
      const sample = { ...records[0], output_type: "sample", output_type_id: "s1" };
      hub.set(path, csvOf([sample, ...records.reverse()], index % 16 < 8 ? turned : turned.reverse()));
    });
    hub.set("model-output/team1-model/2024-12-14_team1-model.csv", hub.get(pathOf(1)));
    hub.set("model-output/README.md", "# Model output");
    const { submitted, leftOut } = await combineHub(hub);
    expect(valuesOf(submitted)).toEqual(valuesOf((await combineHub(makeHub())).submitted));
    expect(leftOut).toEqual([
      expect.stringMatching(/^1 file: its path is not TEAM-MODEL.*2024-12-14_team1-model.csv/),
      expect.stringMatching(/^30 rows of team1-model, .*, team5-model: the output type "sample" is not combined/),
    ]);
  });

  it("reads Parquet, with its dates and integers, as it reads CSV", async () => {
    const hub = makeHub();
    const records = recordsOf(hub.get(pathOf(2)));
    const typed = {
      reference_date: (id) => new Day(id),
      target_end_date: (id) => new Day(id),
      horizon: BigInt,
      value: Number,
    };
    const columns = Object.keys(records[0]).map((name) => ({
      name,
      values: records.map((row) => (row[name] === "NA" ? null : (typed[name] ?? String)(row[name]))),
    }));
    hub.delete(pathOf(2));
    hub.set(pathOf(2).replace(".csv", ".snappy.parquet"), await contentOf(columns, "parquet"));
    const { submitted, leftOut } = await combineHub(hub);
    expect(leftOut).toEqual([]);
    expect(submitted).toEqual((await combineHub(makeHub())).submitted);
  });

  it("takes levels that differ by rounding as one", async () => {
    const respelled = { 0.25: "0.25000000000000006", 0.5: "0.50" };
    const hub = edit(makeHub(), pathOf(1), (row) => ({
      ...row,
      output_type_id: respelled[row.output_type_id] ?? row.output_type_id,
    }));
    expect((await combineHub(hub)).submitted).toEqual((await combineHub(makeHub())).submitted);
  });

  it("leaves out a forecast that lacks a level, and a level that only one team gives", async () => {
    const hub = makeHub();
    edit(hub, pathOf(2), (row) => (row.output_type === "quantile" && row.output_type_id !== "0.5" ? [] : row));
    edit(hub, pathOf(3), (row) => (row.output_type_id === "0.9" ? [row, { ...row, output_type_id: "0.99" }] : row));
    const { submitted, leftOut } = await combineHub(hub);
    const absent = edit(makeHub(), pathOf(2), (row) => (row.output_type === "quantile" ? [] : row));
    expect(submitted).toEqual((await combineHub(absent)).submitted);
    expect(leftOut.toSorted()).toEqual([
      expect.stringMatching(/^8 forecasts of team2-model: some levels are missing \(first at .*team2-model.csv, task /),
      expect.stringMatching(/^8 rows of team3-model: /),
    ]);
  });

  it("uses a team at the horizons that it gives", async () => {
    const hub = makeHub();
    edit(hub, pathOf(2), (row) => (row.horizon === "3" ? [] : row));
    const { out, leftOut } = await combineHub(
      hub,
      { experts: ["team1-model", "team2-model"] },
      { method: "average", net: false },
    );
    const said = (team, horizon) =>
      Number(recordsOf(hub.get(pathOf(team))).find((row) => row.horizon === horizon).value);
    const issued = (horizon) =>
      Number(out.find((row) => row.reference_date === LATEST && row.horizon === horizon).combined);
    expect(issued("2")).toBeCloseTo((said(1, "2") + said(2, "2")) / 2);
    expect(issued("3")).toBe(said(1, "3"));
    expect(leftOut).toEqual(["models team3-model, team4-model, team5-model: not among the chosen experts"]);
  });

  it.each([
    [
      "a cell that is no number",
      (csv) => csv.replace(/[\d.]+\n$/, "12o.5\n"),
      /row 81, column "value": "12o.5" is not a finite number\)$/,
    ],
    ["a missing column", (csv) => csv.replace("location", "place"), /it has no column "location"\)$/],
    ["nothing in it", () => "", /it is empty\)$/],
  ])("leaves out the whole of a file with %s, and goes on", async (_, spoil, reason) => {
    const hub = makeHub();
    const { submitted, leftOut } = await combineHub(hub.set(pathOf(3), spoil(hub.get(pathOf(3)))));
    expect(submitted).toEqual((await combineHub(without(makeHub(), pathOf(3)))).submitted);
    expect(leftOut).toEqual([expect.stringMatching(reason)]);
    expect(leftOut[0]).toContain(pathOf(3));
  });

  it.each([
    [(row) => ({ ...row, reference_date: "2024-11-30" }), "80 rows of team1-model: reference_date is not the round"],
    [
      (row) => (row.output_type_id === "stable" ? { ...row, value: 1.2 } : row),
      "8 forecasts of team1-model: a value is outside",
    ],
    [
      (row) => (row.output_type === "pmf" ? { ...row, value: 0.5 } : row),
      "8 forecasts of team1-model: its probabilities do not sum",
    ],
    [
      (row) => (row.output_type === "mean" ? [row, { ...row, value: 1 }] : row),
      "8 forecasts of team1-model: it has two values",
    ],
    [(row) => (row.output_type === "mean" ? { ...row, value: "NA" } : row), "8 rows of team1-model: it has no value"],
    [(row) => ({ ...row, note: "x" }), "1 column of team1-model: not a task id"],
  ])("lists fault %# with its reason", async (change, line) => {
    const { leftOut } = await combineHub(edit(makeHub(), pathOf(1), change));
    expect(leftOut).toEqual([expect.stringContaining(line)]);
  });
});

it("lists the files that it leaves out in one line for each reason", async () => {
  const hub = smallHub();
  for (const round of ROUNDS) {
    for (const team of [1, 2])
      hub.set(pathOf(team, round), `${hub.get(pathOf(team, round))}${round},,,,,mean,,x${team}\n`);
    hub.set(pathOf(3, round).replace(".csv", ".txt"), "");
  }
  expect((await combineHub(hub)).leftOut).toEqual([
    expect.stringMatching(/^6 files: its path is not/),
    expect.stringMatching(/^12 files of team1-model, team2-model: it cannot be read/),
  ]);
});

describe("tasks.json", () => {
  it("rules out rounds, ids and values that it does not allow", async () => {
    const hub = edit(smallHub(), pathOf(1), (row) =>
      row.output_type === "mean"
        ? [
            { ...row, location: "1" },
            { ...row, value: -1 },
          ]
        : row,
    );
    hub.set(pathOf(1, "2031-01-04"), hub.get(pathOf(1)));
    const { leftOut, name } = await combineHub(hub);
    expect(name).toContain(LATEST);
    expect(leftOut).toEqual([
      expect.stringMatching(/tasks.json has no such round.*2031-01-04/),
      expect.stringContaining("8 rows of team1-model: tasks.json does not allow that location"),
      expect.stringContaining("8 forecasts of team1-model: a value is outside the hub's bounds"),
    ]);
  });

  it("may follow an earlier schema, with horizons in place of dates and its own folder of output", async () => {
    const hub = editOutput(smallHub(), (row) => omit(row, "target_end_date"));
    editTasks(hub, (groups) => {
      for (const { task_ids, output_type } of groups) {
        delete task_ids.target_end_date;
        for (const [type, { output_type_id, value }] of Object.entries(output_type)) {
          output_type[type] = { type_id: { required: null, optional: output_type_id.required ?? ["NA"] }, value };
        }
      }
    });
    const moved = new Map([...hub].map(([path, content]) => [path.replace("model-output", "forecasts"), content]));
    const { submitted } = await combineHub(moved.set("hub-config/admin.json", '{"model_output_dir": "forecasts"}'));
    expect(submitted).toEqual(usual.submitted.map((row) => omit(row, "target_end_date")));
  });

  it.each([
    [TASKS, "{", /tasks.json: it is not valid JSON/],
    [TASKS, '{"rounds": [{}]}', /tasks.json: it does not follow the hubverse schema/],
    ["hub-config/admin.json", '{"model_output_dir": "../other"}', /must be a folder inside the hub/],
  ])("is refused when %s holds %s", async (path, content, message) => {
    await expect(combineHub(smallHub().set(path, content))).rejects.toThrow(message);
  });
});

describe("the choice of models", () => {
  function crowded() {
    const hub = smallHub();
    addModel(hub, "team1-spare", "designated_model: False\nmethods: a: b: [\n");
    addModel(hub, "other-stack", "designated_model: true\nensemble_of_hub_models: true\n");
    addModel(hub, "hub-ensemble");
    addModel(hub, "euro-mixture", "team_model_designation: ensemble\n");
    addModel(hub, "euro-naive", "team_model_designation: hub_other\n");
    return addModel(hub, "our-mix", "designated_model: true\n");
  }

  it("leaves out our own output, the hub's ensembles and models that are not designated", async () => {
    const { submitted, leftOut } = await combineHub(crowded(), { modelId: "our-mix" });
    expect(submitted).toEqual(usual.submitted);
    expect(leftOut).toEqual([
      "models euro-mixture, hub-ensemble, other-stack: an ensemble of the hub's models",
      "models euro-naive, team1-spare: not designated for the ensemble",
      "model our-mix: our own output",
    ]);
  });

  it("counts a model only for its designated targets", async () => {
    const hub = smallHub().set("model-metadata/team1-model.yml", 'designated_targets: ["wk trend"]\n');
    const { submitted, leftOut } = await combineHub(hub);
    const trendsOnly = smallHub();
    for (const round of ROUNDS) edit(trendsOnly, pathOf(1, round), (row) => (row.target === "wk trend" ? row : []));
    expect(submitted).toEqual((await combineHub(trendsOnly)).submitted);
    expect(leftOut).toEqual([
      expect.stringMatching(/^336 rows of team1-model: the model is not designated for that target/),
    ]);
  });

  it("sets the hub's main ensemble beside the experts, at their levels and on the tasks that it has", async () => {
    const hub = edit(crowded(), `model-output/hub-ensemble/${LATEST}-hub-ensemble.csv`, (row) => {
      if (row.location === "02") return [];
      return row.output_type_id === "0.5" ? [row, { ...row, output_type_id: "0.6" }] : row;
    });
    let last: Forecasts;
    for await (const { parts } of (await openContents(without(hub, "hub-config"))).rows()) last = parts[0] ?? last;
    const said = recordsOf(hub.get(pathOf(1))).filter((row) => row.output_type === "quantile");
    expect(last.published.name).toBe("hub-ensemble");
    expect([...last.published.forecasts]).toEqual(
      said.map((row) => (row.location === "02" ? Number.NaN : Number(row.value))),
    );
  });

  it("keeps a team's own ensemble, and follows --exclude and --experts", async () => {
    const expertsOf = async (hub, options) => (await combineHub(hub, options)).summary.reading.experts;
    expect(await expertsOf(addModel(smallHub(), "CU-ensemble"), {})).toContain("CU-ensemble");
    expect(await expertsOf(smallHub(), { exclude: ["team5-model"] })).not.toContain("team5-model");
    expect(await expertsOf(crowded(), { experts: ["team1-spare", "hub-ensemble"] })).toEqual([
      "hub-ensemble",
      "team1-spare",
    ]);
  });

  it("refuses a hub in which nothing is left, and says why", async () => {
    const exclude = usual.summary.reading.experts;
    await expect(combineHub(smallHub(), { exclude })).rejects.toThrow(/no file to combine.*team5-model: excluded/);
  });
});

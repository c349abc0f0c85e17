import { simulatedHub } from "../../examples/make-hub.mjs";
import { csvOf, recordsOf } from "../support/combine-files.ts";

export const ROUNDS = ["2024-11-02", "2024-11-09", "2024-11-16", "2024-11-23", "2024-11-30", "2024-12-07"];
export const LATEST = ROUNDS[5];
export const SERIES = "target-data/time-series.csv";
export const ORACLE = "target-data/oracle-output.csv";
export const TASKS = "hub-config/tasks.json";

/** A complete hub, as contents by path: 5 teams, 2 places, 4 horizons and 6 rounds of every output type that is combined. */
export function smallHub(size = {}): Map<string, string | Blob> {
  return new Map(simulatedHub({ places: 2, rounds: 6, levels: [0.1, 0.25, 0.5, 0.75, 0.9], ...size }));
}

export const pathOf = (team, round = LATEST) => `model-output/team${team}-model/${round}-team${team}-model.csv`;

/** Replaces each record of a CSV file by what `change` returns: one record or a list of them. */
export function edit(hub, path, change) {
  return hub.set(path, csvOf(recordsOf(hub.get(path)).flatMap(change)));
}

export function editOutput(hub, change) {
  for (const path of hub.keys()) if (path.startsWith("model-output/")) edit(hub, path, change);
  return hub;
}

/** Changes the groups of tasks in place: the first is of counts, the second of trends. */
export function editTasks(hub, change) {
  const tasks = JSON.parse(hub.get(TASKS));
  change(tasks.rounds[0].model_tasks, tasks);
  return hub.set(TASKS, JSON.stringify(tasks));
}

export function without(hub, ...prefixes) {
  return new Map([...hub].filter(([path]) => !prefixes.some((prefix) => path.startsWith(prefix))));
}

/** Adds a copy of the first team under another name. */
export function addModel(hub, model, metadata = undefined) {
  for (const round of ROUNDS) hub.set(`model-output/${model}/${round}-${model}.csv`, hub.get(pathOf(1, round)));
  return metadata === undefined ? hub : hub.set(`model-metadata/${model}.yaml`, metadata);
}

export const omit = (record, ...columns) =>
  Object.fromEntries(Object.entries(record).filter(([column]) => !columns.includes(column)));

export const later = (date, days) => new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);

/** A hub with only the latest version of its time series. */
export function unversioned() {
  return edit(smallHub(), SERIES, (row) => (row.as_of === "2024-12-04" ? omit(row, "as_of") : []));
}

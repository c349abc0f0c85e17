import type { Shape } from "../engine/chunk.ts";
import type { LayoutOptions, Part, Reading } from "./dataset.ts";
import type { Intervals } from "./intervals.ts";
import type { Roles } from "./roles.ts";

/** The parts of a dataset whose first table of forecasts has these roles. */
export function partsOf(roles: Roles, { loss }: LayoutOptions, intervals: Intervals | undefined): Part[] {
  const single: Shape = loss === "log" || loss === "brier" ? "event" : "point";
  const shape = roles.quantile !== undefined ? "quantile" : roles.category !== undefined ? "category" : single;
  const headline = { name: "forecasts", shape } as const;
  return intervals ? [headline, { name: "intervals", shape: "quantile", anchor: "forecasts" }] : [headline];
}

/** Says which interval columns were not chosen. */
export function leaveUnusedIntervals({ header, forecasts }: Roles, intervals: Intervals | undefined): void {
  const used = new Set(
    forecasts.filter((one) => one.level === undefined || intervals?.used.has(one)).map(({ column }) => column),
  );
  for (const { column } of forecasts)
    if (!used.has(column)) header.leave(column, "the models do not all give the same intervals");
}

function layoutOf({ header, model, marker, quantile, category, series, time, cutoff }: Roles): string {
  if (quantile !== undefined) return "one row for each quantile";
  if (category !== undefined) return "one row for each category";
  if (model !== undefined)
    return marker !== undefined ? "long (modeltime)" : header.names[model] === ".model" ? "long (fable)" : "long";
  if (header.plain[series[0]] !== "unique_id" || header.plain[time ?? -1] !== "ds") return "wide";
  return cutoff === undefined ? "Nixtla" : "Nixtla cross-validation";
}

/** How tables with these roles were read. The first gives the names of the keys. */
export function readingOf(tables: readonly Roles[], found: Pick<Reading, "experts" | "leftOut" | "notes">): Reading {
  const [main] = tables;
  const nameOf = (role: "actual" | "time" | "cutoff" | "model" | "quantile"): string | undefined => {
    const roles = tables.find((one) => one[role] !== undefined);
    return roles?.header.names[roles[role] as number];
  };
  return {
    layout:
      tables.length > 1
        ? `${tables.length} files, joined ${tables.every(({ time }) => time !== undefined) ? "on their keys" : "by row"}`
        : layoutOf(main),
    files: tables.map(({ header }) => header.table.describe()),
    columns: {
      actual: nameOf("actual"),
      time: nameOf("time"),
      series: main.series.map((column) => main.header.names[column]),
      cutoff: nameOf("cutoff"),
      model: nameOf("model"),
      value: main.model === undefined ? undefined : main.header.names[main.forecasts[0].column],
      quantile: nameOf("quantile"),
    },
    experts: found.experts,
    leftOut: [...tables.flatMap(({ header }) => header.leftOut), ...found.leftOut],
    notes: found.notes,
  };
}

import type { Part, Reading } from "./dataset.ts";
import type { Roles } from "./detect/roles.ts";
import { listed } from "./header.ts";

function layoutOf({ header, model, marker, quantile, category, byLevel, series, time, timing }: Roles): string {
  if (byLevel) return "one column for each quantile";
  if (quantile !== undefined) return "one row for each quantile";
  if (category !== undefined) return "one row for each category";
  if (model !== undefined)
    return marker !== undefined ? "long (modeltime)" : header.names[model] === ".model" ? "long (fable)" : "long";
  if (header.plain[series[0]] !== "unique_id" || header.plain[time ?? -1] !== "ds") return "wide";
  return timing ? "Nixtla cross-validation" : "Nixtla";
}

/** Says who is missing from the second part, given each part's experts. */
export function missingFromSecond(parts: readonly Part[], [first, second]: readonly (readonly string[])[]): string[] {
  const what = parts[1]?.shape === "point" ? "mean" : "interval";
  const present = new Set(second ?? first);
  const absent = (first ?? []).filter((name) => !present.has(name));
  if (absent.length === 0) return [];
  return [
    `${listed(absent)} ${absent.length > 1 ? "have" : "has"} no ${what}, so the combined ${what} comes from the others alone.`,
  ];
}

/** How tables with these roles were read. The first gives the names of the keys. */
export function readingOf(tables: readonly Roles[], found: Pick<Reading, "experts" | "leftOut" | "notes">): Reading {
  const [main] = tables;
  const nameOf = (columnOf: (roles: Roles) => number | undefined): string | undefined => {
    const roles = tables.find((one) => columnOf(one) !== undefined);
    return roles?.header.names[columnOf(roles) as number];
  };
  const timing = tables.find((roles) => roles.timing)?.timing?.by;
  const stated = nameOf((roles) => roles.timing?.column);
  const { rowKeys = [] } = main;
  const byKeys = `Rows with the same ${listed(main.header.namesOf(rowKeys))} are forecasts of one outcome.`;
  return {
    layout:
      tables.length > 1
        ? `${tables.length} files, joined ${tables.every(({ time }) => time !== undefined) ? "on their keys" : "by row"}`
        : layoutOf(main),
    files: tables.map(({ header }) => header.table.describe()),
    timing,
    columns: {
      actual: nameOf(({ actual }) => actual),
      time: nameOf(({ time }) => time),
      series: main.header.namesOf(main.series),
      cutoff: timing === "cutoff" ? stated : undefined,
      window: nameOf(({ window }) => window),
      horizon: timing === "horizon" ? stated : undefined,
      poolBy: nameOf(({ group }) => group),
      model: nameOf(({ model }) => model),
      value: main.model === undefined || main.byLevel ? undefined : main.header.names[main.forecasts[0].column],
      quantile: nameOf(({ quantile }) => quantile),
    },
    experts: found.experts,
    leftOut: [...tables.flatMap(({ header }) => header.leftOut), ...found.leftOut],
    notes: [...(rowKeys.length > 0 ? [byKeys] : []), ...found.notes],
  };
}

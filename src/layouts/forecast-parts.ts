import type { LayoutOptions, Part } from "./dataset.ts";
import type { Roles } from "./detect/roles.ts";
import { chooseIntervals, type ForecastColumn, type Intervals } from "./intervals.ts";

/** The kinds of forecast in some tables, and which columns feed each. */
export interface ForecastParts {
  readonly parts: readonly Part[];
  /** The levels that come in columns of their own. */
  readonly intervals?: Intervals;
  /** A column's place among the parts, or -1 if it is not used. */
  partOf(forecast: ForecastColumn): number;
}

/** Decides on the parts, and lists the columns of levels that not all models share as left out. */
export function planForecastParts(tables: readonly Roles[], { loss }: LayoutOptions): ForecastParts {
  const holders = tables.filter(({ forecasts }) => forecasts.length > 0);
  const columns = holders.flatMap(({ forecasts }) => forecasts);
  const intervals = chooseIntervals(columns);
  const isUsed = (forecast: ForecastColumn): boolean => forecast.level === undefined || !!intervals?.used.has(forecast);
  for (const { header, forecasts } of holders) {
    const used = new Set(forecasts.filter(isUsed).map(({ column }) => column));
    for (const { column } of forecasts)
      if (!used.has(column)) header.note(column, "the models do not all give the same levels");
  }

  if (intervals && holders.every(({ byLevel }) => byLevel)) {
    const isMean = ({ level, standsIn }: ForecastColumn): boolean => level === undefined && !standsIn;
    const means: Part[] = columns.some(isMean) ? [{ name: "means", shape: "point" }] : [];
    const partOf = (forecast: ForecastColumn): number => (isMean(forecast) ? 1 : intervals.used.has(forecast) ? 0 : -1);
    return { parts: [{ name: "forecasts", shape: "quantile" }, ...means], intervals, partOf };
  }
  const single = loss === "log" || loss === "brier" ? "event" : "point";
  const { quantile, category } = holders[0] ?? {};
  const shape = quantile !== undefined ? "quantile" : category !== undefined ? "category" : single;
  // An interval must hold its point. A mean need not lie between the quantiles next to the median.
  const anchor = intervals?.suffixes.some((suffix) => suffix.startsWith("-q-")) ? undefined : "forecasts";
  const parts: Part[] = holders.length > 0 ? [{ name: "forecasts", shape }] : [];
  if (intervals) parts.push({ name: "intervals", shape: "quantile", anchor });
  return { parts, intervals, partOf: (forecast) => (forecast.level === undefined ? 0 : isUsed(forecast) ? 1 : -1) };
}

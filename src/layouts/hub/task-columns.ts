import { DAY } from "../../formats/cells.ts";
import type { RoundRules } from "./config.ts";
import { dateOf } from "./ids.ts";

/** The hubverse's usual names for when a forecast was made, and for the date that it is about. */
export const ORIGIN_COLUMNS = ["reference_date", "origin_date", "forecast_date", "nowcast_date"];
export const DATE_COLUMNS = ["target_end_date", "target_date", "date"];
/** The columns of model output that are not task ids. Some teams add the last. */
export const OUTPUT_COLUMNS = ["output_type", "output_type_id", "value", "model_id"];

/** A task's ids by column. */
export type TaskIds = ReadonlyMap<string, string>;

/** What the task ids of a round mean. */
export interface TaskColumns {
  readonly names: readonly string[];
  readonly round: string | undefined;
  readonly date: string | undefined;
  readonly target: string | undefined;
  /** Those that are not about time, the target first. */
  readonly series: readonly string[];
}

export function taskColumns(
  names: readonly string[],
  rules: RoundRules | undefined,
  dateColumn: string | undefined,
): TaskColumns {
  const first = (wanted: readonly (string | undefined)[]): string | undefined =>
    wanted.find((name) => name !== undefined && names.includes(name));
  const round = rules ? rules.idColumn : first([...ORIGIN_COLUMNS, "round_id", "origin_epiweek"]);
  const date = first([dateColumn, ...DATE_COLUMNS].filter((name) => name !== round));
  const target = first([...(rules?.groups.map(({ targetColumn }) => targetColumn) ?? []), "target"]);
  const others = names.filter((name) => ![round, date, target, "horizon", ...ORIGIN_COLUMNS].includes(name)).sort();
  return { names, round, date, target, series: target === undefined ? others : [target, ...others] };
}

/** The date that a task is about: its own, or else its horizon after the round. NaN for one such as a season's peak. */
export function targetDate(ids: TaskIds, { date }: TaskColumns, origin: number, unit = "week"): number {
  if (date !== undefined) return dateOf(ids.get(date));
  const steps = Number(ids.get("horizon"));
  if (unit !== "month") return origin + steps * (unit === "day" ? DAY : 7 * DAY);
  const start = new Date(origin);
  const inMonth = (day: number, later = 0): number =>
    Date.UTC(start.getUTCFullYear(), start.getUTCMonth() + steps + later, day);
  return Math.min(inMonth(start.getUTCDate()), inMonth(0, 1));
}

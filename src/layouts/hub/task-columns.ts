import { DAY } from "../../formats/cells.ts";
import { allGroups, allowedIds, type HubConfig, type RoundRules } from "./config.ts";
import { dateOf, NA } from "./ids.ts";
import type { Task, TaskIds } from "./tasks.ts";

/** The hubverse's names for when a forecast was made, and for the date that it is about. */
export const ORIGIN_COLUMNS = ["reference_date", "origin_date", "forecast_date", "nowcast_date"];
const DATE_COLUMNS = ["target_end_date", "target_date"];
const STEP_DAYS = new Map([
  ["day", 1],
  ["month", 30.44],
]);

/** The task ids that name the round and the target. */
export interface NamingColumns {
  readonly round: string | undefined;
  readonly target: string | undefined;
}

export function namingColumns(names: readonly string[], rules: RoundRules | undefined): NamingColumns {
  const first = (wanted: readonly (string | undefined)[]): string | undefined =>
    wanted.find((name) => name !== undefined && names.includes(name));
  return {
    round: rules ? rules.idColumn : first([...ORIGIN_COLUMNS, "round_id", "origin_epiweek"]),
    target: first([...(rules?.groups.map(({ targetColumn }) => targetColumn) ?? []), "target"]),
  };
}

/** About how long one step of a horizon is. */
export function stepOf(timeUnit: string | undefined): number {
  return (STEP_DAYS.get(timeUnit ?? "") ?? 7) * DAY;
}

/** Whether a column changes with the date and with nothing else, as the number of its week does. */
function followsDate(tasks: readonly Task[], column: string, date: string): boolean {
  const byDate = new Map<string | undefined, string | undefined>();
  for (const { ids } of tasks) {
    if (ids.get(date) === NA) continue;
    if ((byDate.get(ids.get(date)) ?? ids.get(column)) !== ids.get(column)) return false;
    byDate.set(ids.get(date), ids.get(column));
  }
  return new Set(byDate.values()).size > 1;
}

/** What a hub's task ids mean, from its configuration and from the tasks of one round. */
export class TaskColumns implements NamingColumns {
  readonly round: string | undefined;
  readonly target: string | undefined;
  /** The date that a task is about. */
  readonly date: string | undefined;
  /** Those that follow from the others. */
  readonly derived: readonly string[];
  /** Those that are not about time, the target first. */
  readonly series: readonly string[];
  private readonly firstStep: number;

  /** `names` has the task ids of all rounds. */
  constructor(
    readonly names: readonly string[],
    config: HubConfig,
    { rules, date: origin }: { readonly rules: RoundRules | undefined; readonly date: number },
    tasks: readonly Task[],
  ) {
    const { round, target } = namingColumns(names, rules);
    const origins = [...ORIGIN_COLUMNS, round, ...(config.rounds ?? []).map(({ idColumn }) => idColumn)];
    const free = names.filter((name) => name !== target && !origins.includes(name));
    const holdsDates = (name: string): boolean => {
      const given = tasks.map(({ ids }) => ids.get(name) ?? NA).filter((id) => id !== NA);
      return given.length > 0 && given.every((id) => /^\d{4}-\d\d-\d\d$/.test(id));
    };
    // A hub of nowcasts may name each round after the date that it is about.
    const dated = names.includes("horizon") ? free : names;
    const date =
      [config.dateColumn, ...DATE_COLUMNS].find((name) => dated.includes(name as string)) ?? free.find(holdsDates);
    const declared = config.rounds?.flatMap(({ derived }) => derived) ?? [];
    const isDerived = (name: string): boolean =>
      declared.includes(name) ||
      (name === date
        ? names.includes("horizon")
        : name !== "horizon" && date !== undefined && followsDate(tasks, name, date));
    this.round = round;
    this.target = target;
    this.date = date;
    this.derived = free.filter(isDerived);
    const others = free.filter((name) => name !== date && name !== "horizon" && !this.derived.includes(name)).sort();
    this.series = target === undefined ? others : [target, ...others];
    const steps = [
      ...allowedIds(allGroups(config), "horizon").map(Number),
      ...tasks.map((task) => this.steps(task, origin)),
    ];
    this.firstStep = steps.filter(Number.isFinite).reduce((least, step) => Math.min(least, step), Infinity);
  }

  /** The empty string in a hub with no column for it. */
  targetOf(ids: TaskIds): string {
    return ids.get(this.target ?? "") ?? "";
  }

  /** The date that a task is about: its own, or else its horizon after the round. NaN for one such as a season's peak. */
  dateOf({ ids, group }: Task, origin: number): number {
    if (this.date !== undefined && ids.has(this.date)) return dateOf(ids.get(this.date));
    const steps = Number(ids.get("horizon"));
    if (group?.timeUnit !== "month") return origin + steps * stepOf(group?.timeUnit);
    const start = new Date(origin);
    const inMonth = (day: number, later = 0): number =>
      Date.UTC(start.getUTCFullYear(), start.getUTCMonth() + steps + later, day);
    return Math.min(inMonth(start.getUTCDate()), inMonth(0, 1));
  }

  /** Steps ahead, counted from the nearest that the hub asks for. */
  horizonOf(task: Task, origin: number): number {
    return Math.max(0, this.steps(task, origin) - this.firstStep) || 0;
  }

  private steps(task: Task, origin: number): number {
    const horizon = Number(task.ids.get("horizon"));
    return Number.isNaN(horizon)
      ? Math.round((this.dateOf(task, origin) - origin) / stepOf(task.group?.timeUnit))
      : horizon;
  }
}

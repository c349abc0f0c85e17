import { allGroups, allowedIds, type HubConfig, type TaskGroup } from "./config.ts";
import type { TaskColumns } from "./task-columns.ts";
import { type ForecastTask, keyWithout } from "./tasks.ts";

const TOLERANCE = 0.01;

/** Targets that are shares of a whole, such as those of each variant among a day's cases. */
export interface Shares {
  readonly targets: ReadonlySet<string>;
  /** The task id that names the parts of the whole, if it could be told. */
  readonly column: string | undefined;
  /** Its ids in all rounds, so that a series keeps one list of categories. Empty without a configuration. */
  readonly categories: readonly string[];
}

/** The targets whose means, for most models and tasks, sum to 1 over a column. */
function targetsSummingOver(column: string, tasks: readonly ForecastTask[], columns: TaskColumns): string[] {
  const byTarget = new Map<string, Map<string, number[]>>();
  for (const { ids, type, forecasts } of tasks) {
    if (type !== "mean") continue;
    const wholes = byTarget.get(columns.targetOf(ids)) ?? new Map<string, number[]>();
    byTarget.set(columns.targetOf(ids), wholes);
    const rest = keyWithout(ids, column);
    forecasts.experts.forEach((expert, i) => {
      const key = `${expert}\n${rest}`;
      wholes.set(key, [...(wholes.get(key) ?? []), forecasts.values[i]]);
    });
  }
  const sumsToOne = (parts: readonly number[]): boolean =>
    parts.length > 1 &&
    parts.every((part) => part >= 0) &&
    Math.abs(parts.reduce((sum, part) => sum + part) - 1) < TOLERANCE;
  return [...byTarget]
    .filter(([, wholes]) => 2 * [...wholes.values()].filter(sumsToOne).length > wholes.size)
    .map(([target]) => target);
}

/**
 * Finds a hub's shares in the tasks of one round. `tasks.json` can call a target compositional, but not say over which
 * task id. That is the one over which means sum to 1, or else the only one of which several ids are required.
 */
export function findShares(
  tasks: readonly ForecastTask[],
  columns: TaskColumns,
  config: HubConfig,
): Shares | undefined {
  const groups = allGroups(config);
  const declared = groups.filter(({ compositional }) => compositional);
  const targetsOf = (group: TaskGroup): string[] =>
    columns.target === undefined ? [""] : allowedIds([group], columns.target);
  const candidates = columns.series.filter((name) => name !== columns.target);
  const summing = candidates
    .map((column) => ({ column, targets: targetsSummingOver(column, tasks, columns) }))
    .find(({ targets }) => targets.length > 0);
  const required = candidates.filter((name) =>
    declared.some(({ taskIds }) => (taskIds.get(name)?.required.length ?? 0) > 1),
  );
  const column = summing?.column ?? (required.length === 1 ? required[0] : undefined);
  const targets = new Set([...declared.flatMap(targetsOf), ...(summing?.targets ?? [])]);
  if (targets.size === 0) return undefined;
  const own = groups.filter((group) => targetsOf(group).some((target) => targets.has(target)));
  return { targets, column, categories: column === undefined ? [] : allowedIds(own, column) };
}

import { quote } from "../../base/errors.ts";
import type { Part } from "../dataset.ts";
import type { PivotRow } from "../pivot/pivot.ts";
import type { RoundRules, TaskGroup } from "./config.ts";
import { NA } from "./ids.ts";

/** A task's ids by column. */
export type TaskIds = ReadonlyMap<string, string>;

/** What a round asks for in one output type: one row of one series. A task of shares has no id in their column. */
export interface Task {
  readonly ids: TaskIds;
  readonly type: string;
  readonly part: Part;
  readonly group: TaskGroup | undefined;
}

/** A task with what the models said of it. */
export interface ForecastTask extends Task {
  /** Its experts go by their place among the hub's. */
  readonly forecasts: PivotRow;
  /** What the hub's own ensemble said, in the same form. */
  readonly published: readonly number[] | undefined;
}

/** The first of a task's ids that a group does not allow. */
function strangerTo({ taskIds }: TaskGroup, ids: TaskIds): string | undefined {
  for (const [name, id] of ids) if (!(taskIds.get(name)?.allowed.has(id) ?? id === NA)) return name;
  return undefined;
}

/** The group of `tasks.json` that a task belongs to, or why there is none. */
export function groupOf(ids: TaskIds, type: string, { groups }: RoundRules): TaskGroup | string {
  const candidates = groups.filter(({ outputs }) => outputs.has(type));
  const group = candidates.find((one) => strangerTo(one, ids) === undefined);
  if (group) return group;
  const columns = new Set(candidates.map((one) => strangerTo(one, ids)));
  const what = candidates.length === 0 ? `the output type ${quote(type)}` : `that ${[...columns].join(" or ")}`;
  return `tasks.json does not allow ${what}`;
}

/** The same for tasks whose ids differ only in one column. */
export function keyWithout(ids: TaskIds, column: string | undefined): string {
  return [...ids].map(([name, id]) => (name === column ? "" : id)).join("\n");
}

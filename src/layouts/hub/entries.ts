import { quote } from "../../base/errors.ts";
import type { RoundFiles } from "./catalogue.ts";
import type { RoundRules, TaskGroup } from "./config.ts";
import { NA } from "./ids.ts";
import type { GatheredRound, Task } from "./read-round.ts";
import { type Screened, screen } from "./screen.ts";
import type { Tally } from "./tally.ts";
import { type TaskIds, targetDate } from "./task-columns.ts";

/** A task and output type that will be combined: one round, in the engine's sense, of one series. */
export interface Entry extends Screened {
  readonly ids: TaskIds;
  readonly type: string;
  readonly group: TaskGroup | undefined;
  readonly series: string;
  /** The date that it is about, or NaN. */
  readonly date: number;
}

/** The first of a task's ids that a group does not allow. */
function strangerTo({ taskIds }: TaskGroup, ids: TaskIds): string | undefined {
  for (const [name, id] of ids) if (!(taskIds.get(name)?.allowed.has(id) ?? id === NA)) return name;
  return undefined;
}

/** The group of `tasks.json` that a task belongs to, or why there is none. */
function groupOf({ ids, type }: Task, { groups }: RoundRules): TaskGroup | string {
  const candidates = groups.filter(({ outputs }) => outputs.has(type));
  const group = candidates.find((one) => strangerTo(one, ids) === undefined);
  if (group) return group;
  const columns = new Set(candidates.map((one) => strangerTo(one, ids)));
  const what = candidates.length === 0 ? `the output type ${type}` : `that ${[...columns].join(" or ")}`;
  return `tasks.json does not allow ${what}`;
}

/** Keeps the tasks of a round that are valid and have enough forecasts, and counts the rest. */
export function entriesOf(
  round: RoundFiles,
  { tasks, columns, values }: GatheredRound,
  minTeams: number,
  tally: Tally,
): Entry[] {
  const placeOf = (task: Task): TaskGroup | string | undefined => {
    if (!task.combinable) return `the output type ${quote(task.type)} is not combined`;
    if (columns.round !== undefined && task.ids.get(columns.round) !== round.id) {
      return `${columns.round} is not the round in the file's name`;
    }
    return round.rules && groupOf(task, round.rules);
  };
  return tasks.flatMap((task): Entry[] => {
    const { ids, type, offers, combinable } = task;
    const group = placeOf(task);
    if (typeof group === "string") {
      for (const { rows, model, place } of offers)
        tally.add(rows, "row", group, [model], combinable ? place : undefined);
      return [];
    }
    const screened = screen(task, group?.outputs.get(type), values, tally);
    const size = screened.models.length;
    if (size > 0 && size < minTeams)
      tally.add(1, "task", `fewer than ${minTeams} teams (--min-teams)`, [], offers[0].place);
    if (size < minTeams) return [];
    // Each output type has its own promise, and so its own series.
    const series = [...columns.series.map((name) => ids.get(name)), ...(type === "quantile" ? [] : [type])].join(" / ");
    return [{ ...screened, ids, type, group, series, date: targetDate(ids, columns, round.date, group?.timeUnit) }];
  });
}

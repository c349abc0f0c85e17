import { DAY } from "../../formats/cells.ts";
import type { RoundFiles } from "./catalogue.ts";
import { allowedIds } from "./config.ts";
import { dateOf } from "./ids.ts";
import { stepOf } from "./task-columns.ts";

/** The day on which a round was due, or NaN. */
function deadlineOf({ date, rules }: RoundFiles): number {
  if (!rules?.due) return Number.NaN;
  const { relative_to: column, end } = rules.due;
  if (typeof end !== "number") return dateOf(String(end));
  const ids = column === undefined || column === rules.idColumn ? [] : allowedIds(rules.groups, column);
  return (ids.length === 1 ? dateOf(ids[0]) : date) + end * DAY;
}

/**
 * Hubs leave rounds open for late files, some for a year. So a deadline after the round's date counts only up to the day
 * before the first date that its horizons can ask for.
 */
function latestCutoff({ date, rules }: RoundFiles): number {
  const leads = (rules?.groups ?? []).flatMap((group) => {
    const horizons = allowedIds([group], "horizon").map(Number);
    return horizons.map((horizon) => Math.min(1, horizon) * Math.floor(stepOf(group.timeUnit) / DAY) - 1);
  });
  return date + (leads.length > 0 ? Math.max(0, Math.min(...leads)) || 0 : 0) * DAY;
}

/** The last day whose data each round could use, strictly rising. Undefined if some round has no date at all. */
export function cutoffsOf(rounds: readonly RoundFiles[]): number[] | undefined {
  const cutoffs: number[] = [];
  for (const round of rounds) {
    const deadline = deadlineOf(round);
    const cutoff = [Math.min(deadline, latestCutoff(round)), deadline, round.date].find(Number.isFinite);
    if (cutoff === undefined) return undefined;
    cutoffs.push(Math.max(cutoff, (cutoffs.at(-1) ?? -Infinity) + 1));
  }
  return cutoffs;
}

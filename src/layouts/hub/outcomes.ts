import { drawAt } from "../../base/random.ts";
import { DAY } from "../../formats/cells.ts";
import { NA } from "./ids.ts";
import type { Shares } from "./shares.ts";
import type { OutcomeSource } from "./target-data.ts";
import type { OutcomeKind } from "./target-table.ts";
import type { TaskColumns } from "./task-columns.ts";
import type { ForecastTask } from "./tasks.ts";

/** A task with its place in time. */
export interface TimedTask extends ForecastTask {
  readonly series: string;
  /** The date that it is about, or NaN. */
  readonly date: number;
  readonly cutoff: number;
  /** How long before its cutoff the earliest date lies that its round forecasts for this target, or 0. */
  readonly hindcast: number;
}

export interface Outcome {
  /** A number, or the index of a category. NaN if the source contradicts itself. */
  readonly actual: number;
  /** The first cutoff that may use it. */
  readonly known: number;
  readonly source: OutcomeSource;
}

export function outcomeKind({ type }: ForecastTask): OutcomeKind {
  return type === "pmf" ? "category" : "number";
}

/**
 * One category, with chances in proportion to the counts. For a pmf that is the one that happened. For shares it is one of
 * the cases counted, so that the expected log loss is that of them all. The draw depends on the task alone.
 */
function drawCategory(
  counts: ReadonlyMap<string, number>,
  total: number,
  { series, date, cutoff }: TimedTask,
): string | undefined {
  let seed = Math.round(cutoff / DAY);
  for (let i = 0; i < series.length; i++) seed = Math.imul(seed, 31) + series.charCodeAt(i);
  let rest = total * drawAt(seed | 0, Math.round(date / DAY));
  return [...counts.keys()].sort().find((category) => {
    rest -= counts.get(category) as number;
    return rest < 0;
  });
}

/** Gives each task its outcome, and says from when it is known. */
export class Outcomes {
  private readonly nearDates = new Map<string, number>();

  constructor(
    private readonly sources: readonly OutcomeSource[],
    private readonly columns: TaskColumns,
    private readonly cutoffs: readonly number[],
    private readonly shares: Shares | undefined,
  ) {}

  /**
   * An outcome is scored once, in the version that stood at the first cutoff that could use it. No round knows an outcome
   * of its own day, or one that it forecasts itself.
   */
  of(task: TimedTask): Outcome | undefined {
    const target = this.columns.targetOf(task.ids);
    const isShare = this.shares?.targets.has(target) ?? false;
    if (Number.isNaN(task.date) || (isShare && this.shares?.column === undefined)) return undefined;
    let earliest = Math.max(task.date, task.cutoff) + 1;
    for (const source of this.sources) {
      const { table } = source;
      if ((source.target ?? target) !== target) continue;
      const date = this.dateIn(source, task);
      const found = table.find(task.ids, date, isShare || task.part.shape === "category");
      if (!found) {
        // What none of a table's versions has came out after them all.
        const sameKind = table.kinds.has(outcomeKind(task));
        if (table.versioned && sameKind && table.covers(task.ids)) earliest = Math.max(earliest, table.lastRelease + 1);
        continue;
      }
      // Without versions, a date is taken as unreported for as long as rounds still forecast it.
      const reported = table.versioned ? found.released : Math.max(date, task.date) + task.hindcast + 1;
      const known = Math.max(earliest, date + 1, reported);
      const actual = this.valueOf(task, found.at(this.cutoffs.find((cutoff) => cutoff >= known) ?? known), isShare);
      return actual === undefined ? undefined : { actual, known, source };
    }
    return undefined;
  }

  /** A date reckoned from a horizon names a week or month, which the target data may date by another of its days. */
  private dateIn({ table }: OutcomeSource, { date, ids, group }: TimedTask): number {
    if (ids.has(this.columns.date ?? "")) return date;
    const key = `${table.name}\n${group?.timeUnit}\n${date}`;
    if (!this.nearDates.has(key)) this.nearDates.set(key, table.dateNear(date, group?.timeUnit));
    return this.nearDates.get(key) as number;
  }

  private valueOf(task: TimedTask, values: ReadonlyMap<string, number>, isShare: boolean): number | undefined {
    const { categories } = task.forecasts.form;
    if (!categories && !isShare) return values.get(NA);
    const total = [...values.values()].reduce((sum, count) => sum + count, 0);
    if (!(total > 0)) return Number.isNaN(total) ? total : undefined;
    if (!categories) return (values.get(task.ids.get(this.shares?.column as string) as string) ?? 0) / total;
    const index = categories.indexOf(drawCategory(values, total, task) as string);
    return index < 0 ? undefined : index;
  }
}

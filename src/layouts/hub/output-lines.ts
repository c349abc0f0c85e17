import type { Forecasts, Issued } from "../../engine/chunk.ts";
import type { OutputColumn } from "../../formats/table.ts";
import { NA } from "./ids.ts";
import type { HubRows } from "./runs.ts";
import type { Task } from "./tasks.ts";

/** One line of model output. */
export interface OutputLine {
  readonly task: Task;
  readonly outputId: string;
  /** For a share, its column and its id there. */
  readonly share?: readonly [string, string];
  /** Its place among the numbers that were issued for its run. */
  readonly at: number;
}

/** A run's rows as lines of model output. Shares that a round does not ask for have none. */
export function outputLines({ tasks, parts, part }: HubRows, shareColumn: string | undefined): OutputLine[] {
  const { levels, categories } = parts[part] as Forecasts;
  const ids = categories ?? Array.from(levels ?? [NA], String);
  return tasks.flatMap((task, row) =>
    ids.flatMap((id, k): OutputLine[] => {
      const at = row * ids.length + k;
      if (shareColumn === undefined || task.type === task.part.name) return [{ task, outputId: id, at }];
      const isAsked = task.group?.taskIds.get(shareColumn)?.allowed.has(id) ?? true;
      return isAsked ? [{ task, outputId: NA, share: [shareColumn, id], at }] : [];
    }),
  );
}

export function idIn({ task, share }: OutputLine, column: string): string {
  return share?.[0] === column ? share[1] : (task.ids.get(column) ?? NA);
}

/** The columns of the output of all rounds. The outcome of a category is 1 if it happened, as in oracle output. */
export function historyColumns(
  rows: HubRows,
  { combined, baseline }: Issued,
  shareColumn: string | undefined,
): OutputColumn[] {
  const lines = outputLines(rows, shareColumn);
  const { actual, categories } = rows.parts[rows.part] as Forecasts;
  const width = combined.length / rows.length;
  const outcomeAt = (at: number): number => {
    const outcome = actual[Math.floor(at / width)];
    return categories && !Number.isNaN(outcome) ? Number(outcome === at % width) : outcome;
  };
  return [
    ...rows.keys.map(({ name }) => ({ name, values: lines.map((line) => idIn(line, name)) })),
    { name: "output_type", values: lines.map(({ task }) => task.type) },
    { name: "output_type_id", values: lines.map(({ outputId }) => outputId) },
    { name: "actual", values: Float64Array.from(lines, ({ at }) => outcomeAt(at)) },
    { name: "combined", values: Float64Array.from(lines, ({ at }) => combined[at]) },
    { name: "baseline", values: Float64Array.from(lines, ({ at }) => baseline[at]) },
  ];
}

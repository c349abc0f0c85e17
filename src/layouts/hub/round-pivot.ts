import { LARGEST_VALUE, SUM_TOLERANCE } from "../../engine/options.ts";
import type { Part } from "../dataset.ts";
import { roundLevel } from "../intervals.ts";
import { Pivot, type PivotRow, type RowRules } from "../pivot/pivot.ts";
import type { OutputRules } from "./config.ts";
import { NA } from "./ids.ts";
import { PARTS, SHARES } from "./parts.ts";
import type { Task } from "./tasks.ts";

/** The slot of an output type id that a task does not allow. */
export const NO_SLOT = -1;

/** What is left out of one expert's forecast of a task, and why. */
export type Omission = (row: number, expert: number, count: number, unit: string, reason: string) => void;

/** The values of one round's tasks, with a pivot for each part. It holds each forecast to the hub's rules. */
export class RoundPivot {
  private readonly pivots = new Map(PARTS.map((part) => [part, new Pivot(part.shape)]));

  constructor(private readonly shareCategories: readonly string[]) {}

  of(part: Part): Pivot {
    return this.pivots.get(part) as Pivot;
  }

  /** Returns what takes back all that is added from now on. */
  checkpoint(): () => void {
    const lengths = [...this.pivots.values()].map((pivot) => ({ pivot, length: pivot.length }));
    return () => {
      for (const { pivot, length } of lengths) pivot.withdraw(length);
    };
  }

  /** The slot of a level or category, as an id spells it. A point has one slot. */
  slot({ part, group, type }: Task, id: string): number {
    if (part.shape === "point") return 0;
    if (part.name === SHARES) return this.of(part).slot(id);
    const level = roundLevel(Number(id));
    const spelled = part.shape === "category" ? id : level >= 0 && level <= 1 ? String(level) : NA;
    if (spelled === NA || group?.outputs.get(type)?.ids.allowed.has(spelled) === false) return NO_SLOT;
    return this.of(part).slot(part.shape === "category" ? id : level);
  }

  /** The sound forecasts of a task. */
  row(row: number, task: Task, omit: Omission): PivotRow {
    const rules = task.group?.outputs.get(task.type);
    const [low, high] = boundsOf(task.part, rules);
    const faultIn = (values: number[]): string | undefined => {
      if (values.some((value) => value < low || value > high)) return "a value is outside the hub's bounds";
      if (task.part.shape !== "category") return values.includes(Number.NaN) ? "some levels are missing" : undefined;
      // A forecast that sums to 1 without some category gives it 0.
      for (let k = 0; k < values.length; k++) values[k] ||= 0;
      const total = values.reduce((sum, value) => sum + value, 0);
      return Math.abs(total - 1) > SUM_TOLERANCE ? "its probabilities do not sum to 1" : undefined;
    };
    const checks: RowRules = {
      required: this.requiredIds(task, rules)
        ?.map((id) => this.slot(task, id))
        .filter((slot) => slot !== NO_SLOT),
      conflict: (_, expert) => omit(row, expert, 1, "forecast", "it has two values for one output_type_id"),
      admits: (_, expert, values, unused) => {
        const fault = faultIn(values);
        if (fault) omit(row, expert, 1, "forecast", fault);
        else if (unused > 0) omit(row, expert, unused, "row", "other models do not give that level");
        return !fault;
      },
    };
    return this.of(task.part).row(row, checks);
  }

  private requiredIds({ part }: Task, rules: OutputRules | undefined): readonly string[] | undefined {
    if (!rules || part.shape === "point") return undefined;
    if (part.name === SHARES) return this.shareCategories;
    return part.shape === "category" ? [...rules.ids.allowed] : rules.ids.required;
  }
}

function boundsOf({ shape }: Part, rules: OutputRules | undefined): [number, number] {
  const [low, high] = shape === "category" ? [0, 1] : [-LARGEST_VALUE, LARGEST_VALUE];
  return [Math.max(low, rules?.minimum ?? low), Math.min(high, rules?.maximum ?? high)];
}

/** A lone expert's forecast in the form of another row, if it has all of that row's levels. */
export function inFormOf({ form }: PivotRow, lone: PivotRow): readonly number[] | undefined {
  if (lone.experts.length === 0) return undefined;
  const [wanted, given] = [form, lone.form].map(({ levels, categories }) => [...(levels ?? categories ?? [NA])]);
  const values = wanted.map((label) => lone.values[given.indexOf(label)] ?? (form.categories ? 0 : Number.NaN));
  return values.includes(Number.NaN) ? undefined : values;
}

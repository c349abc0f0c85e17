import { quote } from "../../base/errors.ts";
import { counted } from "../../base/text.ts";
import { EMPTY } from "../../base/vectors.ts";
import { listed } from "../header.ts";
import type { Entry } from "./entries.ts";
import type { TargetSet } from "./target-data.ts";
import { AMBIGUOUS, type Outcome } from "./target-table.ts";
import type { TaskColumns } from "./task-columns.ts";

/** Joins forecasts to their outcomes, and remembers the series for which that never worked. */
export class Outcomes {
  /** By output type and series: its first entry, and whether any had an outcome. */
  private readonly series = new Map<string, { readonly entry: Entry; joined: boolean }>();
  private readonly ambiguous = new Set<string>();

  constructor(
    private readonly sets: readonly TargetSet[],
    private readonly columns: TaskColumns,
    private readonly cutoffs: readonly number[],
  ) {}

  /** The outcome of an entry that was forecast at this cutoff; for a pmf, the index of its category. */
  of(entry: Entry, cutoff: number): { actual: number; known: number } {
    const { value = Number.NaN, known = Number.NaN } = this.find(entry, cutoff) ?? {};
    const index = typeof value === "string" ? entry.outputIds.indexOf(value) : -1;
    const actual = typeof value === "number" ? value : index < 0 ? Number.NaN : index;
    const key = `${entry.type}\n${entry.series}`;
    const series = this.series.get(key) ?? { entry: { ...entry, forecasts: EMPTY }, joined: false };
    series.joined ||= !Number.isNaN(actual);
    this.series.set(key, series);
    return { actual, known };
  }

  notes(): string[] {
    const conflicts = [...this.ambiguous].map(
      (name) =>
        `Outcomes on which target-data/${name} contradicts itself are not used. It may have a column that is no task id.`,
    );
    const byTarget = new Map<string, { all: number; lacking: Entry[] }>();
    for (const { entry, joined } of this.series.values()) {
      const target = this.targetOf(entry);
      const name = target === undefined ? entry.type : `${entry.type} of ${quote(target)}`;
      const counts = byTarget.get(name) ?? { all: 0, lacking: [] };
      counts.all++;
      if (!joined) counts.lacking.push(entry);
      byTarget.set(name, counts);
    }
    const gaps = [...byTarget].flatMap(([name, { all, lacking }]) => {
      if (lacking.length === 0) return [];
      const where =
        lacking.length < all
          ? ` in ${counted(lacking.length, "series", "series")} (${listed(lacking.map(({ series }) => series))})`
          : "";
      return [`No outcome was found for ${name}${where}, so it gets the baseline.${this.likelyCause(lacking)}`];
    });
    return [...conflicts, ...gaps];
  }

  private targetOf({ ids }: Entry): string | undefined {
    return this.columns.target === undefined ? undefined : ids.get(this.columns.target);
  }

  private find(entry: Entry, cutoff: number): Outcome | undefined {
    if (Number.isNaN(entry.date)) return undefined;
    // A hub's round is due before its date has ended, so it knows no outcome of that date.
    const from = Math.max(entry.date, cutoff) + 1;
    for (const { table, target } of this.sets) {
      if (target !== undefined && target !== this.targetOf(entry)) continue;
      const found = table.find(entry.ids, entry.type === "pmf", entry.date, from, this.cutoffs);
      if (found === AMBIGUOUS) this.ambiguous.add(table.name);
      else if (found) return found;
    }
    return undefined;
  }

  private likelyCause(lacking: readonly Entry[]): string {
    const bare = (id: string): string => id.replace(/^0+/, "").toLowerCase();
    for (const { table } of this.sets) {
      for (const name of table.columns.keys) {
        const spelled = new Set(table.idsIn(name));
        const byBare = new Map([...spelled].map((id) => [bare(id), id]));
        const ours = lacking
          .map(({ ids }) => ids.get(name) ?? "")
          .find((id) => !spelled.has(id) && byBare.has(bare(id)));
        if (ours === undefined) continue;
        return ` The forecasts have ${name} ${quote(ours)} where target-data/${table.name} has ${quote(byBare.get(bare(ours)))}: spell them alike.`;
      }
    }
    return "";
  }
}

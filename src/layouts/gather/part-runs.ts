import { quote, SafehedgeError } from "../../base/errors.ts";
import { counted, figure } from "../../base/text.ts";
import { MOST_EXPERTS } from "../../engine/options.ts";
import type { LeftOut } from "../../formats/table.ts";
import type { Part, Rows } from "../dataset.ts";
import { KeyIndex } from "../pivot/key-index.ts";
import type { Pivot, RowRules } from "../pivot/pivot.ts";
import { RunBuilder } from "../pivot/run-builder.ts";
import type { RowKeys } from "./row-keys.ts";

/** Gives the pivots of a dataset's parts back as runs of rows, once all tables are read. */
export class PartRuns {
  /** Of the first part, in the order in which outcomes number them. */
  readonly categories: readonly string[] | undefined;
  /** Per expert, the forecasts of the latest pass that lacked a level or category. */
  private readonly incomplete = new Map<string, number>();

  constructor(
    private readonly rows: RowKeys,
    private readonly pivots: readonly Pivot[],
    parts: readonly Part[],
  ) {
    this.categories = parts[0]?.shape === "category" ? pivots[0].categories() : undefined;
    for (const pivot of pivots) if (pivot.experts.items.length > MOST_EXPERTS) checkExpertsPerSeries(rows, pivot);
  }

  /** `actual` has each row's outcome. */
  *all(actual: Float64Array): Generator<Rows> {
    const { rows, pivots } = this;
    const rules = pivots.map((pivot) => this.rulesFor(pivot));
    const builders = pivots.map(({ experts }) => new RunBuilder(experts.items));
    let from = 0;
    const runUpTo = (to: number): Rows => {
      const outcomes = actual.slice(from, to);
      return { ...rows.slice(from, to), parts: builders.map((builder) => builder.finish(outcomes)) };
    };
    this.incomplete.clear();
    for (let row = 0; row < rows.length; row++) {
      const parts = pivots.map((pivot, part) => pivot.row(row, rules[part]));
      if (!builders.every((builder, part) => builder.fits(parts[part]))) {
        yield runUpTo(row);
        from = row;
      }
      for (let part = 0; part < parts.length; part++) builders[part].add(parts[part]);
    }
    if (from < rows.length) yield runUpTo(rows.length);
  }

  leftOut(): LeftOut[] {
    return [...this.incomplete].map(([expert, count]) => ({
      what: `${counted(count, "forecast")} of ${quote(expert)}`,
      reason: "some levels or categories are missing",
    }));
  }

  private rulesFor(pivot: Pivot): RowRules {
    const names = pivot.experts.items;
    return {
      required: this.categories?.map((name) => pivot.slot(name)),
      conflict: (row, expert, values) => {
        throw this.rows.conflict(row, `forecasts from ${quote(names[expert])}`, values);
      },
      admits: (_, expert, values) => {
        if (!values.includes(Number.NaN)) return true;
        this.incomplete.set(names[expert], (this.incomplete.get(names[expert]) ?? 0) + 1);
        return false;
      },
    };
  }
}

/** Refuses before any learning what the engine would refuse only on reaching the last expert. */
function checkExpertsPerSeries(rows: RowKeys, pivot: Pivot): void {
  const pairs = new KeyIndex();
  const counts = new Int32Array(rows.series.items.length);
  for (let row = 0; row < rows.length; row++) {
    const series = rows.index.series(row);
    const before = pairs.length;
    for (const expert of pivot.expertsIn(row)) pairs.add(series, 0, 0, expert);
    counts[series] += pairs.length - before;
    if (counts[series] <= MOST_EXPERTS) continue;
    throw new SafehedgeError("limit", {
      place: rows.place(row),
      cause: `this series has more than ${figure(MOST_EXPERTS)} experts`,
      remedies: [{ advice: "Choose some", choose: { option: "experts" } }],
    });
  }
}

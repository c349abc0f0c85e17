import type { Part, Rows } from "../dataset.ts";
import { RunBuilder } from "../pivot/run-builder.ts";
import type { RoundFiles } from "./catalogue.ts";
import { NA } from "./ids.ts";
import type { JoinRecord } from "./join-record.ts";
import type { Outcomes, TimedTask } from "./outcomes.ts";
import type { TaskColumns } from "./task-columns.ts";
import type { ForecastTask, Task } from "./tasks.ts";

/** Rows of one round and part that share their levels or categories. */
export interface HubRows extends Rows {
  readonly round: string;
  readonly part: number;
  readonly tasks: readonly Task[];
}

/** What is the same for all of a hub's rows. */
export interface HubFrame {
  readonly parts: readonly Part[];
  readonly experts: readonly string[];
  readonly published: string | undefined;
  readonly columns: TaskColumns;
  readonly outcomes: Outcomes;
  /** The task id that names the pool of each series. */
  readonly poolBy: string | undefined;
}

/** Turns a hub's rounds into runs of rows, in one pass from the first. */
export class HubRuns {
  private readonly builders: readonly RunBuilder[];
  /** By series, the lists of categories that it has had. */
  private readonly categories = new Map<string, string[]>();

  constructor(
    private readonly frame: HubFrame,
    private readonly record: JoinRecord,
  ) {
    this.builders = frame.parts.map(() => new RunBuilder(frame.experts));
  }

  *of(round: RoundFiles, cutoff: number, tasks: readonly ForecastTask[]): Generator<HubRows> {
    const timed = this.timed(round, cutoff, tasks);
    for (const [part, builder] of this.builders.entries()) {
      let run: TimedTask[] = [];
      for (const task of timed.filter((one) => one.part === this.frame.parts[part])) {
        if (!builder.fits(task.forecasts)) {
          yield this.finish(round, part, run);
          run = [];
        }
        builder.add(task.forecasts);
        run.push(task);
      }
      if (run.length > 0) yield this.finish(round, part, run);
    }
  }

  /** By series and date, so that what is written does not depend on the order of any team's rows. */
  private timed(round: RoundFiles, cutoff: number, tasks: readonly ForecastTask[]): TimedTask[] {
    const { columns } = this.frame;
    const dates = tasks.map((task) => columns.dateOf(task, round.date));
    const hindcasts = new Map<string, number>();
    tasks.forEach(({ ids }, i) => {
      const target = columns.targetOf(ids);
      hindcasts.set(target, Math.max(hindcasts.get(target) ?? 0, cutoff - dates[i] || 0));
    });
    return tasks
      .map((task, i) => {
        const hindcast = hindcasts.get(columns.targetOf(task.ids)) as number;
        return { ...task, series: this.seriesOf(task), date: dates[i], cutoff, hindcast };
      })
      .sort((a, b) => (a.series < b.series ? -1 : Number(a.series > b.series)) || a.date - b.date || 0);
  }

  /** Each part has its own promise, and so its own series. Other categories make another series. */
  private seriesOf({ ids, part, forecasts }: ForecastTask): string {
    const keys = this.frame.columns.series.filter((name) => ids.has(name)).map((name) => ids.get(name));
    const name = [...keys, ...(part.name === "quantile" ? [] : [part.name])].join(" / ");
    const categories = forecasts.form.categories?.join("\n");
    if (categories === undefined) return name;
    const known = this.categories.get(name) ?? [];
    this.categories.set(name, known);
    const nth = known.indexOf(categories) + 1 || known.push(categories);
    return nth === 1 ? name : `${name} (${nth})`;
  }

  private finish(round: RoundFiles, part: number, run: readonly TimedTask[]): HubRows {
    const { columns, outcomes, parts, published, poolBy } = this.frame;
    const found = run.map((task) => outcomes.of(task));
    for (const [row, task] of run.entries()) this.record.add(task, found[row]);
    const forecasts = this.builders[part].finish(Float64Array.from(found, (outcome) => outcome?.actual ?? Number.NaN));
    const absent = run[0].forecasts.form.slots.map(() => Number.NaN);
    const theirs =
      published === undefined
        ? undefined
        : { name: published, forecasts: Float64Array.from(run.flatMap((task) => task.published ?? absent)) };
    // A target without a date waits for ever, so any time serves.
    const time = Float64Array.from(run, ({ date, cutoff }) => (Number.isNaN(date) ? cutoff : date));
    const tasks = run.map(({ ids, type, part, group }) => ({ ids, type, part, group }));
    return {
      ...{ round: round.id, part, tasks, length: run.length, time },
      series: run.map(({ series }) => series),
      group: poolBy === undefined ? undefined : run.map(({ ids }) => ids.get(poolBy) ?? NA),
      cutoff: new Float64Array(run.length).fill(run[0].cutoff),
      known: time.map((date, row) => found[row]?.known ?? Math.max(date, run[row].cutoff) + 1),
      horizon: Int32Array.from(run, (task) => columns.horizonOf(task, round.date)),
      keys: columns.names.map((name) => ({ name, values: run.map(({ ids }) => ids.get(name) ?? NA) })),
      parts: parts.map((_, index) => (index === part ? { ...forecasts, published: theirs } : undefined)),
      place: placeIn(round.id, tasks),
    };
  }
}

function placeIn(round: string, tasks: readonly Task[]): Rows["place"] {
  return (row) => `Round ${round}, ${tasks[row].type} of ${[...tasks[row].ids.values()].join(", ")}`;
}

import { type Problem, quote, SafehedgeError } from "../../base/errors.ts";
import { counted } from "../../base/text.ts";
import { textOf } from "../../formats/cells.ts";
import { listed } from "../header.ts";
import { type Outcome, outcomeKind, type TimedTask } from "./outcomes.ts";
import { SHARES } from "./parts.ts";
import type { OutcomeSource, TargetData } from "./target-data.ts";
import type { OutcomeKind, TargetTable } from "./target-table.ts";
import type { TaskColumns } from "./task-columns.ts";
import type { TaskIds } from "./tasks.ts";

/** Outcomes that are nearly all this many times larger or smaller than every forecast are of something else. */
const OTHER_SCALE = 20;
const FEWEST_COMPARED = 10;

/** One output type of one target. */
interface TargetRecord {
  /** By series: its ids, and whether it has had an outcome. */
  readonly series: Map<string, { readonly ids: TaskIds; joined: boolean }>;
  /** Left out for a target without dates. */
  readonly kind: OutcomeKind | undefined;
  /** By source, how many outcomes were compared with their forecasts, and how many were on another scale. */
  readonly scales: Map<OutcomeSource, { compared: number; far: number }>;
}

const day = (date: number): string => textOf(new Date(date));

/** Follows how the forecasts meet their outcomes in one pass over a hub, to refuse a join that failed and note gaps. */
export class JoinRecord {
  private readonly targets = new Map<string, TargetRecord>();
  private readonly used = new Set<OutcomeSource>();
  private readonly contradictory = new Set<OutcomeSource>();
  private firstDate = Infinity;

  constructor(
    private readonly data: TargetData,
    private readonly columns: TaskColumns,
  ) {}

  add(task: TimedTask, outcome: Outcome | undefined): void {
    const { ids, part, series, date } = task;
    const name = this.columns.target === undefined ? part.name : `${part.name} of ${quote(this.columns.targetOf(ids))}`;
    const kind = Number.isNaN(date) ? undefined : outcomeKind(task);
    const target: TargetRecord = this.targets.get(name) ?? { series: new Map(), kind, scales: new Map() };
    this.targets.set(name, target);
    const own = target.series.get(series) ?? { ids, joined: false };
    target.series.set(series, own);
    if (date < this.firstDate) this.firstDate = date;
    if (!outcome) return;
    if (Number.isNaN(outcome.actual)) {
      this.contradictory.add(outcome.source);
      return;
    }
    own.joined = true;
    this.used.add(outcome.source);
    if (part.shape !== "category" && outcome.actual > 0) compareScale(target, task, outcome);
  }

  /** Call it when the rows have ended. */
  check(): void {
    for (const [name, { scales }] of this.targets) {
      for (const [{ table }, { compared, far }] of scales) {
        if (compared < FEWEST_COMPARED || far < 0.9 * compared) continue;
        throw new SafehedgeError("input", {
          place: `target-data/${table.name}`,
          column: table.columns.value,
          cause: `${quote(table.columns.value)} is on another scale than the forecasts (${name}), by a factor of over ${OTHER_SCALE}`,
          remedies: [
            { advice: "If another column holds the outcomes", choose: { option: "actual" } },
            { advice: "Otherwise give them in the forecasts' units" },
          ],
        });
      }
    }
    for (const kind of ["number", "category"] as const) this.checkJoined(kind);
  }

  notes(): string[] {
    const about = ({ table, target }: OutcomeSource): string =>
      `target-data/${table.name}${target === undefined ? "" : ` (taken as ${quote(target)})`}`;
    const names = (versioned: boolean): string =>
      this.data.sources
        .filter((source) => this.used.has(source) && source.table.versioned === versioned)
        .map(about)
        .join(", ");
    return [
      names(true) &&
        `Outcomes in ${names(true)} have versions: each counts as it stood when a round could first use it.`,
      names(false) &&
        `Outcomes in ${names(false)} have no earlier versions, so past rounds learn from them as since revised.`,
      ...[...this.contradictory].map((source) => `Outcomes on which ${about(source)} contradicts itself are not used.`),
      [...this.targets.keys()].some((name) => name.startsWith(SHARES)) && this.used.size > 0
        ? "Shares are scored as probabilities, on one case drawn from those counted for each task."
        : "",
      ...[...this.targets].map(([name, target]) => this.gapIn(name, target)),
    ].filter(Boolean);
  }

  private gapIn(name: string, { series }: TargetRecord): string {
    const lacking = [...series].filter(([, { joined }]) => !joined);
    if (lacking.length === 0) return "";
    const some = ` in ${counted(lacking.length, "series", "series")} (${listed(lacking.map(([one]) => one).slice(0, 4))}${lacking.length > 4 ? ", ..." : ""})`;
    const misspelled = this.misspelledId(lacking.map(([, { ids }]) => ids));
    const hint = misspelled ? ` In ${misspelled.place}, ${misspelled.cause}: spell them alike.` : "";
    return `No outcome was found for ${name}${lacking.length < series.size ? some : ""}, so it gets the baseline.${hint}`;
  }

  /** Outcomes that all come before the forecasts are only history. Any others were meant to join forecasts of their kind. */
  private checkJoined(kind: OutcomeKind): void {
    const series = [...this.targets.values()]
      .filter((one) => one.kind === kind)
      .flatMap((one) => [...one.series.values()]);
    if (series.length === 0 || series.some(({ joined }) => joined)) return;
    const tasks = series.map(({ ids }) => ids);
    const sources = this.data.sources.filter(({ table }) => table.kinds.has(kind));
    const covering = sources.filter(({ table }) => tasks.some((ids) => table.covers(ids)));
    const problems =
      covering.length > 0
        ? covering.flatMap((source) => this.faultInDates(source) ?? [])
        : [
            ...sources.map(({ table }) => this.faultInIds(table, tasks)),
            ...(kind === "number" ? this.data.problems : []),
          ];
    if (problems.length > 0) throw unjoined(problems[0]);
  }

  private faultInIds(table: TargetTable, tasks: readonly TaskIds[]): Problem {
    const examples = [...table.ids()].map(([name, ids]) => `${name} ${quote(ids[0])}`).join(" and ");
    const unlike = {
      place: `target-data/${table.name}`,
      cause: `its ids, such as ${examples}, are not the forecasts'`,
    };
    return { ...(this.misspelledId(tasks) ?? unlike), remedies: [{ advice: "Spell them alike" }] };
  }

  private faultInDates(source: OutcomeSource): Problem | undefined {
    const { name, dates, columns } = source.table;
    const place = `target-data/${name}`;
    if (this.contradictory.has(source)) {
      const remedies = [{ advice: "If it has a column that is no task id, keep only the rows that were forecast" }];
      return { place, cause: "it has several outcomes for one task and date", remedies };
    }
    if ([...dates].every((date) => date < this.firstDate)) return undefined;
    return {
      place,
      column: columns.date,
      cause: `${quote(columns.date)} has none of the forecasts' dates, such as ${day(this.firstDate)}`,
      remedies: [
        { advice: "If another column has them", choose: { option: "time" } },
        { advice: "Otherwise date each outcome as the forecasts do" },
      ],
    };
  }

  /** An id that the target data has without its leading zeros, or in another case. */
  private misspelledId(tasks: readonly TaskIds[]): Problem | undefined {
    const bare = (id: string): string => id.replace(/^0+/, "").toLowerCase();
    for (const { table } of this.data.sources) {
      for (const [name, theirs] of table.ids()) {
        const [spelled, byBare] = [new Set(theirs), new Map(theirs.map((id) => [bare(id), id]))];
        const ours = tasks.map((ids) => ids.get(name) ?? "").find((id) => !spelled.has(id) && byBare.has(bare(id)));
        if (ours === undefined) continue;
        const cause = `${name} is ${quote(byBare.get(bare(ours)))} where the forecasts have ${quote(ours)}`;
        return { place: `target-data/${table.name}`, cause };
      }
    }
    return undefined;
  }
}

/** The refusal of a hub whose outcomes join none of its forecasts. */
export function unjoined(problem: Problem): SafehedgeError {
  return new SafehedgeError("input", { ...problem, cause: `${problem.cause}, so no outcome joins a forecast` });
}

function compareScale(
  { scales }: TargetRecord,
  { forecasts: { values } }: TimedTask,
  { source, actual }: Outcome,
): void {
  const scale = scales.get(source) ?? { compared: 0, far: 0 };
  scales.set(source, scale);
  if (values.every((value) => value <= 0)) return;
  scale.compared++;
  if (values.every((value) => value > OTHER_SCALE * actual) || values.every((value) => value * OTHER_SCALE < actual))
    scale.far++;
}

import type { Issued } from "../../engine/chunk.ts";
import type { ColumnType, OutputColumn } from "../../formats/table.ts";
import type { Rows } from "../dataset.ts";
import type { RoundFiles } from "./catalogue.ts";
import { allGroups, allowedIds, type Choices, type HubConfig, type OutputRules } from "./config.ts";
import { NA } from "./ids.ts";
import { idIn, type OutputLine, outputLines } from "./output-lines.ts";
import type { HubRows } from "./runs.ts";
import type { TaskIds } from "./tasks.ts";

const FORMATS = ["csv", "parquet", "arrow"] as const;

/** The types of columns, from R's names for them in `tasks.json` and from the kinds of its ids, the widest first. */
const TYPES: readonly { declared: string; kind?: Choices["kind"]; type: ColumnType }[] = [
  { declared: "character", kind: "text", type: "text" },
  { declared: "double", kind: "double", type: "double" },
  { declared: "integer", kind: "integer", type: "int32" },
  { declared: "logical", kind: "logical", type: "boolean" },
  { declared: "Date", type: "date" },
];

/** What was issued for the latest round, as a file that the hub accepts. */
export class Submission {
  readonly format: (typeof FORMATS)[number];
  /** Such as `2024-01-13-team-model.csv`. */
  readonly name: string;
  /** By task, so that a job which starts again replaces what it gave before. */
  private readonly issued = new Map<TaskIds, (OutputLine & { value: number })[]>();

  constructor(
    private readonly round: RoundFiles,
    modelId: string,
    private readonly taskIds: readonly string[],
    private readonly config: HubConfig,
    private readonly shareColumn: string | undefined,
  ) {
    const formats = round.rules?.formats ?? config.formats;
    this.format = FORMATS.find((format) => formats.includes(format)) ?? "csv";
    this.name = `${round.id}-${modelId}.${this.format}`;
  }

  /** Give it the hub's rows with what was issued for them. It keeps those of its round. */
  take(rows: Rows, issued: readonly (Issued | undefined)[]): void {
    const { round, part, tasks } = rows as HubRows;
    if (round !== this.round.id) return;
    const { combined } = issued[part] as Issued;
    for (const { ids } of tasks) this.issued.set(ids, []);
    for (const line of outputLines(rows as HubRows, this.shareColumn)) {
      const { ids, group, type } = line.task;
      this.issued.get(ids)?.push({ ...line, value: withinRules(combined[line.at], group?.outputs.get(type)) });
    }
    for (const { ids } of tasks) {
      // A method may have kept a little for shares that this round does not ask for.
      const shares = this.issued.get(ids)?.filter(({ share }) => share) ?? [];
      const total = shares.reduce((sum, { value }) => sum + value, 0);
      for (const line of shares) line.value /= total;
    }
  }

  /** Their types are those that hubData's `create_hub_schema` derives from all the rounds in `tasks.json`. */
  columns(): OutputColumn[] {
    const lines = [...this.issued.values()].flat();
    const groups = allGroups(this.config);
    const outputs = groups.flatMap(({ outputs }) => [...outputs.values()]);
    const taskColumn = (name: string): OutputColumn => {
      const ids = lines.map((line) => idIn(line, name));
      const allowed = groups.length > 0 ? allowedIds(groups, name) : ids.filter((id) => id !== NA);
      const areDates = allowed.length > 0 && allowed.every((id) => /^\d{4}-\d\d-\d\d$/.test(id));
      return this.column(
        name,
        ids,
        areDates ? "date" : widestType(groups.flatMap(({ taskIds }) => taskIds.get(name) ?? [])),
      );
    };
    const idType = TYPES.find(({ declared }) => declared === this.config.outputIdType)?.type;
    const integers = outputs.length > 0 && outputs.every(({ integer }) => integer);
    return [
      ...this.taskIds.map(taskColumn),
      { name: "output_type", values: lines.map(({ task }) => task.type) },
      this.column(
        "output_type_id",
        lines.map(({ outputId }) => outputId),
        idType ?? widestType(outputs.map(({ ids }) => ids)),
      ),
      { name: "value", values: lines.map(({ value }) => value), type: integers ? "int32" : "double" },
    ];
  }

  /** A CSV file spells its ids, and NA too. */
  private column(name: string, ids: readonly string[], type: ColumnType): OutputColumn {
    return this.format === "csv"
      ? { name, values: ids }
      : { name, values: ids.map((id) => (id === NA ? null : id)), type };
  }
}

function widestType(all: readonly Choices[]): ColumnType {
  return TYPES.find(({ kind }) => all.some((one) => one.kind === kind))?.type ?? "text";
}

/** Both steps keep the order of values, so quantiles still do not cross. */
function withinRules(value: number, rules: OutputRules | undefined): number {
  if (!rules) return value;
  const { integer, minimum, maximum } = rules;
  if (!integer) return Math.min(maximum, Math.max(minimum, value));
  return Math.min(Math.floor(maximum), Math.max(Math.ceil(minimum), Math.round(value)));
}

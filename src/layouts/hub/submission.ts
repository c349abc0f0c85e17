import type { Issued } from "../../engine/chunk.ts";
import { Day } from "../../formats/cells.ts";
import type { Cell, OutputColumn } from "../../formats/table.ts";
import type { Rows } from "../dataset.ts";
import type { RoundFiles } from "./catalogue.ts";
import type { Choices, HubConfig, OutputRules } from "./config.ts";
import { dateOf, NA } from "./ids.ts";
import type { HubRows, Label } from "./runs.ts";

interface Line {
  readonly label: Label;
  readonly outputId: string;
  readonly value: number;
}

/** What was issued for the latest round, as a file that the hub accepts. */
export class Submission {
  readonly format: "csv" | "parquet";
  /** Such as `2024-01-13-team-model.csv`. */
  readonly name: string;
  /** By entry, so that a job which starts again replaces what it gave before. */
  private readonly issued = new Map<Label["ids"], Line[]>();

  constructor(
    private readonly round: RoundFiles,
    modelId: string,
    private readonly taskIds: readonly string[],
    private readonly config: HubConfig,
  ) {
    const formats = round.rules?.formats ?? config.formats;
    this.format = formats.includes("parquet") && !formats.includes("csv") ? "parquet" : "csv";
    this.name = `${round.id}-${modelId}.${this.format}`;
  }

  /** Give it the hub's rows with what was issued for them. It keeps those of its round. */
  take(rows: Rows, issued: readonly (Issued | undefined)[]): void {
    const { round, part, labels } = rows as HubRows;
    if (round !== this.round.id) return;
    const { combined } = issued[part] as Issued;
    labels.forEach((label, row) => {
      const { outputIds, group, type, ids } = label;
      const valueAt = (k: number): number =>
        withinRules(combined[row * outputIds.length + k], group?.outputs.get(type));
      this.issued.set(
        ids,
        outputIds.map((outputId, k) => ({ label, outputId, value: valueAt(k) })),
      );
    });
  }

  columns(): OutputColumn[] {
    const lines = [...this.issued.values()].flat();
    const { groups = [] } = this.round.rules ?? {};
    const taskColumn = (name: string): OutputColumn => {
      const kind = commonKind(groups.flatMap(({ taskIds }) => taskIds.get(name) ?? []));
      return this.column(
        name,
        lines.map(({ label }) => label.ids.get(name) as string),
        kind,
      );
    };
    const outputs =
      this.config.rounds?.flatMap(({ groups }) => groups.flatMap(({ outputs }) => [...outputs.values()])) ?? [];
    const idKind = DECLARED_KINDS.get(this.config.outputIdType) ?? commonKind(outputs.map(({ ids }) => ids));
    const integers = this.format === "parquet" && outputs.length > 0 && outputs.every(({ integer }) => integer);
    return [
      ...this.taskIds.map(taskColumn),
      { name: "output_type", values: lines.map(({ label }) => label.type) },
      this.column(
        "output_type_id",
        lines.map(({ outputId }) => outputId),
        idKind,
        false,
      ),
      { name: "value", values: lines.map(({ value }) => (integers ? BigInt(value) : value)) },
    ];
  }

  /** A CSV file spells its ids; a Parquet file must give them the types that the configuration implies. */
  private column(name: string, ids: readonly string[], kind: Choices["kind"], mayBeDates = true): OutputColumn {
    if (this.format === "csv") return { name, values: ids };
    const dates = mayBeDates && ids.every((id) => id === NA || /^\d{4}-\d\d-\d\d$/.test(id));
    const typed = (id: string): Cell => {
      if (kind === "integer") return BigInt(id);
      return kind === "double" ? Number(id) : dates ? new Day(dateOf(id)) : id;
    };
    return { name, values: ids.map((id) => (id === NA ? null : typed(id))) };
  }
}

const DECLARED_KINDS = new Map<string | undefined, Choices["kind"]>([
  ["character", "text"],
  ["double", "double"],
]);

function commonKind(all: readonly Choices[]): Choices["kind"] {
  return (["text", "double", "integer"] as const).find((kind) => all.some((one) => one.kind === kind)) ?? "none";
}

/** Both steps keep the order of values, so quantiles still do not cross. */
function withinRules(value: number, rules: OutputRules | undefined): number {
  if (!rules) return value;
  const { integer, minimum, maximum } = rules;
  if (!integer) return Math.min(maximum, Math.max(minimum, value));
  return Math.min(Math.floor(maximum), Math.max(Math.ceil(minimum), Math.round(value)));
}

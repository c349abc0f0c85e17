import { quote, SafehedgeError } from "../../base/errors.ts";
import type { Batch, Table } from "../../formats/table.ts";
import { Numbering } from "../pivot/key-index.ts";
import type { RoundFiles } from "./catalogue.ts";
import { IdCodes, IdCombinations } from "./ids.ts";
import { isCombined, partNamed, SHARES } from "./parts.ts";
import { NO_SLOT, type RoundPivot } from "./round-pivot.ts";
import type { Shares } from "./shares.ts";
import { type NamingColumns, namingColumns } from "./task-columns.ts";
import { groupOf, keyWithout, type Task } from "./tasks.ts";

/** Whose file is read, and where its values go. */
export interface Submitter {
  readonly pivot: RoundPivot;
  readonly expert: number;
  /** The targets that it counts for, if not all. */
  readonly targets?: readonly string[];
}

/** By reason, how many lines of a file were left out, and the place of the first. */
export type Skipped = Map<string, { count: number; readonly place: string }>;

/** Where the lines with one output type and one combination of task ids go. */
interface Destination {
  readonly row: number;
  readonly target: string | undefined;
  /** For shares, the id that names the category. */
  readonly category: string | undefined;
}

/** Takes a line's value, with the code of its output type id. Returns why it cannot be used, if it cannot. */
type Take = (to: Destination, id: number, value: number) => string | undefined;

function notCombined(type: string): string {
  return `the output type ${quote(type)} is not combined`;
}

function skip(skipped: Skipped, reason: string, batch: Batch, line: number, count = 1): void {
  const known = skipped.get(reason);
  if (known) known.count += count;
  else skipped.set(reason, { count, place: batch.place(line) });
}

/** Takes a round's files as long rows: it finds the task of each line, and hands its value to a pivot. */
export class LineReader {
  /** By their rows in the pivots. */
  readonly tasks: Task[] = [];
  private readonly rows = new Numbering<string>();
  private readonly naming: NamingColumns;
  private readonly outputIds = new IdCodes();
  /** Of the output type and each task id. A string is the reason for leaving such lines out. */
  private readonly destinations: IdCombinations<Destination | string>;

  constructor(
    private readonly round: RoundFiles,
    private readonly names: readonly string[],
    private readonly shares: Shares | undefined,
  ) {
    this.naming = namingColumns(names, round.rules);
    this.destinations = new IdCombinations(names.length + 1, ([type, ...ids]) => this.destinationOf(type, ids));
  }

  async read(table: Table, submitter: Submitter): Promise<Skipped> {
    const { pivot, expert } = submitter;
    const shares = pivot.of(partNamed(SHARES));
    const before = shares.length;
    /** By a group's rules for an output type, the slot of each id. */
    const slots = new Map<object, number[]>();
    const skipped = await this.pass(table, submitter, isCombined, ({ row, category }, id, value) => {
      const task = this.tasks[row];
      const rules = task.group?.outputs.get(task.type) ?? task.part;
      const known = slots.get(rules) ?? (slots.set(rules, []).get(rules) as number[]);
      if (category === undefined) known[id] ??= pivot.slot(task, this.outputIds.items[id]);
      const slot = category === undefined ? known[id] : pivot.slot(task, category);
      if (slot === NO_SLOT) return `output_type_id is not one of the hub's ${task.type} ids`;
      pivot.of(task.part).add(row, expert, slot, value);
      return undefined;
    });
    if (this.shares?.column === undefined || shares.length > before || !skipped.delete(notCombined("sample")))
      return skipped;

    // A team may give its shares only as samples, whose mean is then its mean.
    const sums = new Map<Destination, { total: number; count: number }>();
    const isSample = (type: string): boolean => type === "sample";
    const skippedSamples = await this.pass(table, submitter, isSample, (to, _, value) => {
      const sum = sums.get(to) ?? { total: 0, count: 0 };
      if (sum.count++ === 0) sums.set(to, sum);
      sum.total += value;
      return undefined;
    });
    for (const [{ row, category }, { total, count }] of sums)
      shares.add(row, expert, shares.slot(category as string), total / count);
    for (const type of this.destinations.columns[0].items)
      if (!isSample(type)) skippedSamples.delete(notCombined(type));
    return new Map([...skipped, ...skippedSamples]);
  }

  /** One pass over the lines of the wanted output types. */
  private async pass(
    table: Table,
    { targets }: Submitter,
    wants: (type: string) => boolean,
    take: Take,
  ): Promise<Skipped> {
    const [idColumn, valueColumn, typeColumn, ...taskColumns] = [
      "output_type_id",
      "value",
      "output_type",
      ...this.names,
    ].map((name) => {
      if (table.header.includes(name)) return table.header.indexOf(name);
      throw new SafehedgeError("input", { place: table.name, cause: `it has no column ${quote(name)}` });
    });
    const [typeCodes, ...taskCodes] = this.destinations.columns;
    const skipped: Skipped = new Map();
    for await (const batch of table.batches({ numbers: [valueColumn], times: [] })) {
      const types = typeCodes.read(batch, typeColumn);
      const unwanted = typeCodes.items.map((type) => (wants(type) ? undefined : notCombined(type)));
      // Samples are most of a hub's lines, and their other columns need not be decoded.
      if (unwanted[types[0]] && types.every((type) => type === types[0])) {
        skip(skipped, unwanted[types[0]] as string, batch, 0, batch.length);
        continue;
      }
      const keys = [types, ...taskColumns.map((column, key) => taskCodes[key].read(batch, column))];
      const ids = this.outputIds.read(batch, idColumn);
      const values = new Float64Array(batch.length);
      batch.numbers(valueColumn, values, 0, 1);
      for (let line = 0; line < batch.length; line++) {
        const to = unwanted[types[line]] ?? this.destinations.at(keys, line);
        let reason: string | undefined;
        if (typeof to === "string") reason = to;
        else if (targets && to.target !== undefined && !targets.includes(to.target))
          reason = "the model is not designated for that target";
        else reason = Number.isNaN(values[line]) ? "it has no value" : take(to, ids[line], values[line]);
        if (reason) skip(skipped, reason, batch, line);
      }
    }
    return skipped;
  }

  private destinationOf(givenType: string, givenIds: readonly string[]): Destination | string {
    const { round, naming, shares } = this;
    const ids = new Map(this.names.map((name, column) => [name, givenIds[column]]));
    if (naming.round !== undefined && ids.get(naming.round) !== round.id)
      return `${naming.round} is not the round in the file's name`;
    const target = ids.get(naming.target ?? "");
    const type = givenType === "sample" ? "mean" : givenType;
    const column = type === "mean" && shares?.targets.has(target ?? "") ? shares.column : undefined;
    const category = ids.get(column ?? "");
    if (type !== givenType && category === undefined) return notCombined(givenType);
    const group = round.rules && groupOf(ids, type, round.rules);
    if (typeof group === "string") return group;
    const row = this.rows.of(`${type}\n${keyWithout(ids, column)}`);
    if (column !== undefined) ids.delete(column);
    this.tasks[row] ??= { ids, type, group, part: partNamed(category === undefined ? type : SHARES) };
    return { row, target, category };
  }
}

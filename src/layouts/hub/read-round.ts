import { quote, SafehedgeError } from "../../base/errors.ts";
import { openTable } from "../../formats/open-table.ts";
import type { Cell, FormatOptions, LeftOut, Source, Table, TableDescription } from "../../formats/table.ts";
import { reaching } from "../pivot/key-index.ts";
import type { RoundFiles } from "./catalogue.ts";
import type { HubConfig } from "./config.ts";
import { IdCodes } from "./ids.ts";
import { OUTPUT_TYPES } from "./output-types.ts";
import { OUTPUT_COLUMNS, type TaskColumns, type TaskIds, taskColumns } from "./task-columns.ts";

const HEADERS_COMPARED = 5;

/** One model's rows for one task and output type. */
export interface Offer {
  readonly model: string;
  /** Its first row, for messages. */
  readonly place: string;
  rows: number;
  /** Its latest row in the round's `Values`, or -1 for a type that is not combined. */
  last: number;
}

/** The rows of a round in flat arrays, since small arrays for each offer would keep the garbage collector busy. */
export class Values {
  readonly outputIds = new IdCodes();
  /** By row: its output type id as a code, its value, and the row before it in its offer, or -1. */
  codes = new Int32Array(0);
  values = new Float64Array(0);
  previous = new Int32Array(0);
  private length = 0;

  add(offer: Offer, outputId: Cell, value: number): void {
    const row = this.length++;
    if (row === this.codes.length) {
      this.codes = reaching(this.codes, row);
      this.values = reaching(this.values, row);
      this.previous = reaching(this.previous, row);
    }
    this.codes[row] = this.outputIds.codeOf(outputId);
    this.values[row] = value;
    this.previous[row] = offer.last;
    offer.last = row;
  }
}

export interface Task {
  readonly ids: TaskIds;
  readonly type: string;
  readonly combinable: boolean;
  readonly offers: Offer[];
}

/** A round's files, gathered task by task. */
export interface GatheredRound {
  readonly columns: TaskColumns;
  readonly tasks: readonly Task[];
  readonly values: Values;
  readonly files: readonly TableDescription[];
  readonly leftOut: readonly LeftOut[];
}

/** Tasks are found by the codes of their ids, one level for each column, which spares building a key for each row. */
interface Branch {
  readonly branches: Branch[];
  task: Task | undefined;
}

class TaskGatherer {
  readonly tasks: Task[] = [];
  readonly values = new Values();
  private readonly root: Branch = { branches: [], task: undefined };
  /** For the output type, then for each task id. */
  private readonly dictionaries: IdCodes[];

  constructor(private readonly names: readonly string[]) {
    this.dictionaries = ["output_type", ...names].map(() => new IdCodes());
  }

  async read(model: string, table: Table): Promise<void> {
    const [idColumn, valueColumn, ...keyColumns] = ["output_type_id", "value", "output_type", ...this.names].map(
      (name) => {
        if (table.header.includes(name)) return table.header.indexOf(name);
        throw new SafehedgeError("input", `${table.name}: it has no column ${quote(name)}`);
      },
    );
    for await (const batch of table.batches({ numbers: [valueColumn], times: [] })) {
      const keys = keyColumns.map((column, key) => this.dictionaries[key].codesOf(batch.cells(column)));
      const ids = batch.cells(idColumn);
      const values = new Float64Array(batch.length);
      batch.numbers(valueColumn, values, 0, 1);
      for (let row = 0; row < batch.length; row++) {
        const { offers, combinable } = this.taskAt(keys, row);
        if (offers.length === 0 || offers[offers.length - 1].model !== model) {
          offers.push({ model, place: batch.place(row), rows: 0, last: -1 });
        }
        const offer = offers[offers.length - 1];
        offer.rows++;
        if (combinable) this.values.add(offer, ids[row], values[row]);
      }
    }
  }

  /** Takes back what was read from the latest model's file. */
  forget(model: string): void {
    for (const { offers } of this.tasks) if (offers.at(-1)?.model === model) offers.pop();
  }

  private taskAt(keys: readonly Int32Array[], row: number): Task {
    let branch = this.root;
    for (let key = 0; key < keys.length; key++) {
      const { branches } = branch;
      branches[keys[key][row]] ??= { branches: [], task: undefined };
      branch = branches[keys[key][row]];
    }
    branch.task ??= this.open(keys.map((codes, key) => this.dictionaries[key].ids[codes[row]]));
    return branch.task;
  }

  private open([type, ...ids]: readonly string[]): Task {
    const named = new Map(this.names.map((name, column) => [name, ids[column]]));
    const task = { ids: named, type, combinable: OUTPUT_TYPES.has(type), offers: [] };
    this.tasks.push(task);
    return task;
  }
}

function isTaskId(name: string): boolean {
  return name !== "" && !OUTPUT_COLUMNS.includes(name);
}

/** Without a configuration, the task ids are the columns that at least half of a round's first files have. */
async function usualColumns(sources: readonly Source[], options: FormatOptions): Promise<string[]> {
  const headers: (readonly string[])[] = [];
  for (const source of sources) {
    // A file that cannot be opened is reported when its turn comes.
    const table = await openTable(source, options).catch(() => undefined);
    if (table && headers.push(table.header) === HEADERS_COMPARED) break;
  }
  const names = new Set(headers.flat().filter(isTaskId));
  return [...names].filter((name) => 2 * headers.filter((header) => header.includes(name)).length >= headers.length);
}

/** Why a file cannot be read, without the remedy, which is for the team that owns it. Other errors are thrown on. */
function causeOf(error: unknown, { name }: Source): string {
  if (!(error instanceof SafehedgeError && error.code === "input")) throw error;
  return error.message
    .replace(name, "")
    .replace(/^[:,] /, "")
    .split(/\.(?: |$)/)[0];
}

/** Reads every model's file for a round. One team's broken file is left out and listed, and stops nobody else. */
export async function readRound(round: RoundFiles, config: HubConfig, options: FormatOptions): Promise<GatheredRound> {
  const leftOut: LeftOut[] = [];
  const names = round.rules?.columns ?? (await usualColumns([...round.files.values()], options));
  const gatherer = new TaskGatherer(names);
  const files: TableDescription[] = [];
  for (const [model, source] of round.files) {
    let table: Table;
    try {
      table = await openTable(source, options);
      await gatherer.read(model, table);
    } catch (error) {
      leftOut.push({ what: `file ${source.name}`, reason: causeOf(error, source) });
      gatherer.forget(model);
      continue;
    }
    files.push(table.describe());
    for (const name of table.header.filter((name) => isTaskId(name) && !names.includes(name))) {
      leftOut.push({ what: `column ${quote(name)} of ${model}`, reason: "not a task id" });
    }
  }
  const tasks = gatherer.tasks.filter(({ offers }) => offers.length > 0);
  return {
    columns: taskColumns(names, round.rules, config.dateColumn),
    tasks,
    values: gatherer.values,
    files,
    leftOut,
  };
}

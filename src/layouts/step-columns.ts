import { quote, SafehedgeError } from "../base/errors.ts";
import { columnsSource } from "../formats/memory.ts";
import { openTable } from "../formats/open-table.ts";
import type { Cell, Table } from "../formats/table.ts";
import type { LayoutOptions } from "./dataset.ts";
import { assignRoles, type Roles } from "./detect/roles.ts";
import { listed } from "./header.ts";
import { namesOutcomes, plainName, stemOf } from "./names.ts";

// The M4 and M5 competitions give each model a file with a row for each series and a column for each step ahead:
// `id,F1,F2,...`. The outcomes have the same shape, as `V1,V2,...` or `id,d_1914,d_1915,...`.

const STEP_NAME = /^(?:f|h|step|horizon|lead|t)$/;
const STEP = "step";

/** What the names of a table's steps start with, if it has an id and then nothing but numbered columns. */
function stepPrefix({ header, kinds, sample }: Table): string | undefined {
  const names = header.slice(1).map((name) => /^(.*?)_?(\d+)$/.exec(plainName(name)));
  const [, prefix, first] = names[0] ?? [];
  const counts =
    names.length > 1 && names.every((name, i) => name !== null && name[1] === prefix && +name[2] === +first + i);
  const hasIds = kinds[0] !== "date" && new Set(sample[0]).size === sample[0].length;
  return counts && hasIds && (kinds[0] === "text" || plainName(header[0]).endsWith("id")) ? prefix : undefined;
}

/** The same table with a row for each series and step. */
async function melted(table: Table, idName: string, valueName: string): Promise<Table> {
  const steps = [...table.header.keys()].slice(1);
  const [ids, aheads, values]: [Cell[], number[], number[]] = [[], [], []];
  for await (const batch of table.batches({ numbers: steps, times: [] })) {
    const cells = new Float64Array(batch.length * steps.length);
    for (const column of steps) batch.numbers(column, cells, column - 1, steps.length);
    const { codes, cells: names } = batch.coded(0);
    cells.forEach((value, at) => {
      // Series with fewer steps end in empty cells.
      if (Number.isNaN(value)) return;
      ids.push(names[codes[Math.floor(at / steps.length)]]);
      aheads.push(1 + (at % steps.length));
      values.push(value);
    });
  }
  const long = await openTable(columnsSource({ [idName]: ids, [STEP]: aheads, [valueName]: values }, table.name));
  return Object.assign(long, { describe: () => table.describe() });
}

function outcomesAmong(tables: readonly Table[], prefixes: readonly string[], { actual }: LayoutOptions): Table[] {
  const stems = tables.map(({ name }) => stemOf(name));
  const tests = [
    (i: number) => stems[i] === actual,
    (i: number) => namesOutcomes(tables[i].name),
    (i: number) => !STEP_NAME.test(prefixes[i]),
  ];
  const found = tests
    .map((test) => tables.filter((_, i) => test(i)))
    .find(({ length }) => length > 0 && length < tables.length);
  if (found) return found;
  throw new SafehedgeError("input", {
    cause: `Each of ${listed(stems)} has a column for each step ahead, and it is not clear which holds the outcomes`,
    remedies: [{ advice: "Name that file", choose: { option: "actual", among: stems } }],
  });
}

/** The roles in tables that have a column for each step ahead, or undefined if these are no such tables. */
export async function stepTables(tables: readonly Table[], options: LayoutOptions): Promise<Roles[] | undefined> {
  const prefixes = tables.map(stepPrefix).filter((prefix) => prefix !== undefined);
  if (prefixes.length < tables.length || !prefixes.some((prefix) => STEP_NAME.test(prefix))) return undefined;
  // By itself in a daily job, such a table is today's forecasts by experts with numbered names.
  if (options.partial || options.time !== undefined) return undefined;
  if (tables.length === 1) {
    const [{ name, header }] = tables;
    throw new SafehedgeError("input", {
      place: name,
      cause: `${quote(header[1])} to ${quote(header.at(-1))} look like one model's steps ahead, and there are no outcomes`,
      remedies: [{ advice: "Give one such file for each model, and the outcomes in the same shape" }],
    });
  }
  const outcomes = outcomesAmong(tables, prefixes, options);
  const models = tables.filter((table) => !outcomes.includes(table));
  const history = outcomes.find((table) => models.every(({ header }) => 2 * header.length < table.header.length));
  if (history) {
    throw new SafehedgeError("input", {
      place: history.name,
      cause: "it has many more steps than were forecast, so it seems to be the history",
      remedies: [{ advice: "Give only the outcomes of the steps that were forecast" }],
    });
  }
  const idName = models[0].header[0] || "id";
  const roles: Roles[] = [];
  for (const table of tables) {
    const long = await melted(table, idName, outcomes.includes(table) ? "actual" : "forecast");
    const found = assignRoles(long, { series: [idName], time: STEP });
    // A series' steps are also its times, so they are one round.
    const forecasts = found.forecasts.map((one) => ({ ...one, expert: stemOf(table.name) }));
    roles.push(
      outcomes.includes(table)
        ? found
        : { ...found, forecasts, timing: { by: "horizon", column: found.time as number } },
    );
  }
  return roles;
}

import { type Problem, quote } from "../../base/errors.ts";
import { DAY } from "../../formats/cells.ts";
import type { Table } from "../../formats/table.ts";
import { listed } from "../header.ts";
import { nameTest } from "../named-columns.ts";
import { dateOf, idOf, NA } from "./ids.ts";
import { VERSION } from "./target-files.ts";
import type { TaskColumns } from "./task-columns.ts";

/** The hubverse's names for a value. */
const VALUE_COLUMNS = ["observation", "oracle_value", "value"];

/** What the forecasts are about, which target data must match. */
export interface Subject {
  readonly columns: TaskColumns;
  /** By task id, the ids in use. */
  readonly ids: ReadonlyMap<string, ReadonlySet<string>>;
  /** Some of the dates that are forecast. */
  readonly dates: readonly number[];
  /** The column of dates, where `target-data.json` names it. */
  readonly dateColumn: string | undefined;
  /** The task id that names shares. */
  readonly shareColumn: string | undefined;
  /** The user's names for the columns of the date and the outcome. */
  readonly time?: string;
  readonly actual?: string;
}

/** The columns that a table of target data has in each role. */
export interface TargetColumns {
  readonly value: string;
  /** Left out where a task id that follows from the date stands for it among the keys. */
  readonly date: string | undefined;
  readonly version: string | undefined;
  /** By task id, the column that holds it. */
  readonly keys: ReadonlyMap<string, string>;
  /** Whether the user named any of them. */
  readonly chosen: boolean;
}

/** The first cells of each column, or the one id of a partition. */
type Sample = ReadonlyMap<string, readonly string[]>;

function present(sample: Sample, column: string): string[] {
  return (sample.get(column) ?? []).map(idOf).filter((id) => id !== NA);
}

/** A task id's column has its name, or else holds mostly its ids. Small numbers prove nothing. */
function keyColumn(sample: Sample, name: string, { ids, columns }: Subject): string | undefined {
  if (sample.has(name)) return name;
  return [...sample.keys()].find((column) => {
    const distinct = [...new Set(present(sample, column))];
    const known = distinct.filter((id) => ids.get(name)?.has(id));
    const isTelling = known.some((id) => !/^(?:0|[1-9]\d*)$/.test(id));
    return !columns.names.includes(column) && isTelling && 2 * known.length > distinct.length;
  });
}

/** Whether one column's dates could be those on which another's were reported: never earlier, and not at a fixed distance. */
function isVersionOf(sample: Sample, later: string, earlier: string): boolean {
  const [reported, observed] = [later, earlier].map((name) =>
    (sample.get(name) ?? []).map((text) => dateOf(idOf(text))),
  );
  const lags = observed.map((date, row) => (reported[row] ?? reported[0]) - date).filter((lag) => !Number.isNaN(lag));
  return lags.every((lag) => lag >= 0) && new Set(lags).size > 1;
}

/** The columns that may hold the date of an observation. Of several, those that fall on the forecasts' weekdays. */
function likelyDates(sample: Sample, dated: readonly string[], { dates }: Subject): readonly string[] {
  const observed = dated.filter((name) => !dated.some((other) => isVersionOf(sample, name, other)));
  const weekdays = new Set(dates.map((date) => date % (7 * DAY)));
  const fitting = observed.filter((name) => present(sample, name).every((id) => weekdays.has(dateOf(id) % (7 * DAY))));
  return fitting.length > 0 ? fitting : observed;
}

function whichColumn(
  option: "time" | "actual",
  role: string,
  likely: readonly string[],
  all: readonly string[],
): Problem {
  if (likely.length === 0)
    return { cause: `no column holds ${role}`, remedies: [{ advice: "If one does", choose: { option, among: all } }] };
  return {
    cause: `any of the columns ${listed(likely)} may hold ${role}`,
    remedies: likely.map((name) => ({ advice: `If ${quote(name)} does`, set: { [option]: name } })),
  };
}

/** The roles of a table's columns: as the user names them, as the hub's configuration does, or else by what they hold. */
export function targetColumns(
  table: Table,
  partitions: ReadonlyMap<string, string>,
  subject: Subject,
): TargetColumns | Problem {
  const { columns, ids } = subject;
  const sample: Sample = new Map([
    ...[...partitions].map(([name, id]): [string, string[]] => [name, [id]]),
    ...table.header.map((name, column): [string, readonly string[]] => [name, table.sample[column]]),
  ]);
  const names = [...sample.keys()];
  const [time, actual] = [subject.time, subject.actual].map((name) =>
    names.find(nameTest(name === undefined ? [] : [name])),
  );
  const keys = new Map<string, string>();
  for (const name of columns.series) {
    const column = keyColumn(sample, name, subject);
    if (column !== undefined) keys.set(name, column);
    // Outcomes need no scenario, since only one came about.
    else if (name !== columns.target && !name.startsWith("scenario") && (ids.get(name)?.size ?? 0) > 1)
      return { cause: `it has no column ${quote(name)}`, remedies: [{ advice: "Add one" }] };
  }
  const reserved = [...keys.values(), ...columns.names, VERSION, "output_type", "output_type_id", ""];
  const holding = (...kinds: string[]): string[] =>
    table.header.filter((name, column) => kinds.includes(table.kinds[column]) && !reserved.includes(name));

  const dated = [
    ...holding("date"),
    ...[...partitions].filter(([name, id]) => !reserved.includes(name) && /^\d{4}-/.test(id)).map(([name]) => name),
  ];
  const named = [time, subject.dateColumn, columns.date, "target_end_date", "target_date"].find((name) =>
    sample.has(name ?? "\n"),
  );
  const dates = named === undefined ? likelyDates(sample, [...new Set(dated)], subject) : [named];
  const standIn = columns.derived.find(
    (name) => name !== columns.date && (dates.length === 0 ? sample.has(name) : name === time),
  );
  if (standIn !== undefined) keys.set(standIn, standIn);
  else if (dates.length !== 1) return whichColumn("time", "the dates", dates, names);
  const date = standIn === undefined ? dates[0] : undefined;
  if (columns.round !== undefined && columns.round !== date && sample.has(columns.round))
    keys.set(columns.round, columns.round);

  const called = actual ?? VALUE_COLUMNS.find((name) => table.header.includes(name));
  const values = called === undefined ? holding("number", "mixed").filter((name) => name !== date) : [called];
  if (values.length !== 1) return whichColumn("actual", "the outcomes", values, names);
  const version = sample.has(VERSION)
    ? VERSION
    : dated.find((name) => date !== undefined && isVersionOf(sample, name, date));
  return { value: values[0], date, version, keys, chosen: (time ?? actual) !== undefined };
}

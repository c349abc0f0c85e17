import { quote, SafehedgeError } from "../../base/errors.ts";
import type { Batch, Table } from "../../formats/table.ts";
import { dateOf, IdCodes, idOf, NA } from "./ids.ts";
import type { TaskIds } from "./task-columns.ts";

/** A file of target data. Folders such as `as_of=2025-01-11` on its path hold further columns. */
export interface TargetFile {
  readonly table: Table;
  readonly partitions: ReadonlyMap<string, string>;
}

/** The columns that a set of such files has in each role. */
export interface TargetColumns {
  readonly value: string;
  readonly date: string;
  /** The task ids that it shares with the forecasts, apart from those about time. */
  readonly keys: readonly string[];
}

interface Observation {
  /** The date of its version, or -Infinity. */
  readonly version: number;
  readonly horizon: string;
  /** A number, or the name of a category. */
  readonly value: number | string;
}

export interface Outcome {
  readonly value: number | string;
  /** The first cutoff that may use it. */
  readonly known: number;
}

/** What `find` returns where rows disagree, as when the table has a column that the forecasts lack. */
export const AMBIGUOUS = "ambiguous";

/** The outcomes in one set of target data, in all their versions. */
export class TargetTable {
  /** Whether the versions are ignored. */
  unversioned = false;
  private readonly observations = new Map<string, Observation[]>();
  /** By version, the latest date that it has an outcome for. */
  private readonly reach = new Map<number, number>();
  private readonly dictionaries = new Map<string, IdCodes>();

  constructor(
    readonly name: string,
    readonly columns: TargetColumns,
  ) {}

  get versions(): number {
    return this.reach.has(-Infinity) ? 0 : this.reach.size;
  }

  async read(file: TargetFile): Promise<void> {
    const { columns } = this;
    const valueColumn = file.table.header.indexOf(columns.value);
    if (valueColumn < 0)
      throw new SafehedgeError(
        "input",
        `${file.table.name}: it has no column ${columns.value}, as the files beside it do. Add it.`,
      );
    for await (const batch of file.table.batches({ numbers: [valueColumn], times: [] })) {
      const idsOf = (name: string): string[] => this.idsOf(file, batch, name);
      const [types, categories, horizons, ...keys] = ["output_type", "output_type_id", "horizon", ...columns.keys].map(
        idsOf,
      );
      const [dates, versions] = [columns.date, "as_of"].map((name) => datesOf(idsOf(name), batch, name));
      const values = new Float64Array(batch.length);
      batch.numbers(valueColumn, values, 0, 1);
      for (let row = 0; row < batch.length; row++) {
        const isCategory = types[row] === "pmf" || (types[row] === NA && categories[row] !== NA);
        if (Number.isNaN(values[row] + dates[row]) || types[row] === "cdf" || (isCategory && values[row] !== 1))
          continue;
        const version = Number.isNaN(versions[row]) ? -Infinity : versions[row];
        const value = isCategory ? categories[row] : values[row];
        this.keep(
          keyOf(
            isCategory,
            dates[row],
            keys.map((ids) => ids[row]),
          ),
          { version, horizon: horizons[row], value },
        );
        this.reach.set(version, Math.max(dates[row], this.reach.get(version) ?? -Infinity));
      }
    }
  }

  /**
   * A task's outcome in the version that stood at the first of the cutoffs that could use it, or at `from` if none could.
   * It is scored once, then, so later revisions change nothing.
   */
  find(
    ids: TaskIds,
    isCategory: boolean,
    date: number,
    from: number,
    cutoffs: readonly number[],
  ): Outcome | typeof AMBIGUOUS | undefined {
    const all =
      this.observations.get(
        keyOf(
          isCategory,
          date,
          this.columns.keys.map((name) => ids.get(name) ?? NA),
        ),
      ) ?? [];
    const own = all.filter(({ horizon }) => horizon === NA || horizon === ids.get("horizon"));
    // A number is repeated for each horizon, but a category such as "increase" depends on it.
    const found = own.length > 0 || isCategory ? own : all;
    if (found.length === 0) return undefined;
    const known = Math.max(
      from,
      found.reduce((first, { version }) => Math.min(first, this.releaseOf(version)), Infinity),
    );
    const cutoff = cutoffs.find((one) => one >= known) ?? known;
    const released = found.filter(({ version }) => this.releaseOf(version) <= cutoff);
    const newest = released.reduce((last, { version }) => Math.max(last, version), -Infinity);
    const values = new Set(released.filter(({ version }) => version === newest).map(({ value }) => value));
    return values.size > 1 ? AMBIGUOUS : { value: [...values][0], known };
  }

  /** The ids that it has in a key column. */
  idsIn(name: string): readonly string[] {
    return this.dictionaries.get(name)?.ids ?? [];
  }

  /** A version that holds the outcome of its own date is named after its data, and came out only after that day. */
  private releaseOf(version: number): number {
    if (this.unversioned) return -Infinity;
    return (this.reach.get(version) as number) >= version ? version + 1 : version;
  }

  private keep(key: string, observation: Observation): void {
    const earlier = this.observations.get(key);
    if (earlier) earlier.push(observation);
    else this.observations.set(key, [observation]);
  }

  private idsOf({ table, partitions }: TargetFile, batch: Batch, name: string): string[] {
    const column = table.header.indexOf(name);
    if (column < 0) return new Array(batch.length).fill(idOf(partitions.get(name) ?? NA));
    const dictionary = this.dictionaries.get(name) ?? new IdCodes();
    this.dictionaries.set(name, dictionary);
    return Array.from(dictionary.codesOf(batch.cells(column)), (code) => dictionary.ids[code]);
  }
}

function keyOf(isCategory: boolean, date: number, ids: readonly string[]): string {
  return `${Number(isCategory)}\n${date}\n${ids.join("\n")}`;
}

function datesOf(ids: readonly string[], batch: Batch, column: string): number[] {
  return ids.map((id, row) => {
    const date = id === NA ? Number.NaN : dateOf(id);
    if (id === NA || !Number.isNaN(date)) return date;
    throw new SafehedgeError(
      "input",
      `${batch.place(row)}: ${column} ${quote(id)} is not a date. Write it as 2024-01-31.`,
    );
  });
}

import { quote, SafehedgeError } from "../../base/errors.ts";
import { DAY } from "../../formats/cells.ts";
import type { Batch, Table } from "../../formats/table.ts";
import { Numbering } from "../pivot/key-index.ts";
import { OutcomeJoin, UNVERSIONED } from "../pivot/outcome-join.ts";
import { dateOf, IdCodes, IdCombinations, NA } from "./ids.ts";
import type { TargetColumns } from "./target-columns.ts";
import type { TaskIds } from "./tasks.ts";

const WEEK = 7 * DAY;
/** A time this close to 1970 was a plain number, such as a spreadsheet's count of days. */
const PLAIN_NUMBER = 1e10;
/** The code of no horizon and of no category. */
const NONE = 0;
/** Stands for the horizon where a number serves any, as it does if all of its rows agree. */
const ANY_HORIZON = -1;

/** The category of a pmf, or a number, which may be a count behind a share. */
export type OutcomeKind = "category" | "number";

type Partitions = ReadonlyMap<string, string>;

/** What a table holds for one task, in all its versions. */
export interface Observations {
  /** When the first version came out. */
  readonly released: number;
  /** The values by category, or under NA for a number, as they stood at a cutoff. NaN where rows disagree. */
  at(cutoff: number): Map<string, number>;
}

const neither = (): number => Number.NaN;

function datesIn(batch: Batch, column: number, name: string): Float64Array {
  const dates = batch.times(column);
  const line = dates.findIndex((date) => Math.abs(date) < PLAIN_NUMBER);
  if (line < 0) return dates;
  throw new SafehedgeError("input", {
    place: batch.place(line),
    column: name,
    cause: `${quote(name)} is ${dates[line]}, which is no date`,
    remedies: [{ advice: "Write dates as 2024-01-31" }],
  });
}

/** One table of target data, read into an outcome join. Its entries are keyed by series, horizon, date and category. */
export class TargetTable {
  private readonly join = new OutcomeJoin();
  private readonly series = new Map<string, number>();
  /** The task ids that name a series here, and then the columns that hold them. */
  private readonly keys: readonly (readonly [string, string])[];
  private readonly combinations: IdCombinations<number>;
  private readonly types = new IdCodes();
  private readonly horizons = new IdCodes();
  private readonly outputIds = new IdCodes();
  private readonly shares = new IdCodes();
  private readonly categories = new Numbering<string>();
  /** By series, the codes of its categories. */
  private readonly categoriesOf: Set<number>[] = [];
  /** By version, the latest date that it has an outcome for. */
  private readonly reach = new Map<number, number>();
  readonly dates = new Set<number>();
  readonly kinds = new Set<OutcomeKind>();

  constructor(
    readonly name: string,
    readonly columns: TargetColumns,
    /** How many versions it must have for their dates to count. */
    private readonly fewestVersions: number,
    private readonly shareColumn: string | undefined,
  ) {
    this.keys = [...columns.keys].filter(([name]) => name !== shareColumn);
    this.combinations = new IdCombinations(this.keys.length, (ids) => {
      this.series.set(ids.join("\n"), this.series.size);
      return this.categoriesOf.push(new Set()) - 1;
    });
    for (const codes of [this.horizons, this.categories]) codes.of(NA);
  }

  get versioned(): boolean {
    return this.reach.size - Number(this.reach.has(UNVERSIONED)) >= this.fewestVersions;
  }

  /** When its newest version came out. */
  get lastRelease(): number {
    return this.releaseOf(Math.max(...this.reach.keys()));
  }

  async read(table: Table, partitions: Partitions): Promise<void> {
    const { columns } = this;
    const version = this.fewestVersions === Infinity ? undefined : columns.version;
    for (const name of [columns.value, columns.date, ...columns.keys.values()]) {
      if (name === undefined || table.header.includes(name) || partitions.has(name)) continue;
      const cause = `it has no column ${quote(name)}, as the files beside it do`;
      throw new SafehedgeError("input", { place: table.name, cause, remedies: [{ advice: "Add it" }] });
    }
    const placeOf = (name: string | undefined): number => (name === undefined ? -1 : table.header.indexOf(name));
    const times = [columns.date, version].map(placeOf).filter((column) => column >= 0);
    for await (const batch of table.batches({ numbers: [placeOf(columns.value)], times })) {
      const idsOf = (codes: IdCodes, name: string | undefined): Int32Array =>
        placeOf(name) < 0
          ? new Int32Array(batch.length).fill(codes.of(partitions.get(name ?? "") ?? NA))
          : codes.read(batch, placeOf(name));
      const datesOf = (name: string | undefined, otherwise: number): Float64Array =>
        placeOf(name) < 0
          ? new Float64Array(batch.length).fill(dateOf(partitions.get(name ?? "")) || otherwise)
          : datesIn(batch, placeOf(name), name as string);
      this.addLines(batch, placeOf(columns.value), idsOf, datesOf(columns.date, 0), datesOf(version, UNVERSIONED));
    }
  }

  /** Whether it has any outcome of a task's series. */
  covers(ids: TaskIds): boolean {
    return this.seriesOf(ids) !== undefined;
  }

  /** The date of its observations in the week or month of a date, where it has one such date for each. */
  dateNear(date: number, timeUnit: string | undefined): number {
    if (this.dates.has(date) || timeUnit === "day") return date;
    const month = (one: number): number => 12 * new Date(one).getUTCFullYear() + new Date(one).getUTCMonth();
    const dates = [...this.dates];
    if (timeUnit !== "month" && dates.some((one) => (one - dates[0]) % WEEK !== 0)) return date;
    const near = dates.filter((one) =>
      timeUnit === "month" ? month(one) === month(date) : Math.abs(one - date) < WEEK / 2,
    );
    return near.length === 1 ? near[0] : date;
  }

  /** A task's observations: of each category, or else of its number. */
  find(ids: TaskIds, date: number, byCategory: boolean): Observations | undefined {
    const { join } = this;
    const series = this.seriesOf(ids);
    if (series === undefined) return undefined;
    const time = this.columns.date === undefined ? 0 : date;
    const categories = byCategory ? [...this.categoriesOf[series]] : [NONE];
    // A number is repeated for each horizon, but a category such as "increase" depends on it.
    for (const horizon of new Set([this.horizons.of(ids.get("horizon") ?? NA), NONE, ANY_HORIZON])) {
      const found = categories
        .map((category) => ({ category, entry: join.index.find(series, horizon, time, category) }))
        .filter(({ entry }) => entry >= 0);
      if (found.length === 0) continue;
      const stood = (cutoff: number) => (version: number) => this.releaseOf(version) <= cutoff;
      return {
        released: Math.min(...found.map(({ entry }) => this.releaseOf(join.firstVersion(entry)))),
        at: (cutoff) =>
          new Map(
            found
              .filter(({ entry }) => stood(cutoff)(join.firstVersion(entry)))
              .map(({ category, entry }) => [this.categories.items[category], join.outcome(entry, stood(cutoff))]),
          ),
      };
    }
    return undefined;
  }

  /** By task id, the ids that it has. */
  ids(): Map<string, readonly string[]> {
    return new Map(this.keys.map(([name], key) => [name, this.combinations.columns[key].items]));
  }

  private seriesOf(ids: TaskIds): number | undefined {
    return this.series.get(this.keys.map(([name]) => ids.get(name) ?? NA).join("\n"));
  }

  /** A version that holds the outcome of its own date is named after its data, and came out only after that day. */
  private releaseOf(version: number): number {
    if (!this.versioned) return UNVERSIONED;
    return (this.reach.get(version) as number) >= version ? version + 1 : version;
  }

  private addLines(
    batch: Batch,
    valueColumn: number,
    idsOf: (codes: IdCodes, name: string | undefined) => Int32Array,
    dates: Float64Array,
    versions: Float64Array,
  ): void {
    const { join } = this;
    const keys = this.keys.map(([, column], key) => idsOf(this.combinations.columns[key], column));
    const types = idsOf(this.types, "output_type");
    const horizons = idsOf(this.horizons, "horizon");
    const outputIds = idsOf(this.outputIds, "output_type_id");
    const shares = idsOf(this.shares, this.columns.keys.get(this.shareColumn ?? ""));
    const values = new Float64Array(batch.length);
    batch.numbers(valueColumn, values, 0, 1);
    for (let line = 0; line < batch.length; line++) {
      const [type, date, value] = [this.types.items[types[line]], dates[line], values[line]];
      if (Number.isNaN(value + date) || type === "cdf") continue;
      const outputId = type === "pmf" || type === NA ? this.outputIds.items[outputIds[line]] : NA;
      const category = this.categories.of(outputId === NA ? this.shares.items[shares[line]] : outputId);
      const series = this.combinations.at(keys, line);
      const version = Number.isNaN(versions[line]) ? UNVERSIONED : versions[line];
      this.dates.add(date);
      this.kinds.add(outputId === NA ? "number" : "category");
      if (!(date <= (this.reach.get(version) as number))) this.reach.set(version, date);
      // Most categories did not happen. That takes no room, unless it revises a count.
      if (category !== NONE && value === 0 && join.index.find(series, horizons[line], date, category) < 0) continue;
      join.add(join.index.add(series, horizons[line], date, category), value, version, neither);
      if (category !== NONE) this.categoriesOf[series].add(category);
      else if (horizons[line] !== NONE) join.add(join.index.add(series, ANY_HORIZON, date), value, version, neither);
    }
  }
}

import { quote } from "../../base/errors.ts";
import type { Batch } from "../../formats/table.ts";
import type { LayoutOptions } from "../dataset.ts";
import { wholeNumbersOf } from "../detect/patterns.ts";
import { type Roles, rowIsRound } from "../detect/roles.ts";
import { Numbering } from "../pivot/key-index.ts";
import { ClockChange } from "./clock-change.ts";
import { Decoder, lookalikes } from "./decoder.ts";
import { JointKey } from "./joint-key.ts";
import { LabelCheck } from "./label-check.ts";
import { startOf } from "./periods.ts";

/** For a forecast that does not say when it was made, beside others that do. */
export const UNSTATED = Infinity;

export interface Keys {
  /** Each row's series by its number in `KeyReader.series`. Without a column of series, all are 0. */
  readonly series: Int32Array;
  readonly time?: Float64Array;
  readonly zoneOffset?: Float64Array;
  /** What the column of timing says: a cutoff, a window's number or steps ahead; or `UNSTATED`. */
  readonly made?: Float64Array;
}

const CLOCK_NOTE = "An hour repeats where the clocks went back. Its two passes are taken in turn.";

export function timeColumns({ timing, time }: Roles): number[] {
  return [timing?.by === "cutoff" ? timing.column : undefined, time].filter((column) => column !== undefined);
}

/** Whether the keys that stand for a long table's time are a year and its parts, which also give the order. */
export function keysAreDate({ header, rowKeys = [] }: Roles): boolean {
  const isPart = (column: number): boolean => wholeNumbersOf(header, column)?.every((part) => part < 100) === true;
  return header.plain[rowKeys[0]] === "year" && rowKeys.slice(1).every(isPart);
}

/** Reads the keys of one pass over a table, and refuses rows that cannot be told apart. */
export class KeyReader {
  /** Each series' pool, by its number. */
  readonly groups: string[] = [];
  private readonly seriesKey: JointKey;
  private readonly rowKey: JointKey;
  private readonly clock = new ClockChange();
  private readonly labels: LabelCheck | undefined;
  private readonly groupNames = new Decoder((name) => name);
  private readonly windows: Decoder<number>;
  private readonly isDate: boolean;

  /** Tables that are read together share `windows`. */
  constructor(
    private readonly roles: Roles,
    private readonly options: Pick<LayoutOptions, "align"> = {},
    windows = new Numbering<string>(),
  ) {
    this.seriesKey = new JointKey(roles.series, (batch, row, column) =>
      this.refuse(batch, row, column, "the series is missing", "Fill it in on every row"),
    );
    this.rowKey = new JointKey(roles.rowKeys ?? []);
    this.isDate = keysAreDate(roles);
    this.labels = roles.labels.length > 0 && rowIsRound(roles) ? new LabelCheck(roles) : undefined;
    this.windows = new Decoder((name) =>
      roles.header.table.isMissing(name) ? UNSTATED : windows.of(name.replace(/^0+(?=\d)|\.0+$/g, "")),
    );
  }

  /** The names of the series so far, by number. */
  get series(): readonly string[] {
    return this.seriesKey.names;
  }

  read(batch: Batch): Keys {
    const series = this.seriesKey.read(batch);
    const made = this.timingOf(batch);
    const { time, zoneOffset } = this.timesOf(batch);
    const { time: column, model, quantile, category, header } = this.roles;
    // A time with a zone means one moment, however often it comes.
    if (time && column !== undefined && !zoneOffset && header.table.describe().dated) {
      let inner: Int32Array[] | undefined;
      this.clock.untangle(time, (row) => {
        inner ??= [model, quantile, category].flatMap((key) => (key === undefined ? [] : [batch.coded(key).codes]));
        return [series[row], made?.[row], ...inner.map((codes) => codes[row])].join();
      });
    }
    this.labels?.check(batch, series, time, made);
    this.readGroups(batch, series);
    return { series, time, zoneOffset, made };
  }

  /** What the summary should say about the keys read so far. */
  notes(): string[] {
    return [...(this.clock.found ? [CLOCK_NOTE] : []), ...lookalikes(this.series, "series")];
  }

  private timesOf(batch: Batch): Pick<Keys, "time" | "zoneOffset"> {
    const { time: column, rowKeys } = this.roles;
    if (column === undefined) return { time: rowKeys && this.standInTimes(batch, rowKeys) };
    const time = this.moments(batch, column);
    for (let row = 0; row < time.length; row++) {
      if (Number.isNaN(time[row]))
        this.refuse(batch, row, column, "the time is missing", "Fill it in, or delete the row");
    }
    return { time, zoneOffset: this.period() ? undefined : batch.zoneOffsets(column) };
  }

  private standInTimes(batch: Batch, rowKeys: readonly number[]): Float64Array {
    if (!this.isDate) return Float64Array.from(this.rowKey.read(batch));
    const [time, part] = [new Float64Array(batch.length), new Float64Array(batch.length)];
    for (const column of rowKeys) {
      batch.numbers(column, part, 0, 1);
      for (let row = 0; row < batch.length; row++) {
        if (Number.isNaN(part[row])) this.refuse(batch, row, column, "the time is missing", "Fill it in");
        time[row] = 100 * time[row] + part[row];
      }
    }
    return time;
  }

  private period(): Exclude<LayoutOptions["align"], "none"> {
    const { align } = this.options;
    return align && align !== "none" && this.roles.header.table.describe().dated ? align : undefined;
  }

  private moments(batch: Batch, column: number): Float64Array {
    const times = batch.times(column);
    const period = this.period();
    if (!period) return times;
    const offsets = batch.zoneOffsets(column);
    return times.map((time, row) => startOf(period, time + (offsets?.[row] ?? 0)));
  }

  private timingOf(batch: Batch): Float64Array | undefined {
    const { timing } = this.roles;
    if (!timing) return undefined;
    const { by, column } = timing;
    if (by === "window") return Float64Array.from(this.windows.of(batch.coded(column)));
    const made = by === "cutoff" ? this.moments(batch, column) : new Float64Array(batch.length);
    if (by === "horizon") batch.numbers(column, made, 0, 1);
    for (let row = 0; row < made.length; row++) {
      if (Number.isNaN(made[row])) made[row] = UNSTATED;
      else if (by === "horizon" && !Number.isInteger(made[row]))
        this.refuse(batch, row, column, `${made[row]} is no number of steps`, "Write a whole number");
    }
    return made;
  }

  private readGroups(batch: Batch, series: Int32Array): void {
    const { group, header } = this.roles;
    if (group === undefined) return;
    this.groupNames.of(batch.coded(group)).forEach((name, row) => {
      if (name === "") this.refuse(batch, row, group, "the pool is missing", "Fill it in on every row");
      const before = this.groups[series[row]] ?? name;
      this.groups[series[row]] = name;
      if (before === name) return;
      header.refuse(
        `column ${header.show(group)} changes from ${quote(before)} to ${quote(name)} within a series, which can learn in only one pool`,
        [
          { advice: "If it also tells series apart", set: { series: header.namesOf([group, ...this.roles.series]) } },
          { advice: "To pool all series", unset: ["poolBy"], set: { exclude: [header.names[group]] } },
        ],
        group,
        batch.place(row),
      );
    });
  }

  private refuse(batch: Batch, row: number, column: number, cause: string, advice: string): never {
    const { header } = this.roles;
    return header.refuse(cause, [{ advice }], column, `${batch.place(row)}, column ${header.show(column)}`);
  }
}

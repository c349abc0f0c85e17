import { quote, type Remedy, SafehedgeError } from "../../base/errors.ts";
import { textOf } from "../../formats/cells.ts";
import type { Batch, Cell, OutputColumn } from "../../formats/table.ts";
import type { Rows } from "../dataset.ts";
import { keyRemedies } from "../detect/key-remedies.ts";
import { separates } from "../detect/labels.ts";
import { isConstant, recurs, wholeNumbersOf } from "../detect/patterns.ts";
import type { Roles } from "../detect/roles.ts";
import { type Keys, keysAreDate } from "../keys/key-reader.ts";
import { writtenColumns } from "../keys/written-keys.ts";
import { KeyIndex, type Numbering, reaching } from "../pivot/key-index.ts";

/** Finds each line's entry in an index, for one table. */
export class KeyLookup {
  /** Per entry, how many lines of this table have had its keys. */
  private visits = new Int32Array(0);

  constructor(
    private readonly index: KeyIndex,
    /** Each line is a row of its own, so that one which repeats the keys is a further row at that time. */
    private readonly lineIsRow: boolean,
  ) {}

  find(series: number, made: number, time: number): number {
    const first = this.index.add(series, made, time);
    if (!this.lineIsRow) return first;
    this.visits = reaching(this.visits, first);
    const nth = this.visits[first]++;
    return nth === 0 ? first : this.index.add(series, made, time, nth);
  }
}

/** The rows from `from` on first came in this file. */
interface FileRows {
  readonly roles: Roles;
  /** Such as `sales.csv, row `. */
  readonly place: string;
  readonly from: number;
  /** For each written column, its cells by code, if the file has that column. */
  readonly cells: readonly (readonly Cell[] | undefined)[];
}

/** The rows of forecasts of all tables in order of first appearance, with their keys as they were first spelled. */
export class RowKeys {
  readonly index = new KeyIndex();
  /** Each series' pool, by its number. */
  readonly groups: string[] = [];
  private readonly written: readonly (Omit<OutputColumn, "values"> & { role: string })[];
  private readonly files: FileRows[] = [];
  private readonly codes: Int32Array[];
  private lines = new Int32Array(0);
  private zoneOffsets: Int32Array | undefined;
  private noted = 0;
  private readonly has: Record<"series" | "time" | "timing" | "group", boolean>;

  /** The first of the tables that has a key column names it in the output. */
  constructor(
    tables: readonly Roles[],
    readonly series: Numbering<string>,
  ) {
    const [main] = tables;
    const timed = tables.find(({ timing }) => timing) ?? main;
    const named = ({ header }: Roles, { column, role }: { column: number; role: string }) => ({
      name: header.names[column],
      type: header.table.types[column],
      role,
    });
    const own = writtenColumns(main);
    const borrowed = writtenColumns(timed).filter(({ role }) => role === timed.timing?.by && !main.timing);
    this.written = [...own.map((key) => named(main, key)), ...borrowed.map((key) => named(timed, key))];
    this.codes = this.written.map(() => new Int32Array(0));
    this.has = {
      series: main.series.length > 0,
      time: main.time !== undefined || keysAreDate(main),
      timing: timed.timing !== undefined,
      group: tables.some(({ group }) => group !== undefined),
    };
  }

  get length(): number {
    return this.index.length;
  }

  /** Keeps the place and spelling of the rows that are new in a batch. `rows` has -1 for a line that belongs to none. */
  note(roles: Roles, batch: Batch, { zoneOffset }: Keys, rows: Int32Array): void {
    const { length } = this;
    if (this.noted === length) return;
    const own = writtenColumns(roles);
    const coded = this.written.map(({ role }) => {
      const column = own.find((key) => key.role === role)?.column;
      return column === undefined ? undefined : batch.coded(column);
    });
    const place = batch.place(0).replace(/\d+$/, "");
    const last = this.files.at(-1);
    if (last?.roles !== roles || last.place !== place)
      this.files.push({ roles, place, from: this.noted, cells: coded.map((column) => column?.cells) });
    this.lines = reaching(this.lines, length);
    for (const [key, codes] of this.codes.entries()) this.codes[key] = reaching(codes, length);
    if (zoneOffset || this.zoneOffsets) this.zoneOffsets = reaching(this.zoneOffsets ?? new Int32Array(0), length);
    for (let line = 0; line < batch.length; line++) {
      const row = rows[line];
      if (row !== this.noted) continue;
      this.noted++;
      this.lines[row] = batch.line(line);
      for (let key = 0; key < coded.length; key++) this.codes[key][row] = coded[key]?.codes[line] ?? 0;
      if (zoneOffset && this.zoneOffsets) this.zoneOffsets[row] = zoneOffset[line];
    }
  }

  /** Such as `sales.csv, row 12 (series "a", time "2024-01-31")`: the row's first line, and its keys. */
  place(row: number): string {
    const keys = this.keysOf(row, row + 1)
      .filter(({ values }) => values[0] !== null)
      .map(({ name, values }) => `${name || "time"} ${quote(textOf(values[0]))}`);
    return `${this.fileOf(row).place}${this.lines[row]}${keys.length > 0 ? ` (${keys.join(", ")})` : ""}`;
  }

  /** The refusal of two values for one place. */
  conflict(row: number, what: string, values: readonly unknown[]): SafehedgeError {
    const { roles } = this.fileOf(row);
    const { header, labels, timeParts = [], series } = roles;
    const isName = (one: number): boolean =>
      !header.is(one, "number") || (recurs(header, one) && !!wholeNumbersOf(header, one));
    // A label that never changes in the first rows may do so further down.
    const column =
      header.unused.find((one) => separates(roles, one) > 0 && !timeParts.includes(one) && isName(one)) ??
      labels.find((label) => isConstant(header, label.column))?.column;
    const hour = timeParts.at(-1);
    const remedies: Remedy[] =
      column !== undefined
        ? keyRemedies(roles, column, false)
        : [
            {
              advice: "If they belong to different series",
              choose: { option: "series", among: header.namesOf(header.unused) },
            },
            { advice: "If they were forecast at different moments", choose: { option: "cutoff" } },
          ];
    if (column === undefined && hour !== undefined && roles.time !== undefined && !series.includes(hour))
      remedies.push({ advice: `Or join ${header.show(roles.time)} and ${header.show(hour)} into one time` });
    return new SafehedgeError("input", {
      place: this.place(row),
      column: header.names[column ?? -1],
      cause: `there are two ${what}, ${values.join(" and ")}${column === undefined ? "" : `, which ${header.show(column)} may tell apart`}`,
      remedies: [...remedies, { advice: "Otherwise delete one" }],
    });
  }

  slice(from: number, to: number): Omit<Rows, "parts"> {
    const { index, has } = this;
    const length = to - from;
    const [time, made, series] = [new Float64Array(length), new Float64Array(length), new Array<number>(length)];
    for (let row = 0; row < length; row++) {
      time[row] = index.time(from + row);
      made[row] = index.cutoff(from + row);
      series[row] = index.series(from + row);
    }
    return {
      length,
      series: has.series ? series.map((number) => this.series.items[number]) : undefined,
      group: has.group ? series.map((number) => this.groups[number] ?? "") : undefined,
      time: has.time ? time : undefined,
      cutoff: has.timing ? made : undefined,
      zoneOffset: this.zoneOffsets && Float64Array.from(this.zoneOffsets.subarray(from, to)),
      keys: this.keysOf(from, to),
      place: (row) => this.place(from + row),
    };
  }

  private fileOf(row: number): FileRows {
    return this.files.findLast(({ from }) => from <= row) as FileRows;
  }

  private keysOf(from: number, to: number): OutputColumn[] {
    const { files } = this;
    const first = files.indexOf(this.fileOf(from));
    return this.written.map(({ name, type }, key) => {
      const values = new Array<Cell>(to - from);
      for (let row = from, file = first; row < to; row++) {
        if (row === files[file + 1]?.from) file++;
        values[row - from] = files[file].cells[key]?.[this.codes[key][row]] ?? null;
      }
      return { name, type, values };
    });
  }
}

import { quote, SafehedgeError } from "../../base/errors.ts";
import { detached } from "../../base/text.ts";
import { textOf } from "../../formats/cells.ts";
import type { Batch, Cell } from "../../formats/table.ts";
import type { Rows } from "../dataset.ts";
import { type Keys, keyColumns } from "../key-reader.ts";
import { KeyIndex, type Numbering, reaching } from "../pivot/key-index.ts";
import type { Roles } from "../roles.ts";

/** Finds each line's entry in an index, for one table. */
export class KeyLookup {
  /** Per entry, how many lines of this table have had its keys. */
  private visits = new Int32Array(0);

  constructor(
    private readonly index: KeyIndex,
    /** Each line is a row of its own, so that one which repeats the keys is a further row at that time. */
    private readonly lineIsRow: boolean,
  ) {}

  find(series: number, cutoff: number, time: number): number {
    const first = this.index.add(series, cutoff, time);
    if (!this.lineIsRow) return first;
    this.visits = reaching(this.visits, first);
    const nth = this.visits[first]++;
    return nth === 0 ? first : this.index.add(series, cutoff, time, nth);
  }
}

function kept(cell: Cell): Cell {
  return typeof cell === "string" ? detached(cell) : cell;
}

/** The rows of forecasts of all tables in order of first appearance, with their keys as they were first spelled. */
export class RowKeys {
  readonly index = new KeyIndex();
  private readonly seriesCells: Cell[][] = [];
  private readonly timeCells = new Map<number, Cell>();
  private readonly cutoffCells = new Map<number, Cell>();
  private readonly files: { name: string; from: number }[] = [];
  private lines = new Int32Array(0);
  private noted = 0;

  constructor(
    /** The table whose key columns name those of the output. */
    private readonly main: Roles,
    readonly series: Numbering<string>,
  ) {}

  get length(): number {
    return this.index.length;
  }

  /** Keeps the place and spelling of the rows that are new in a batch. `rows` has -1 for a line that belongs to none. */
  note(roles: Roles, batch: Batch, keys: Keys, rows: Int32Array): void {
    if (this.noted === this.length) return;
    const { name } = roles.header.table;
    if (this.files.at(-1)?.name !== name) this.files.push({ name, from: this.noted });
    this.lines = reaching(this.lines, this.length);
    const seriesCells = roles.series.map(batch.cells);
    const moments = [
      { values: keys.time, cells: roles.time === undefined ? [] : batch.cells(roles.time), spellings: this.timeCells },
      {
        values: keys.cutoff,
        cells: roles.cutoff === undefined ? [] : batch.cells(roles.cutoff),
        spellings: this.cutoffCells,
      },
    ];
    for (let line = 0; line < batch.length; line++) {
      if (rows[line] !== this.noted) continue;
      this.lines[this.noted] = batch.line(line);
      this.seriesCells[this.index.series(this.noted++)] ??= seriesCells.map((cells) => kept(cells[line]));
      for (const { values, cells, spellings } of moments) {
        if (values && !spellings.has(values[line])) spellings.set(values[line], kept(cells[line]));
      }
    }
  }

  /** Such as `sales.csv, row 12 (series "a", time "2024-01-31")`: the row's first line, and its keys. */
  place(row: number): string {
    const { name } = this.files.findLast(({ from }) => from <= row) as { name: string };
    const keys = this.slice(row, row + 1).keys.map((key) => `${key.name || "time"} ${quote(textOf(key.values[0]))}`);
    return `${name}, row ${this.lines[row]}${keys.length > 0 ? ` (${keys.join(", ")})` : ""}`;
  }

  /** The refusal of two values for one place. */
  conflict(row: number, what: string, values: readonly unknown[]): SafehedgeError {
    const { header, series, labels } = this.main;
    const likely = [...series, ...labels.slice(0, 1).map(({ column }) => column)].map((column) => header.names[column]);
    const bySeries = labels.length > 0 ? { set: { series: likely } } : { choose: { option: "series" } };
    return new SafehedgeError("input", {
      place: this.place(row),
      cause: `there are two ${what}, ${values.join(" and ")}`,
      remedies: [
        { advice: "If they belong to different series", ...bySeries },
        { advice: "If they were forecast at different moments", choose: { option: "cutoff" } },
        { advice: "Otherwise delete one" },
      ],
    });
  }

  slice(from: number, to: number): Omit<Rows, "parts"> {
    const { index, main } = this;
    const rows = Array.from({ length: to - from }, (_, row) => from + row);
    const cellOf = (column: number, row: number): Cell => {
      if (column === main.time) return this.timeCells.get(index.time(row)) as Cell;
      if (column === main.cutoff) return this.cutoffCells.get(index.cutoff(row)) as Cell;
      return this.seriesCells[index.series(row)][main.series.indexOf(column)];
    };
    return {
      length: rows.length,
      series: main.series.length > 0 ? rows.map((row) => this.series.items[index.series(row)]) : undefined,
      time: main.time === undefined ? undefined : new Float64Array(rows.map((row) => index.time(row))),
      cutoff: main.cutoff === undefined ? undefined : new Float64Array(rows.map((row) => index.cutoff(row))),
      keys: keyColumns(main).map((column) => ({
        name: main.header.names[column],
        values: rows.map((row) => cellOf(column, row)),
      })),
      place: (row) => this.place(from + row),
    };
  }
}

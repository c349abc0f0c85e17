import { quote, SafehedgeError } from "../../base/errors.ts";
import { detached } from "../../base/text.ts";
import { textOf } from "../../formats/cells.ts";
import type { Batch, Cell } from "../../formats/table.ts";
import type { Rows } from "../dataset.ts";
import { type Keys, keyColumns } from "../key-reader.ts";
import type { Roles } from "../roles.ts";
import { KeyIndex, type Numbering, reaching } from "./key-index.ts";

/** Finds each row's entry in an index, for one table. */
export class Finder {
  /** Per entry, how many rows of this table have had its keys. */
  private visits = new Int32Array(0);

  constructor(
    private readonly index: KeyIndex,
    /** Each row is a round of its own, so that one which repeats the keys is a further round at that time. */
    private readonly rowIsRound: boolean,
  ) {}

  find(series: number, cutoff: number, time: number): number {
    const first = this.index.add(series, cutoff, time);
    if (!this.rowIsRound) return first;
    this.visits = reaching(this.visits, first);
    const nth = this.visits[first]++;
    return nth === 0 ? first : this.index.add(series, cutoff, time, nth);
  }
}

function kept(cell: Cell): Cell {
  return typeof cell === "string" ? detached(cell) : cell;
}

/** The rounds of all tables in order of first appearance, with their keys as they were first spelled. */
export class Rounds {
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

  /** Keeps the place and spelling of the rounds that are new in a batch. `rounds` has -1 for a row that is none. */
  note(roles: Roles, batch: Batch, keys: Keys, rounds: Int32Array): void {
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
    for (let row = 0; row < batch.length; row++) {
      if (rounds[row] !== this.noted) continue;
      this.lines[this.noted] = batch.line(row);
      this.seriesCells[this.index.series(this.noted++)] ??= seriesCells.map((cells) => kept(cells[row]));
      for (const { values, cells, spellings } of moments) {
        if (values && !spellings.has(values[row])) spellings.set(values[row], kept(cells[row]));
      }
    }
  }

  /** Such as `sales.csv, row 12 (series "a", time "2024-01-31")`: the round's first row, and its keys. */
  place(round: number): string {
    const { name } = this.files.findLast(({ from }) => from <= round) as { name: string };
    const keys = this.slice(round, round + 1).keys.map(
      (key) => `${key.name || "time"} ${quote(textOf(key.values[0]))}`,
    );
    return `${name}, row ${this.lines[round]}${keys.length > 0 ? ` (${keys.join(", ")})` : ""}`;
  }

  /** The refusal of two values for one place. */
  conflict(round: number, what: string, values: readonly unknown[]): SafehedgeError {
    const { header, series, labels } = this.main;
    const likely = [...series, ...labels.slice(0, 1).map(({ column }) => column)].map((column) => header.names[column]);
    const flag = labels.length > 0 ? `--series ${quote(likely.join())}` : "--series";
    const remedy = `If they belong to different series, give ${flag}; if to different moments of forecasting, --cutoff. Otherwise delete one`;
    return new SafehedgeError(
      "input",
      `${this.place(round)}: there are two ${what}, ${values.join(" and ")}. ${remedy}.`,
    );
  }

  slice(from: number, to: number): Omit<Rows, "parts"> {
    const { index, main } = this;
    const rounds = Array.from({ length: to - from }, (_, row) => from + row);
    const cellOf = (column: number, round: number): Cell => {
      if (column === main.time) return this.timeCells.get(index.time(round)) as Cell;
      if (column === main.cutoff) return this.cutoffCells.get(index.cutoff(round)) as Cell;
      return this.seriesCells[index.series(round)][main.series.indexOf(column)];
    };
    return {
      length: rounds.length,
      series: main.series.length > 0 ? rounds.map((round) => this.series.items[index.series(round)]) : undefined,
      time: main.time === undefined ? undefined : new Float64Array(rounds.map((round) => index.time(round))),
      cutoff: main.cutoff === undefined ? undefined : new Float64Array(rounds.map((round) => index.cutoff(round))),
      keys: keyColumns(main).map((column) => ({
        name: main.header.names[column],
        values: rounds.map((round) => cellOf(column, round)),
      })),
      place: (row) => this.place(from + row),
    };
  }
}

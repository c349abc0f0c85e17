import type { Batch, Cell, OutputColumn } from "../../formats/table.ts";
import { type Roles, rowIsRound } from "../detect/roles.ts";

/** Past this many distinct times, a dictionary would grow with the file. */
const MOST_CODED_TIMES = 20_000;

/** The columns that the output repeats so that it can be joined back, in the input's order, each with its role. */
export function writtenColumns(roles: Roles): { column: number; role: string }[] {
  const { header, series, time, timing, window, group, timeParts = [], rowKeys = [] } = roles;
  const byRole: [number | undefined, string][] = [
    [group, "group"],
    [window, "window"],
    [timing?.column, timing?.by ?? ""],
    [time, "time"],
    ...series.map((column, i): [number, string] => [column, `series ${i}`]),
    ...(rowIsRound(roles) ? timeParts : rowKeys).map((column): [number, string] => [
      column,
      `part ${header.plain[column]}`,
    ]),
  ];
  return [...new Map(byRole)]
    .flatMap(([column, role]) => (column === undefined ? [] : [{ column, role }]))
    .sort((a, b) => a.column - b.column);
}

/** Gives a table's keys as they were spelled, without keeping the text of its file alive. */
export class WrittenKeys {
  private readonly columns: readonly number[];
  private codedTimes = 0;

  constructor(private readonly roles: Roles) {
    this.columns = writtenColumns(roles).map(({ column }) => column);
  }

  read(batch: Batch): OutputColumn[] {
    const { names, table } = this.roles.header;
    return this.columns.map((column) => ({
      name: names[column],
      type: table.types[column],
      values: this.cellsOf(batch, column),
    }));
  }

  private cellsOf(batch: Batch, column: number): readonly Cell[] {
    const isTime = column === this.roles.time || column === this.roles.timing?.column;
    if (isTime && this.codedTimes > MOST_CODED_TIMES) {
      const cells = batch.cells(column);
      // One copy of them all is much quicker than a copy of each.
      return cells.every((cell) => typeof cell === "string")
        ? `${cells.join("\0")}\0`.split("\0", cells.length)
        : cells;
    }
    const { codes, cells } = batch.coded(column);
    if (isTime) this.codedTimes = Math.max(this.codedTimes, cells.length);
    const values = new Array<Cell>(codes.length);
    for (let row = 0; row < codes.length; row++) values[row] = cells[codes[row]];
    return values;
  }
}

/** Names the rows of a batch, and holds none of its cells. */
export function placesOf(batch: Batch): (row: number) => string {
  const lines = new Int32Array(batch.length);
  for (let row = 0; row < lines.length; row++) lines[row] = batch.line(row);
  return placer(batch.place(0).replace(/\d+$/, ""), lines);
}

function placer(start: string, lines: Int32Array): (row: number) => string {
  return (row) => start + lines[row];
}

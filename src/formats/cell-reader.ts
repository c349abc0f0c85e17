import { textOf, UNCALCULATED } from "./cells.ts";
import { Dictionary } from "./dictionary.ts";
import { type Block, type Grid, placeOfCell, placeOfRow, uncalculated } from "./grid.ts";
import { LIMITS, pastLimit } from "./limits.ts";
import { NumberReader } from "./number-reader.ts";
import type { Batch, Cell, Coded, FormatOptions } from "./table.ts";
import { TimeReader, type Times } from "./time-reader.ts";

/** Reads a grid's cells as text, keys, numbers and times, and refuses those that are not what they should be. */
export class CellReader {
  readonly numbers: NumberReader;
  readonly times: TimeReader;
  private readonly dictionaries: Dictionary[] = [];

  constructor(
    private readonly name: string,
    private readonly grid: Grid,
    options: FormatOptions,
    firstCells: (column: number) => readonly Cell[],
  ) {
    this.numbers = new NumberReader(name, grid, options, firstCells);
    this.times = new TimeReader(name, grid, options, () => this.numbers.decimals.common ?? ".");
  }

  batch(block: Block): Batch {
    const read: Times[] = [];
    const timesOf = (column: number): Times => {
      read[column] = this.times.read(block, column);
      return read[column];
    };
    return {
      length: block.length,
      line: block.line,
      place: (row) => placeOfRow(this.name, block, row),
      cells(column) {
        const cells = block.column(column);
        return Array.isArray(cells) ? cells : Array.from(cells);
      },
      text: (column) => this.text(block, column),
      coded: (column) => this.coded(block, column),
      numbers: (column, into, offset, stride) => this.numbers.read(block, column, into, offset, stride),
      times: (column) => timesOf(column).times,
      zoneOffsets: (column) => (read[column] ?? timesOf(column)).offsets,
    };
  }

  private text(block: Block, column: number): string[] {
    const cells = block.column(column);
    const texts = new Array<string>(cells.length);
    for (let row = 0; row < cells.length; row++) {
      texts[row] = row > 0 && cells[row] === cells[row - 1] ? texts[row - 1] : textOf(cells[row]);
      this.checkText(texts[row], block, row, column);
    }
    return texts;
  }

  private coded(block: Block, column: number): Coded {
    this.dictionaries[column] ??= new Dictionary();
    return this.dictionaries[column].code(block.column(column), (text, row) =>
      this.checkText(text, block, row, column),
    );
  }

  private checkText(text: string, block: Block, row: number, column: number): void {
    if (text.length <= LIMITS.cellCharacters && text !== UNCALCULATED) return;
    const place = placeOfCell(this.name, block, row, this.grid.header[column]);
    if (text === UNCALCULATED) throw uncalculated(place);
    throw pastLimit(place.place, "the cell", LIMITS.cellCharacters, "characters", "Shorten it");
  }
}

import { detached } from "../base/text.ts";
import { Timestamp, textOf } from "./cells.ts";
import type { Cell, Coded } from "./table.ts";

/** The distinct keys of one column, each held once and free of the text that it was cut from. */
export class Dictionary {
  private readonly texts: string[] = [];
  private readonly cells: Cell[] = [];
  /** Codes by text, and by every cell other than a date that has that text. */
  private readonly known = new Map<Cell, number>();
  private readonly knownDates = new Map<number, number>();
  /** By code, the code that last followed it. Keys come in runs and cycles, and comparing is quicker than hashing. */
  private readonly successors: number[] = [];

  /** `check` may refuse a new key. */
  code(cells: ArrayLike<Cell>, check: (text: string, row: number) => void): Coded {
    const { successors, cells: stored } = this;
    const codes = new Int32Array(cells.length);
    let code = this.find(cells[0]) ?? this.add(cells[0], 0, check);
    codes[0] = code;
    for (let row = 1; row < cells.length; row++) {
      const cell = cells[row];
      if (cell !== stored[successors[code]]) successors[code] = this.find(cell) ?? this.add(cell, row, check);
      code = successors[code];
      codes[row] = code;
    }
    return { codes, texts: this.texts, cells: stored };
  }

  private find(cell: Cell): number | undefined {
    if (!(cell instanceof Date)) return this.known.get(cell);
    return isWhole(cell) ? this.knownDates.get(cell.getTime()) : undefined;
  }

  private add(given: Cell, row: number, check: (text: string, row: number) => void): number {
    const cell = typeof given === "string" ? detached(given) : given;
    const text = textOf(cell);
    check(text, row);
    const code = this.known.get(text) ?? this.texts.length;
    if (code === this.texts.length) {
      this.known.set(text, code);
      this.texts.push(text);
      this.cells.push(cell);
      this.successors.push(code);
    }
    if (!(cell instanceof Date)) this.known.set(cell, code);
    else if (isWhole(cell)) this.knownDates.set(cell.getTime(), code);
    return code;
  }
}

function isWhole(date: Date): boolean {
  return !(date instanceof Timestamp) || date.nanoseconds === 0;
}

import { detached } from "../../base/text.ts";
import { textOf } from "../../formats/cells.ts";
import { readDate } from "../../formats/dates.ts";
import type { Cell } from "../../formats/table.ts";
import { Numbering } from "../pivot/key-index.ts";

/** How a hub spells an id that does not apply, such as the horizon of a season's peak. */
export const NA = "NA";

/** An id in the one spelling that CSV, Parquet and JSON share. It stays text: location `01` is not `1`. */
export function idOf(cell: Cell): string {
  const text = textOf(cell);
  if (text === "" || text === "<NA>" || text === "NaN") return NA;
  return text.replace(/(?<=^-?\d+)\.0+$|(?<=^\d{4}-\d\d-\d\d)[T ]00:00:00Z?$/, "");
}

/** An id as milliseconds since 1970, or NaN if it is no date. */
export function dateOf(id: string | undefined): number {
  const date = id === undefined ? Number.NaN : readDate(id, "ymd");
  return Number.isFinite(date) ? date : Number.NaN;
}

/** Numbers the ids of one column. Millions of cells hold a few dozen ids, so each spelling is read only once. */
export class IdCodes {
  private readonly numbering = new Numbering<string>();
  private readonly spellings = new Map<Cell, number>();
  private readonly dates = new Map<number, number>();

  /** By code. */
  get ids(): readonly string[] {
    return this.numbering.items;
  }

  codesOf(cells: readonly Cell[]): Int32Array {
    const codes = new Int32Array(cells.length);
    for (let row = 0; row < cells.length; row++) {
      codes[row] = row > 0 && cells[row] === cells[row - 1] ? codes[row - 1] : this.codeOf(cells[row]);
    }
    return codes;
  }

  codeOf(cell: Cell): number {
    const known = cell instanceof Date ? this.dates.get(cell.getTime()) : this.spellings.get(cell);
    if (known !== undefined) return known;
    const code = this.numbering.of(detached(idOf(cell)));
    if (cell instanceof Date) this.dates.set(cell.getTime(), code);
    else this.spellings.set(typeof cell === "string" ? detached(cell) : cell, code);
    return code;
  }
}

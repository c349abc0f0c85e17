import { tidyName } from "../../formats/cells.ts";
import { readDate } from "../../formats/dates.ts";
import type { Batch } from "../../formats/table.ts";
import { Numbering } from "../pivot/key-index.ts";

/** How a hub spells an id that does not apply, such as the horizon of a season's peak. */
export const NA = "NA";

/** An id in the one spelling that CSV, Parquet and JSON share. It stays text: location `01` is not `1`. */
export function idOf(text: string): string {
  if (text === "" || text === "<NA>" || text === "NaN") return NA;
  return tidyName(text).replace(/(?<=^-?\d+)\.0+$|(?<=^\d{4}-\d\d-\d\d)[T ]00:00:00Z?$/, "");
}

/** An id as milliseconds since 1970, or NaN if it is no date. */
export function dateOf(id: string | undefined): number {
  const date = id === undefined ? Number.NaN : readDate(id, "ymd");
  return Number.isFinite(date) ? date : Number.NaN;
}

/** Numbers the ids of one column, alike in every file. */
export class IdCodes extends Numbering<string> {
  /** The latest file's spellings, and the number of each. */
  private spellings: readonly string[] = [];
  private numbered: number[] = [];

  read(batch: Batch, column: number): Int32Array {
    const { codes, texts } = batch.coded(column);
    if (texts !== this.spellings) [this.spellings, this.numbered] = [texts, []];
    const { numbered } = this;
    while (numbered.length < texts.length) numbered.push(this.of(idOf(texts[numbered.length])));
    const numbers = new Int32Array(batch.length);
    for (let line = 0; line < numbers.length; line++) numbers[line] = numbered[codes[line]];
    return numbers;
  }
}

interface Branch<T> {
  readonly branches: Branch<T>[];
  item: T | undefined;
}

/** Makes one item for each combination of ids in some columns. It finds them by their codes, with no key built for a line. */
export class IdCombinations<T> {
  readonly columns: readonly IdCodes[];
  private readonly root: Branch<T> = { branches: [], item: undefined };

  constructor(
    count: number,
    private readonly make: (ids: string[]) => T,
  ) {
    this.columns = Array.from({ length: count }, () => new IdCodes());
  }

  /** `codes` has a batch's codes for each of the columns. */
  at(codes: readonly Int32Array[], line: number): T {
    let branch = this.root;
    for (let column = 0; column < codes.length; column++) {
      const code = codes[column][line];
      branch.branches[code] ??= { branches: [], item: undefined };
      branch = branch.branches[code];
    }
    branch.item ??= this.make(this.columns.map(({ items }, column) => items[codes[column][line]]));
    return branch.item;
  }
}

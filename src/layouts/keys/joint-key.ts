import { tidyName } from "../../formats/cells.ts";
import type { Batch, Coded } from "../../formats/table.ts";
import { Numbering } from "../pivot/key-index.ts";

/** More than any column has codes. */
const CODES = 2 ** 26;

/** Numbers the names that several columns make together, such as `north / milk`, in order of first sight. */
export class JointKey {
  private readonly numbering = new Numbering<string>();
  /** For each further column, the pairs of its code and the code so far. */
  private readonly pairs: Numbering<number>[];
  /** By joint code. */
  private readonly numbers: number[] = [];

  constructor(
    private readonly columns: readonly number[],
    /** Called for a cell that is empty. */
    private readonly onEmpty: (batch: Batch, row: number, column: number) => void = () => undefined,
  ) {
    this.pairs = columns.slice(1).map(() => new Numbering());
  }

  /** By number. */
  get names(): readonly string[] {
    return this.numbering.items;
  }

  read(batch: Batch): Int32Array {
    const coded = this.columns.map(batch.coded);
    const numbers = new Int32Array(batch.length);
    for (let row = 0; row < batch.length; row++) {
      let code = coded.length > 0 ? coded[0].codes[row] : 0;
      for (let i = 1; i < coded.length; i++) code = this.pairs[i - 1].of(code * CODES + coded[i].codes[row]);
      this.numbers[code] ??= this.numbering.of(this.nameOf(batch, coded, row));
      numbers[row] = this.numbers[code];
    }
    return numbers;
  }

  private nameOf(batch: Batch, coded: readonly Coded[], row: number): string {
    const parts = coded.map(({ codes, texts }) => tidyName(texts[codes[row]]));
    if (parts.includes("")) this.onEmpty(batch, row, this.columns[parts.indexOf("")]);
    return parts.length === 1 ? parts[0] : parts.map((part) => part.replaceAll(" / ", " // ")).join(" / ");
  }
}

import type { Cell, OutputColumn } from "./table.ts";

/** A column's cells in UTF-8. Row r is `bytes` from `starts[r]` up to `ends[r]`. */
interface Spelled {
  readonly bytes: Uint8Array;
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly size: number;
}

const COMMA = 44;
const LETTER_N = 110;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Turns columns into rows of text. It copies bytes, since joining a string for each cell took most of the time. */
export class TextRows {
  private buffer = new Uint8Array(0);

  /** `missing` is how a number that is not there is written. */
  constructor(
    private readonly spell: (cell: Cell) => string,
    private readonly missing: "" | "null",
  ) {}

  /** `gaps` are what stands before each column, and after the last. */
  text(columns: readonly OutputColumn[], gaps: readonly string[]): string {
    const rows = columns[0].values.length;
    const marks = gaps.map((gap) => encoder.encode(gap));
    const spelled = columns.map(({ values }) =>
      values instanceof Float64Array ? this.numbers(values) : this.cells(values),
    );
    const size =
      marks.reduce((sum, { length }) => sum + rows * length, 0) + spelled.reduce((sum, column) => sum + column.size, 0);
    if (size > this.buffer.length) this.buffer = new Uint8Array(2 * size);
    const { buffer } = this;
    let at = 0;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < marks.length; column++) {
        const mark = marks[column];
        for (let i = 0; i < mark.length; i++) buffer[at++] = mark[i];
        if (column === spelled.length) break;
        const { bytes, starts, ends } = spelled[column];
        for (let i = starts[row], end = ends[row]; i < end; i++) buffer[at++] = bytes[i];
      }
    }
    return decoder.decode(buffer.subarray(0, at));
  }

  /** One call spells a whole column, several times faster than one call for each number. */
  private numbers(values: Float64Array): Spelled {
    const list = new Array<number>(values.length);
    for (let row = 0; row < values.length; row++) list[row] = values[row];
    const bytes = encoder.encode(JSON.stringify(list));
    const [starts, ends] = [new Int32Array(values.length), new Int32Array(values.length)];
    for (let row = 0, at = 1; row < values.length; row++, at++) {
      starts[row] = at;
      while (at < bytes.length - 1 && bytes[at] !== COMMA) at++;
      ends[row] = bytes[starts[row]] === LETTER_N ? starts[row] + this.missing.length : at;
    }
    return { bytes, starts, ends, size: bytes.length };
  }

  /** Each distinct key is spelled once. */
  private cells(values: readonly Cell[]): Spelled {
    const [starts, ends] = [new Int32Array(values.length), new Int32Array(values.length)];
    const firstRows = new Map<Cell, number>();
    const texts: string[] = [];
    let filled = 0;
    let size = 0;
    for (let row = 0; row < values.length; row++) {
      const cell = values[row];
      const first = row > 0 && cell === values[row - 1] ? row - 1 : firstRows.get(cell);
      if (first === undefined) {
        const text = this.spell(cell);
        firstRows.set(cell, row);
        // The gap keeps the halves of two broken characters from joining.
        texts.push(" ", text);
        starts[row] = filled + 1;
        filled += 1 + bytesIn(text);
      } else starts[row] = starts[first];
      ends[row] = first === undefined ? filled : ends[first];
      size += ends[row] - starts[row];
    }
    return { bytes: encoder.encode(texts.join("")), starts, ends, size };
  }
}

function bytesIn(text: string): number {
  return /[\u0080-\uffff]/.test(text) ? encoder.encode(text).length : text.length;
}

import { detached } from "../base/text.ts";
import { CellReader } from "./cell-reader.ts";
import { textOf, tidyName } from "./cells.ts";
import { withoutFooter } from "./footer.ts";
import { type Block, type Grid, noColumns, noRows, rowsPerBlock } from "./grid.ts";
import { kindOf } from "./kinds.ts";
import { LIMITS, pastLimit } from "./limits.ts";
import { openGrid } from "./open-grid.ts";
import type { Batch, Cell, ColumnKind, FormatOptions, Table, TableDescription, TableSource } from "./table.ts";

/** Opens a table in any format that safehedge reads. */
export async function openTable(source: TableSource, options: FormatOptions = {}): Promise<Table> {
  const { name } = source;
  const grid = withoutFooter(await openGrid(source, options));
  if (grid.header.some(({ length }) => length > LIMITS.cellCharacters)) {
    throw pastLimit(name, "a column's name", LIMITS.cellCharacters, "characters", "Shorten it");
  }
  if (grid.header.length === 0) throw noColumns(name, grid.leftOut);
  const reading = (async function* () {
    yield* grid.blocks();
  })();
  const first: Block[] = [];
  for (let rows = 0; rows < rowsPerBlock(grid.header.length); ) {
    const { done, value } = await reading.next();
    if (done) break;
    first.push(value);
    rows += value.length;
  }
  if (first.length === 0) throw noRows(name, true);
  return new GridTable(name, grid, options, first, reading);
}

class GridTable implements Table {
  readonly header: readonly string[];
  readonly types: Table["types"];
  private readonly reader: CellReader;
  private firstTexts: string[][] | undefined;
  private firstKinds: ColumnKind[] | undefined;
  private rows = 0;

  constructor(
    readonly name: string,
    private readonly grid: Grid,
    options: FormatOptions,
    private readonly first: readonly Block[],
    /** What follows `first`. The first reading goes on from there, which in a folder of small files is half the work. */
    private begun: AsyncIterable<Block> | undefined,
  ) {
    this.header = grid.header.map((column) => detached(tidyName(column)));
    this.types = grid.types ?? [];
    this.reader = new CellReader(name, grid, options, (column) => this.firstCells(column));
  }

  get sample(): readonly (readonly string[])[] {
    this.firstTexts ??= this.header.map((_, column) => this.reader.numbers.blank(this.firstCells(column)).map(textOf));
    return this.firstTexts;
  }

  get kinds(): readonly ColumnKind[] {
    this.firstKinds ??= this.sample.map(kindOf);
    return this.firstKinds;
  }

  sampleNumbers(column: number): Float64Array {
    return this.reader.numbers.sample(column);
  }

  isMissing(text: string): boolean {
    return this.reader.numbers.isMissing(text);
  }

  async *batches({ numbers, times }: Parameters<Table["batches"]>[0]): AsyncIterable<Batch> {
    const { reader, begun } = this;
    this.begun = undefined;
    let rows = 0;
    for (const blocks of begun ? [this.first, begun] : [this.grid.blocks()]) {
      for await (const block of blocks) {
        if (!reader.numbers.decimals.isSettled(numbers)) await reader.numbers.decimals.settle(block, numbers);
        if (!reader.times.isSettled(times)) await reader.times.settle(block, times);
        rows += block.length;
        this.rows = Math.max(this.rows, rows);
        yield reader.batch(block);
      }
    }
  }

  describe(): TableDescription {
    const { numbers, times } = this.reader;
    const styles = { decimal: numbers.decimals.common, ...times.styles };
    const words = [
      this.grid.format,
      styles.decimal === "," ? "decimal commas" : "",
      styles.dates ? `${{ dmy: "day", mdy: "month", ymd: "year" }[styles.dates]}-first dates` : "",
    ];
    return {
      name: this.name,
      format: words.filter(Boolean).join(", "),
      rows: this.rows,
      styles,
      dated: times.dated,
      leftOut: this.grid.leftOut,
    };
  }

  private firstCells(column: number): Cell[] {
    return this.first.flatMap((block) => Array.from(block.column(column))).slice(0, rowsPerBlock(this.header.length));
  }
}

import { spell } from "./cells.ts";
import { readNumber } from "./numbers.ts";
import type { Cell, OutputColumn, Sink, TableWriter } from "./table.ts";
import { TextRows } from "./text-rows.ts";

/** How a cell that a spreadsheet would run as a formula starts. */
const FORMULA = /^\s*[=+\-@]|^[\t\r]/;
const SPECIAL = /^[\s=+\-@]|[",;\t\r\n]/;

/** UTF-8, comma-separated, with numbers in their shortest exact form. */
export class CsvWriter implements TableWriter {
  private readonly rows = new TextRows((cell) => this.spell(cell), "");
  private started = false;
  private guarded = false;

  constructor(private readonly sink: Sink) {}

  write(columns: readonly OutputColumn[]): void {
    if (!this.started) this.sink(`${columns.map(({ name }) => this.spell(name)).join(",")}\n`);
    this.started = true;
    this.sink(this.rows.text(columns, ["", ...columns.slice(1).map(() => ","), "\n"]));
  }

  end(): string[] {
    const note =
      "In the CSV output, names that a spreadsheet would run as formulas start with an apostrophe. The other formats keep them exact.";
    return this.guarded ? [note] : [];
  }

  /** Semicolons and tabs are quoted too, since spreadsheets in many countries split on them. */
  private spell(cell: Cell): string {
    if (typeof cell !== "string") return spell(cell);
    if (!SPECIAL.test(cell)) return cell;
    const runs =
      FORMULA.test(cell) && !(/^\s*[-+]?[\d.e+-]+\s*$/i.test(cell) && Number.isFinite(readNumber(cell, ".")));
    this.guarded ||= runs;
    const safe = runs ? `'${cell}` : cell;
    return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  }
}

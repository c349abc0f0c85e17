import { spell } from "./cells.ts";
import { readNumber } from "./numbers.ts";
import type { OutputColumn, Sink, TableWriter } from "./table.ts";

/** How a cell that a spreadsheet would run as a formula starts. */
const FORMULA = /^\s*[=+\-@]|^[\t\r]/;
const SPECIAL = /^[\s=+\-@]|[",;\t\r\n]/;

/** UTF-8, comma-separated, with numbers in their shortest exact form. */
export class CsvWriter implements TableWriter {
  private started = false;
  private guarded = false;

  constructor(private readonly sink: Sink) {}

  write(columns: readonly OutputColumn[]): void {
    if (!this.started) this.sink(`${columns.map(({ name }) => this.escape(name)).join(",")}\n`);
    this.started = true;
    const texts = columns.map(({ values }) =>
      values instanceof Float64Array ? spellNumbers(values) : this.spellCells(values),
    );
    let text = "";
    for (let row = 0; row < texts[0].length; row++) {
      let line = texts[0][row];
      for (let column = 1; column < texts.length; column++) line += `,${texts[column][row]}`;
      text += `${line}\n`;
    }
    this.sink(text);
  }

  end(): string[] {
    const note =
      "In the CSV output, names that a spreadsheet would run as formulas start with an apostrophe. Parquet and JSON Lines keep them exact.";
    return this.guarded ? [note] : [];
  }

  private spellCells(cells: Exclude<OutputColumn["values"], Float64Array>): string[] {
    const texts = new Array<string>(cells.length);
    for (let row = 0; row < cells.length; row++) {
      const cell = cells[row];
      if (row > 0 && cell === cells[row - 1]) texts[row] = texts[row - 1];
      else texts[row] = typeof cell === "string" ? this.escape(cell) : spell(cell);
    }
    return texts;
  }

  /** Semicolons and tabs are quoted too, since spreadsheets in many countries split on them. */
  private escape(text: string): string {
    if (!SPECIAL.test(text)) return text;
    const runs =
      FORMULA.test(text) && !(/^\s*[-+]?[\d.e+-]+\s*$/i.test(text) && Number.isFinite(readNumber(text, ".")));
    this.guarded ||= runs;
    const safe = runs ? `'${text}` : text;
    return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  }
}

/** One call turns a whole column into text, several times faster than one call for each number. */
function spellNumbers(values: Float64Array): string[] {
  if (values.length === 0) return [];
  return JSON.stringify(Array.from(values)).slice(1, -1).replaceAll("null", "").split(",");
}

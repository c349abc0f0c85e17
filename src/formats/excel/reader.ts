import { quote, SafehedgeError } from "../../base/errors.ts";
import { DAY, Day } from "../cells.ts";
import { decoding, type Grid, noRows } from "../grid.ts";
import { readHeading } from "../heading.ts";
import { SheetBody } from "../sheet.ts";
import type { Cell, FormatOptions, Source } from "../table.ts";
import { readSheets, type Sheet } from "./workbook.ts";

/** The sheet that was named, or else the only one that holds a table of numbers. */
function chooseSheet(name: string, sheets: readonly Sheet[], wanted: string | undefined): Sheet {
  const filled = sheets.filter(({ data }) => data.length > 0);
  if (filled.length === 0) throw noRows(name, false);
  const tables = filled.filter(
    ({ data }) => data.filter((row) => row.some((cell) => typeof cell === "number")).length > 1,
  );
  const fitting =
    wanted === undefined
      ? tables.length > 0
        ? tables
        : filled
      : sheets.filter(({ sheet }) => sheet.toLowerCase() === wanted.toLowerCase());
  if (fitting.length === 1) return fitting[0];
  const cause = wanted === undefined ? "several sheets hold tables" : `there is no sheet ${quote(wanted)}`;
  const choose = { option: "sheet", among: (tables.length > 0 ? tables : filled).map(({ sheet }) => sheet) };
  throw new SafehedgeError("option", { place: name, cause, remedies: [{ advice: "Choose one", choose }] });
}

/** A workbook stores times as fractions of a day, so they are rounded to the second, and to days where a column has only those. */
function tidyDates(rows: Cell[][]): void {
  const timed = new Set<number>();
  const eachDate = (change: (time: number, column: number) => Date): void => {
    for (const row of rows) {
      row.forEach((cell, column) => {
        if (cell instanceof Date) row[column] = change(cell.getTime(), column);
      });
    }
  };
  eachDate((time, column) => {
    const rounded = 1000 * Math.round(time / 1000);
    if (rounded % DAY !== 0) timed.add(column);
    return new Date(rounded);
  });
  eachDate((time, column) => (timed.has(column) ? new Date(time) : new Day(time)));
}

export async function openExcel(source: Source, options: FormatOptions): Promise<Grid> {
  const { name } = source;
  const sheets = await decoding(name, "an Excel workbook", () => readSheets(source));
  const { sheet, data } = chooseSheet(name, sheets, options.sheet);
  tidyDates(data);
  const heading = readHeading(name, data.slice(0, 1000));
  const body = new SheetBody(name, heading);
  const blocks = [...body.take(data), ...body.rest()];
  const others = sheets
    .filter((other) => other.sheet !== sheet && other.data.length > 0)
    .map((other) => ({ what: `sheet ${quote(other.sheet)}`, reason: "only one sheet is read" }));
  return {
    format: `Excel, sheet ${quote(sheet)}`,
    header: heading.header,
    leftOut: [...others, ...heading.leftOut],
    dotIsDecimal: false,
    blocks: () => blocks,
  };
}

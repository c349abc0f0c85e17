import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { Parser } from "saxen";
import { UNCALCULATED } from "../cells.ts";
import { unreadable } from "../grid.ts";
import { isEmptyRow } from "../heading.ts";
import { LIMITS, pastLimit } from "../limits.ts";
import type { Cell, Source } from "../table.ts";

// The library reads cells. It passes over merged cells and formulas without values, so those are looked up here.

export interface Sheet {
  readonly sheet: string;
  readonly data: Cell[][];
}

type Attributes = Record<string, string | undefined>;
type Files = Record<string, Uint8Array>;

const WORKBOOK = "xl/workbook.xml";

/** Visits each element by its name without a prefix, and each text with the name of the element opened last. */
function walk(
  xml: string,
  open: (name: string, attributes: () => Attributes) => void,
  take?: (name: string, text: string) => void,
): void {
  let latest = "";
  new Parser()
    .on("openTag", (name, attributes) => {
      latest = name.slice(name.indexOf(":") + 1);
      open(latest, attributes);
    })
    .on("text", (text) => take?.(latest, text))
    .parse(xml);
}

function elementsOf(file: Uint8Array | undefined, wanted: string): Attributes[] {
  const found: Attributes[] = [];
  walk(file ? strFromU8(file) : "", (name, attributes) => {
    if (name === wanted) found.push(attributes());
  });
  return found;
}

/** Such as `C12`, as a row and column from 0. */
function positionOf(address: string): [row: number, column: number] {
  const [, letters = "", digits] = /^([A-Z]+)(\d+)$/.exec(address) ?? [];
  return [Number(digits) - 1, [...letters].reduce((column, letter) => 26 * column + letter.charCodeAt(0) - 64, 0) - 1];
}

/** A cell merged downward, as pandas writes an outer index, stands for each of its rows. */
function fillMerged(data: Cell[][], range: string): void {
  const [from, to = from] = range.split(":");
  const [[top, column], [bottom]] = [from, to].map(positionOf);
  for (let row = top + 1; row <= bottom && row < data.length; row++)
    if (!isEmptyRow(data[row]) && column < data[row].length) data[row][column] ??= data[top][column];
}

/** Programs that write formulas cannot work them out. They store no value, or 0 with a request to calculate all. */
function completeSheet(data: Cell[][], xml: string, awaitsCalculation: boolean): void {
  if (!/<(?:\w+:)?(?:f|mergeCell)[\s>/]/.test(xml)) return;
  /** The formulas whose value is absent or 0. */
  const doubtful: { cell: Attributes; isZero: boolean }[] = [];
  const merged: string[] = [];
  let areZeros = awaitsCalculation;
  let cell: Attributes = {};
  walk(
    xml,
    (name, attributes) => {
      if (name === "c") cell = attributes();
      if (name === "f") doubtful.push({ cell, isZero: false });
      if (name === "mergeCell") merged.push(attributes().ref ?? "");
    },
    (name, text) => {
      const formula = doubtful.at(-1);
      if (name !== "v" || formula?.cell !== cell || text.trim() === "") return;
      formula.isZero = Number(text) === 0;
      areZeros &&= formula.isZero;
      if (!formula.isZero) doubtful.pop();
    },
  );
  for (const { cell, isZero } of doubtful) {
    const [row, column] = positionOf(cell.r ?? "");
    const hasValue = isZero ? !areZeros : cell.t === "str";
    if (!hasValue && column < data[row]?.length) data[row][column] = UNCALCULATED;
  }
  for (const range of merged) fillMerged(data, range);
}

async function unpack(source: Source): Promise<Files> {
  const checkSize = (size: number): void => {
    if (size > LIMITS.workbookBytes)
      throw pastLimit(source.name, "its unpacked size", LIMITS.workbookBytes, "bytes", "Save the sheet as CSV");
  };
  const file = await source.bytes();
  checkSize(file.byteLength);
  let unpacked = 0;
  const files = unzipSync(new Uint8Array(await file.slice(0)), {
    filter({ name, originalSize }) {
      unpacked += originalSize;
      checkSize(unpacked);
      return /^xl\/.*\.(?:xml|rels)$/.test(name);
    },
  });
  if (WORKBOOK in files) return files;
  throw unreadable(source.name, "it is a zip archive but no .xlsx workbook", "Unpack it, or save it as .xlsx or CSV");
}

/** A workbook's sheets of cells. Those that hold only a chart are skipped. */
export async function readSheets(source: Source): Promise<Sheet[]> {
  const files = await unpack(source);
  // The library knows only one of the two ways to say that dates count from 1904.
  files[WORKBOOK] = strToU8(strFromU8(files[WORKBOOK]).replace(/date1904=["']true["']/, 'date1904="1"'));
  const archive = zipSync(files, { level: 0 }).buffer as ArrayBuffer;
  const sheets = (await readWorkbook(archive, { trim: false })) as unknown as Partial<Sheet>[];

  const targets = elementsOf(files["xl/_rels/workbook.xml.rels"], "Relationship");
  const awaitsCalculation = /^(?:1|true)$/.test(elementsOf(files[WORKBOOK], "calcPr")[0]?.fullCalcOnLoad ?? "");
  elementsOf(files[WORKBOOK], "sheet").forEach((attributes, index) => {
    const [, id] = Object.entries(attributes).find(([name]) => name.endsWith(":id")) ?? [];
    const target = targets.find(({ Id }) => Id === id)?.Target ?? "";
    const file = files[target.startsWith("/") ? target.slice(1) : `xl/${target}`];
    const data = sheets[index]?.data;
    if (data && file) completeSheet(data, strFromU8(file), awaitsCalculation);
  });
  return sheets.filter(({ data }) => data !== undefined) as Sheet[];
}

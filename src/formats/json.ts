import { cellOf } from "./cells.ts";
import {
  type Block,
  blockOfRows,
  blocksOfColumns,
  checkLengths,
  decoding,
  type Grid,
  nestedColumn,
  noRows,
  rowsPerBlock,
  unreadable,
} from "./grid.ts";
import { isValue } from "./kinds.ts";
import { LIMITS, pastLimit } from "./limits.ts";
import { tooManyEmpty } from "./sheet.ts";
import type { Cell, FormatOptions, Source } from "./table.ts";
import { checkLine, cleanText } from "./text.ts";

type Entries = Record<string, unknown>;

function isRecord(value: unknown): value is Entries {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Python writes NaN where JSON has null, and whole numbers too long for a double are ids whose digits must stay. */
function parse(text: string): unknown {
  try {
    if (!/[:[,] ?\d{16,}\s*[,}\]]/.test(text)) return JSON.parse(text);
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
  }
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|(NaN|-?Infinity|(?<![\d.eE+-])\d{16,}(?![\d.eE]))/g;
  return JSON.parse(text.replace(tokens, (token, bare) => (bare ? `"${bare}"` : token)));
}

function entryOf(record: Entries, key: string): unknown {
  return Object.hasOwn(record, key) ? record[key] : null;
}

function rowOf(record: Entries, header: readonly string[]): Cell[] {
  return header.map((key) => cellOf(entryOf(record, key)));
}

/** What a column has held: only nulls, only nested values beside those, or some single value. */
type Contents = "nothing" | "nested" | "single";

function contentsWith(contents: Contents | undefined, value: unknown): Contents {
  if (contents === "single" || value === null || value === undefined) return contents ?? "nothing";
  return typeof value === "object" ? "nested" : "single";
}

function addKeys(keys: Map<string, Contents>, record: Entries, name: string): void {
  for (const key in record) if (keys.get(key) !== "single") keys.set(key, contentsWith(keys.get(key), record[key]));
  if (keys.size > LIMITS.columns)
    throw pastLimit(name, "the number of keys", LIMITS.columns, "columns", "Keep only the forecasts");
}

function headingOf(columns: Iterable<readonly [string, Contents]>): Pick<Grid, "header" | "leftOut"> {
  const names = (nested: boolean): string[] =>
    [...columns].filter(([, contents]) => (contents === "nested") === nested).map(([name]) => name);
  return { header: names(false), leftOut: names(true).map(nestedColumn) };
}

function* blocksOfRecords(records: readonly Entries[], header: readonly string[]): Generator<Block> {
  const step = rowsPerBlock(header.length);
  for (let from = 0; from < records.length; from += step) {
    const rows = records.slice(from, from + step).map((record) => rowOf(record, header));
    yield blockOfRows(
      rows,
      rows.map((_, row) => from + row + 1),
    );
  }
}

/** The shapes that pandas and R write: records, columns, or a header beside rows. */
function tableOf(name: string, json: unknown): Pick<Grid, "header" | "leftOut" | "blocks"> {
  const { columns, data, index } = isRecord(json) ? json : ({} as Entries);
  const records = Array.isArray(json) ? json : data;
  if (Array.isArray(records) && records.every(isRecord)) {
    const keys = new Map<string, Contents>();
    for (const record of records) addKeys(keys, record, name);
    const heading = headingOf(keys);
    return { ...heading, blocks: () => blocksOfRecords(records, heading.header) };
  }
  const byColumn = (header: string[], values: unknown[][]): ReturnType<typeof tableOf> => {
    checkLengths(name, header, values);
    const contents = values.map((column) => column.reduce(contentsWith, "nothing"));
    const flat = values.filter((_, column) => contents[column] !== "nested");
    return { ...headingOf(header.map((key, column) => [key, contents[column]])), blocks: () => blocksOfColumns(flat) };
  };
  if (Array.isArray(columns) && Array.isArray(data) && data.every((row) => row?.length === columns.length)) {
    const values = columns.map((_, column) => data.map((row) => row[column]));
    return Array.isArray(index)
      ? byColumn(["", ...columns.map(String)], [index, ...values])
      : byColumn(columns.map(String), values);
  }
  const values = isRecord(json) ? Object.values(json) : [undefined];
  if (values.every(Array.isArray)) return byColumn(Object.keys(json as Entries), values);
  if (values.every(isRecord)) {
    const labels = [...new Set(values.flatMap(Object.keys))];
    const keys = Object.keys(json as Entries);
    // pandas' `index` has the rows outside and the columns inside.
    if (keys.every(isValue) && !labels.every(isValue))
      return byColumn(["", ...labels], [keys, ...labels.map((label) => values.map((row) => entryOf(row, label)))]);
    return byColumn(["", ...keys], [labels, ...values.map((column) => labels.map((label) => entryOf(column, label)))]);
  }
  throw unreadable(name, "it is JSON, but not a table", 'Give an array of records, such as [{"actual": 1, "a": 2}]');
}

export async function openJson(source: Source, { encoding }: FormatOptions): Promise<Grid> {
  const { name } = source;
  let text = "";
  for await (const piece of cleanText(source, encoding)) {
    text += piece;
    if (text.length > LIMITS.jsonCharacters)
      throw pastLimit(name, "the JSON", LIMITS.jsonCharacters, "characters", "Save it as JSON Lines, CSV or Parquet");
  }
  if (text.trim() === "") throw noRows(name, false);
  const table = tableOf(name, await decoding(name, "JSON", () => parse(text)));
  return { ...table, format: "JSON", dotIsDecimal: true };
}

/** The records in each piece of text, with their line numbers. */
async function* readLines(source: Source, encoding: string | undefined): AsyncIterable<[Entries, number][]> {
  let line = 0;
  let latest = 0;
  const read = (lines: readonly string[]): [Entries, number][] => {
    const records: [Entries, number][] = [];
    for (const text of lines) {
      line++;
      if (line - latest > LIMITS.emptyRowsTogether) throw tooManyEmpty(`${source.name}, row ${line}`);
      if (text.trim() === "") continue;
      latest = line;
      records.push([recordOf(text) ?? refuseLine(`${source.name}, row ${line}`), line]);
    }
    return records;
  };
  let rest = "";
  for await (const text of cleanText(source, encoding)) {
    const lines = (rest + text).split("\n");
    rest = lines.pop() as string;
    yield read(lines);
    checkLine(`${source.name}, row ${line + 1}`, rest.length);
  }
  yield read([rest]);
}

function recordOf(text: string): Entries | undefined {
  try {
    const value = parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function refuseLine(place: string): never {
  throw unreadable(place, "it is not one JSON object", "Mend or delete the line; the file may be cut short");
}

/** Whether text that starts like JSON has one flat record on its first line. */
export function startsWithRecord(text: string): boolean {
  const record = recordOf(text.trimStart().split("\n", 1)[0]);
  return record !== undefined && Object.values(record).some((value) => typeof value !== "object");
}

export async function openJsonLines(source: Source, { encoding }: FormatOptions): Promise<Grid> {
  // Records may leave out what is missing, so only the whole file tells its columns.
  const keys = new Map<string, Contents>();
  for await (const records of readLines(source, encoding))
    for (const [record] of records) addKeys(keys, record, source.name);
  const { header, leftOut } = headingOf(keys);

  async function* blocks(): AsyncIterable<Block> {
    let rows: Cell[][] = [];
    let lines: number[] = [];
    for await (const records of readLines(source, encoding)) {
      for (const [record, line] of records) {
        lines.push(line);
        if (rows.push(rowOf(record, header)) < rowsPerBlock(header.length)) continue;
        yield blockOfRows(rows, lines);
        [rows, lines] = [[], []];
      }
    }
    if (rows.length > 0) yield blockOfRows(rows, lines);
  }
  return { format: "JSON Lines", header, leftOut, dotIsDecimal: true, blocks };
}

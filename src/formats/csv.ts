import Papa from "papaparse";
import { quote, SafehedgeError } from "../base/errors.ts";
import { type Block, type Grid, unreadable } from "./grid.ts";
import { findHeader, readHeading, withRowNames } from "./heading.ts";
import { LIMITS, pastLimit } from "./limits.ts";
import { SheetBody } from "./sheet.ts";
import type { FormatOptions, Source } from "./table.ts";
import { checkLine, cleanText } from "./text.ts";

/** In order of preference. Commas come late, since they also stand inside numbers. */
const SEPARATORS = new Map(
  Object.entries({ "\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces" }),
);
/** For a single column, whose commas are decimal or thousands marks. */
const NO_SEPARATOR = "\0";
const TRIAL_LINES = 50;
/** No more is read for the header after this. */
const LONG_GAP = "\n".repeat(50_000);

interface Parsed {
  data: string[][];
  errors: { row?: number }[];
  meta: { cursor: number };
}

/** The library's "fast mode" is the slower one, since it makes a string of each line first. */
function parse(text: string, delimiter: string, more: boolean): Parsed {
  return new Papa.Parser({ delimiter, newline: "\n", fastMode: false }).parse(text, 0, more) as unknown as Parsed;
}

/** The separator that splits the most lines as it splits the header. */
function findSeparator(head: string): string {
  const declared = /^"?sep=(.)"?\n/.exec(head);
  if (declared) return declared[1];
  const text = head.split(/\n+/, TRIAL_LINES).join("\n");
  let chosen = NO_SEPARATOR;
  let best = 0;
  for (const separator of SEPARATORS.keys()) {
    if (!text.includes(separator) || (separator === " " && best > 1)) continue;
    const rows = parse(text, separator, false).data;
    const index = rows.some(({ length }) => length > LIMITS.columns) ? 0 : findHeader(rows);
    const columns = rows[index]?.length ?? 0;
    const alike = rows.slice(index).filter(({ length }) => length === columns || length === columns + 1).length;
    if (columns > 1 && alike > best && (separator !== " " || alike > 1)) [chosen, best] = [separator, alike];
  }
  return chosen;
}

function givenSeparator(given: string): string {
  const separator = given === "tab" || given === "\\t" ? "\t" : given;
  if (separator.length === 1 && !/["\r\n]/.test(separator)) return separator;
  throw new SafehedgeError("option", {
    option: "separator",
    cause: `must be one character, or tab, not ${quote(given)}`,
  });
}

/** Enough text to hold a title, the header and the first rows; and whether more follows. */
async function readHead(source: Source, encoding: string | undefined): Promise<[string, boolean]> {
  let head = "";
  for await (const text of cleanText(source, encoding)) {
    head += text;
    checkLine(source.name, head.length - head.lastIndexOf("\n"));
    if (head.length > 2 * LIMITS.lineCharacters || head.endsWith(LONG_GAP)) return [head, true];
    if (head.length > 50_000 && head.split(/\n+/, TRIAL_LINES).length === TRIAL_LINES) return [head, true];
  }
  return [head, false];
}

function checkQuotes(name: string, { errors, data }: Parsed, linesBefore: number, more: boolean): void {
  // An error in the unfinished last row may only mean that its text has not all come.
  const error = errors.find(({ row = 0 }) => !more || row < data.length);
  if (!error) return;
  const place = `${name}, row ${linesBefore + (error.row ?? 0) + 1}`;
  throw unreadable(
    place,
    "a quoted cell is not closed",
    'Close it, and write a quote inside it as "". The file may be cut short',
  );
}

export async function openCsv(source: Source, { encoding, separator: given }: FormatOptions): Promise<Grid> {
  const { name } = source;
  const [head, more] = await readHead(source, encoding);
  const separator = given === undefined ? findSeparator(head) : givenSeparator(given);
  const top = parse(head, separator, more);
  checkQuotes(name, top, 0, more);
  if (top.data.some(({ length }) => length > LIMITS.columns)) {
    throw pastLimit(name, "the number of columns", LIMITS.columns, "columns", "Keep only the forecasts");
  }
  if (more) checkLine(name, head.length - top.meta.cursor);
  const heading = withRowNames(readHeading(name, top.data), top.data, head, separator);

  async function* blocks(): AsyncIterable<Block> {
    const body = new SheetBody(name, heading);
    let rest = "";
    const take = (text: string, unfinished: boolean): Block[] => {
      const parsed = parse(text, separator, unfinished);
      checkQuotes(name, parsed, body.line, unfinished);
      rest = text.slice(parsed.meta.cursor);
      return body.take(parsed.data);
    };
    for await (const text of more ? cleanText(source, encoding) : [head]) {
      // Joining makes one flat string, whose characters are quicker to reach than those of a sum.
      const full = take([rest, text].join(""), true);
      checkLine(`${name}, row ${body.line + 1}`, rest.length);
      yield* full;
    }
    yield* [...take(rest, false), ...body.rest()];
  }

  const plain = separator === "," || separator === NO_SEPARATOR;
  return {
    ...heading,
    format: plain ? "CSV" : `CSV, ${SEPARATORS.get(separator) ?? `separated by ${separator}`}`,
    dotIsDecimal: plain,
    blocks,
  };
}

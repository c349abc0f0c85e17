import { isMissing } from "./cells.ts";
import { readDate } from "./dates.ts";
import { readNumber, UNREADABLE } from "./numbers.ts";
import type { ColumnKind } from "./table.ts";

function isNumber(text: string): boolean {
  return readNumber(text, ".") !== UNREADABLE || readNumber(text, ",") !== UNREADABLE;
}

function isDate(text: string): boolean {
  return readDate(text, "dmy") !== UNREADABLE || readDate(text, "mdy") !== UNREADABLE;
}

/** Whether trimmed text is a number, a date or a missing value in some style, rather than a name. */
export function isValue(text: string): boolean {
  return isNumber(text) || isDate(text);
}

/** Damaged numbers and spreadsheet errors: a column of these must be refused, not passed over as text. */
const NEARLY_NUMBER = /^(?:[-+−]?(?:inf(?:inity)?|∞)|#[a-z/0!?]+|[-+−<>~]?[\d.,]+\D?[\d.,]*)$/i;
const CLOCK_TIME = /^\d\d?:\d\d/;

export function kindOf(cells: readonly string[]): ColumnKind {
  let numbers = 0;
  let dates = 0;
  let damaged = 0;
  let words = 0;
  let before: string | undefined;
  for (const text of cells) {
    // Keys come in long runs, which say nothing new.
    if (text === before) continue;
    before = text;
    if (Number.isFinite(readNumber(text, "."))) numbers++;
    else if (isMissing(text)) continue;
    else if (isDate(text)) dates++;
    else if (isNumber(text)) numbers++;
    else if (text.length < 40 && NEARLY_NUMBER.test(text) && !CLOCK_TIME.test(text)) damaged++;
    else words++;
  }
  const others = dates + damaged + words;
  if (others === 0) return numbers === 0 ? "empty" : "number";
  if (dates > 0 && dates >= numbers + damaged + words) return "date";
  return 4 * (numbers + damaged) >= words + dates ? "mixed" : "text";
}

import { isMissing, textOf } from "./cells.ts";
import type { Cell, Styles } from "./table.ts";

export type Decimal = NonNullable<Styles["decimal"]>;

/** What a reader of cells returns for one that it cannot read. NaN is a missing value. */
export const UNREADABLE = Infinity;

const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/** Whole digits, grouped in thousands or lakhs or not at all; then decimals; then an exponent. */
function grammar(group: string, mark: string): RegExp {
  const whole = `\\d*|[1-9]\\d{0,2}(?:(?:[${group} '’]\\d{2})*[${group} '’]\\d{3})+`;
  return new RegExp(`^(${whole})(?:[${mark}](\\d*))?(?:e([-+]?\\d+))?$`, "i");
}
const GRAMMARS = { ".": grammar(",", "."), ",": grammar(".", ",") };

/** A cell as a number, NaN or UNREADABLE. */
export function readNumber(cell: Cell, decimal: Decimal): number {
  if (typeof cell !== "string")
    return cell instanceof Date ? UNREADABLE : cell === null ? Number.NaN : finite(Number(cell));
  const { length } = cell;
  if (length === 0) return Number.NaN;
  // Plain digits are read here, as nearly all cells are. Up to 15 of them divide exactly as `Number` would round.
  const mark = decimal === "." ? 46 : 44;
  const start = cell.charCodeAt(0) === 45 ? 1 : 0;
  let point = -1;
  let value = 0;
  for (let at = start; at < length; at++) {
    const code = cell.charCodeAt(at);
    if (code >= 48 && code <= 57) value = value * 10 + (code - 48);
    else if (code === mark && point < 0) point = at;
    else return readDressed(cell, decimal);
  }
  const digits = length - start - (point < 0 ? 0 : 1);
  if (digits === 0) return Number.NaN;
  if (digits > 15) return finite(Number(mark === 46 ? cell : cell.replace(",", ".")));
  if (point >= 0) value /= POWERS_OF_TEN[length - 1 - point];
  return start === 1 ? -value : value;
}

function finite(value: number): number {
  return value === -Infinity ? UNREADABLE : value;
}

/** Numbers as spreadsheets show them: grouped, with a currency or percent sign, or negative in brackets. */
function readDressed(cell: string, decimal: Decimal): number {
  const shown = textOf(cell);
  if (shown.length > 400) return UNREADABLE;
  if (isMissing(shown)) return Number.NaN;
  if (/^(?:true|false)$/i.test(shown)) return shown.length === 4 ? 1 : 0;
  // Only digits and spaces are normalised: a superscript would otherwise pass for a digit.
  const text = shown
    .replace(/[\uff0b-\uff19\u00a0\u2009\u202f]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−–]/g, "-")
    .replace(/^([-+(]?) ?\p{Sc} ?| ?\p{Sc}(?=\)?$)/u, "$1")
    .replace(/^\((.*)\)$|^([^-+].*)-$/, "-$1$2");
  const [, sign, body, percent] = /^([-+]?)(.*?)( ?%)?$/s.exec(text) as RegExpExecArray;
  const [, whole = "", decimals = "", exponent = "0"] = GRAMMARS[decimal].exec(body) ?? [];
  if (whole === "" && decimals === "") return UNREADABLE;
  const value = Number(`${sign}${whole.replace(/\D/g, "")}.${decimals}e${Number(exponent) - (percent ? 2 : 0)}`);
  return Number.isFinite(value) ? value : UNREADABLE;
}

export function otherMark(decimal: Decimal): Decimal {
  return decimal === "." ? "," : ".";
}

/** With the likely mark if that reads, and else with the other. */
export function readEitherWay(cell: Cell, likely: Decimal): number {
  const value = readNumber(cell, likely);
  return value === UNREADABLE ? readNumber(cell, otherMark(likely)) : value;
}

/** Yes as 1 and no as 0, in the languages whose months are known, and as databases and spreadsheets print them. */
export function readAnswer(cell: Cell): number {
  const word = textOf(cell);
  if (/^(?:y|yes|t|ja|oui|s[iíì]|sim|wahr|vrai|verdadero|vero|verdadeiro|waar)$/i.test(word)) return 1;
  return /^(?:n|no|f|nein|non|n[aã]o|nee|falsch|faux|falso|onwaar)$/i.test(word) ? 0 : UNREADABLE;
}

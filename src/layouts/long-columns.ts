import { isMissing } from "../formats/cells.ts";
import { whyNoForecast } from "./bystanders.ts";
import type { LayoutOptions } from "./dataset.ts";
import type { Header } from "./header.ts";
import { type KeyColumns, keysRepeat } from "./key-columns.ts";
import { CATEGORY, MAYBE_MODEL, MODEL, QUANTILE, VALUE } from "./names.ts";
import { wholeNumbersOf } from "./patterns.ts";

// The columns that spread one round over several rows: by model, by level or by category.

export interface LongColumns {
  /** The column that names each row's expert. */
  readonly model: number;
  readonly value: number;
  /** modeltime's: the number that tells models of one name apart, and the word that marks rows of outcomes. */
  readonly modelNumber?: number;
  readonly marker?: number;
}

export interface InnerKeys {
  readonly quantile?: number;
  readonly category?: number;
}

const LEVEL = /^(?:0?[.,]\d+|[\d.]+e-\d+|[\d.,]+ ?%|na|)$/i;

function isConstant({ table: { sample } }: Header, column: number): boolean {
  return new Set(sample[column]).size === 1;
}

export function takeLongColumns(header: Header, keys: KeyColumns, options: LayoutOptions): LongColumns | undefined {
  const isText = (column: number): boolean => header.is(column, "text");
  // Models may go by number, but `model` may also be one more expert. Only the first has several rows to a round.
  const isNumbered = (column: number): boolean =>
    wholeNumbersOf(header, column) !== undefined &&
    !options.experts?.includes(header.names[column]) &&
    (keysRepeat(header, keys) || (isConstant(header, column) && header.table.sample[column].length > 1000));
  const named = header.first(MODEL, (column) => isText(column) || isCoded(header, column) || isNumbered(column));
  const vague = named === undefined ? header.first(MAYBE_MODEL, isText) : undefined;
  const model = named ?? vague;
  if (model === undefined) return undefined;

  const lone = isText(model) ? onlyNumbers(header) : undefined;
  const value = header.first(VALUE, (column) => !header.is(column, "text", "date")) ?? lone;
  if (value === undefined || (vague !== undefined && (value !== lone || header.plain[value] !== "value")))
    return undefined;
  const isModeltime = header.plain[model] === "model_desc";
  return {
    model: header.take(model),
    value: header.take(value),
    modelNumber: header.take(isModeltime ? header.first(["model_id"]) : undefined),
    marker: header.take(isModeltime && keys.actual === undefined ? header.first(["key"]) : undefined),
  };
}

/** Names such as `1`, `2` and `actual`, rather than damaged decimals. */
function isCoded(header: Header, column: number): boolean {
  return header.is(column, "mixed") && !header.table.sample[column].some((text) => /[.,]\d/.test(text));
}

/** The one column of numbers, such as `sales`, if there is only one. */
function onlyNumbers(header: Header): number | undefined {
  const numbers = header
    .free()
    .filter((column) => !QUANTILE.includes(header.plain[column]) && whyNoForecast(header, column) === undefined);
  return numbers.length === 1 ? numbers[0] : undefined;
}

export function takeInnerKeys(
  header: Header,
  keys: KeyColumns,
  value: number | undefined,
  { loss }: LayoutOptions,
): InnerKeys {
  const { sample } = header.table;
  const recurs = (column: number): boolean => 2 * new Set(sample[column]).size <= sample[column].length;
  // In a wide table, `quantile` may be an expert's name.
  const holdsLevels = (column: number): boolean =>
    sample[column].every((text) => LEVEL.test(text))
      ? keys.time === undefined || keysRepeat(header, keys) || recurs(column) || isConstant(header, column)
      : keysRepeat(header, keys) && recurs(column);
  const quantile = header.first(QUANTILE, (column) => value !== undefined || holdsLevels(column));
  if (quantile !== undefined) return { quantile: header.take(quantile) };

  const { actual } = keys;
  const scoresChances = loss === "log" || loss === "brier" || header.plain[value ?? -1]?.startsWith("prob");
  if (!scoresChances && (actual === undefined || !header.is(actual, "text"))) return {};
  const outcomes = actual === undefined ? [] : sample[actual].filter((text) => !isMissing(text));
  const category = header.first(CATEGORY, (column) => outcomes.every((text) => sample[column].includes(text)));
  return { category: header.take(category) };
}

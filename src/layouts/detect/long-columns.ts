import { isMissing } from "../../formats/cells.ts";
import type { LayoutOptions } from "../dataset.ts";
import type { Header } from "../header.ts";
import { CATEGORY, MAYBE_MODEL, MODEL, QUANTILE, ROW_NUMBER, UNNAMED, VALUE } from "../names.ts";
import { whyNoForecast } from "./ancillary-columns.ts";
import { type KeyColumns, keysRepeat } from "./key-columns.ts";
import { groupsOf, isConstant, isConstantWithin, recurs, wholeNumbersOf } from "./patterns.ts";
import type { Roles } from "./roles.ts";

// The columns that spread one round over several rows: by model, by level or by category.

export interface LongColumns {
  /** The column that names each row's expert. */
  readonly model: number;
  /** Left out where all forecasts are quantiles in columns of their own. */
  readonly value?: number;
  /** modeltime's: the number that tells models of one name apart, and the word that marks rows of outcomes. */
  readonly modelNumber?: number;
  readonly marker?: number;
}

export interface InnerKeys {
  readonly quantile?: number;
  readonly category?: number;
}

const LEVEL = /^(?:0?[.,]\d+|[\d.]+e-\d+|[\d.,]+ ?%|na|)$/i;

/** The columns that options name for these roles, taken before any other is guessed at. */
export type NamedColumns = Partial<Record<"model" | "value" | "quantile" | "category", number>>;

export function takeNamedColumns(header: Header, { model, value, quantile, category }: LayoutOptions): NamedColumns {
  return {
    model: header.takeCalled(model),
    value: header.takeCalled(value),
    quantile: header.takeCalled(quantile),
    category: header.takeCalled(category),
  };
}

export function takeLongColumns(
  header: Header,
  keys: KeyColumns,
  given: NamedColumns,
  options: LayoutOptions,
  hasLevelColumns: boolean,
): LongColumns | undefined {
  const isText = (column: number): boolean => header.is(column, "text");
  // Models may go by number, but `model` may also be one more expert. Only the first has several rows to a round.
  const isNumbered = (column: number): boolean =>
    wholeNumbersOf(header, column) !== undefined &&
    !options.experts?.includes(header.names[column]) &&
    (keysRepeat(header, keys) || (isConstant(header, column) && header.table.sample[column].length > 1000));
  const named =
    given.model ?? header.first(MODEL, (column) => isText(column) || isCoded(header, column) || isNumbered(column));
  const vague = named === undefined ? header.first(MAYBE_MODEL, isText) : undefined;
  const model = named ?? vague;
  if (model === undefined) return undefined;

  const numbers = forecastLike(header);
  const mayBeLone = model === given.model || (isText(model) && numbers.length === 1);
  const lone = mayBeLone && !hasLevelColumns ? loneMeasure(header, numbers) : undefined;
  const value = given.value ?? header.first(VALUE, (column) => !header.is(column, "text", "date")) ?? lone;
  if (value === undefined && !hasLevelColumns) {
    if (model !== given.model) return undefined;
    const choose = { option: "value", among: header.namesOf(numbers) };
    header.refuse("it is not clear which column holds each model's forecast", [{ advice: "Name it", choose }], model);
  }
  if (vague !== undefined && (numbers.length !== 1 || header.plain[value ?? -1] !== "value")) return undefined;
  const isModeltime = header.plain[model] === "model_desc";
  return {
    model: given.model ?? header.take(model),
    value: given.value ?? header.take(value),
    modelNumber: header.take(isModeltime ? header.first(["model_id"]) : undefined),
    marker: header.take(isModeltime && keys.actual === undefined ? header.first(["key"]) : undefined),
  };
}

/** Names such as `1`, `2` and `actual`, rather than damaged decimals. */
function isCoded(header: Header, column: number): boolean {
  return header.is(column, "mixed") && !header.table.sample[column].some((text) => /[.,]\d/.test(text));
}

function forecastLike(header: Header): number[] {
  return header
    .free()
    .filter((column) => !QUANTILE.includes(header.plain[column]) && whyNoForecast(header, column) === undefined);
}

/** The one among these columns of numbers that measures something, such as `sales`, if the others are only codes. */
export function loneMeasure(header: Header, columns: readonly number[]): number | undefined {
  if (columns.length === 1) return columns[0];
  const isCode = (column: number): boolean => {
    const numbers = wholeNumbersOf(header, column);
    return numbers !== undefined && 4 * new Set(numbers).size <= numbers.length && numbers.every((code) => code < 10);
  };
  const [measure, another] = columns.filter((column) => !isCode(column));
  return another === undefined && measure !== undefined && !wholeNumbersOf(header, measure) ? measure : undefined;
}

export function takeInnerKeys(
  header: Header,
  keys: KeyColumns,
  { value, ...given }: NamedColumns,
  { loss }: LayoutOptions,
): InnerKeys {
  if (given.quantile !== undefined) return { quantile: given.quantile };
  if (given.category !== undefined) return { category: given.category };
  const { sample } = header.table;
  const isCommon = (column: number): boolean => 2 * new Set(sample[column]).size <= sample[column].length;
  // In a wide table, `quantile` may be an expert's name.
  const holdsLevels = (column: number): boolean =>
    sample[column].every((text) => LEVEL.test(text))
      ? keys.time === undefined || keysRepeat(header, keys) || isCommon(column) || isConstant(header, column)
      : keysRepeat(header, keys) && isCommon(column);
  const quantile = header.first(QUANTILE, (column) => value !== undefined || holdsLevels(column));
  if (quantile !== undefined) return { quantile: header.take(quantile) };

  const { actual } = keys;
  const scoresChances = loss === "log" || loss === "brier" || header.plain[value ?? -1]?.startsWith("prob");
  if (!scoresChances && (actual === undefined || !header.is(actual, "text"))) return {};
  const outcomes = actual === undefined ? [] : sample[actual].filter((text) => !isMissing(text));
  const category = header.first(CATEGORY, (column) => outcomes.every((text) => sample[column].includes(text)));
  return { category: header.take(category) };
}

/** In a table without times: the parts of a date, or else the unused names and ids that do not merely follow the model. */
export function findRowKeys({ header, model, timeParts = [] }: Roles, unused: readonly number[]): readonly number[] {
  const byModel = groupsOf(header, [model]);
  const varies = (column: number): boolean => !isConstantWithin(header, column, byModel);
  if (timeParts.some(varies)) return timeParts;
  const isRowNumber = (column: number): boolean =>
    (UNNAMED.test(header.names[column]) || ROW_NUMBER.test(header.plain[column])) && !recurs(header, column);
  return unused.filter(
    (column) =>
      (header.is(column, "text", "mixed") || wholeNumbersOf(header, column)) &&
      varies(column) &&
      !isRowNumber(column) &&
      (byModel.length === 1 || recurs(header, column)),
  );
}

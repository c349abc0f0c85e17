import { quote, SafehedgeError } from "../base/errors.ts";
import { MOST_EXPERTS } from "../engine/options.ts";
import { isMissing } from "../formats/cells.ts";
import type { Table } from "../formats/table.ts";
import { asLabel, type Label, refuseDoubtful, whyNoForecast } from "./bystanders.ts";
import type { LayoutOptions } from "./dataset.ts";
import { Header, listed } from "./header.ts";
import { type ForecastColumn, readSuffixes } from "./intervals.ts";
import { type KeyColumns, takeKeyColumns } from "./key-columns.ts";
import { CATEGORY, MODEL, OUTCOME_FILE, plainName, QUANTILE, UNNAMED, VALUE } from "./names.ts";

/** What each column of one table is for. */
export interface Roles extends KeyColumns {
  readonly header: Header;
  /** In a long table, the column that names each row's expert. It then has one column of forecasts. */
  readonly model?: number;
  /** modeltime's: the number that tells models of one name apart, and the word that marks rows of outcomes. */
  readonly modelNumber?: number;
  readonly marker?: number;
  readonly quantile?: number;
  readonly category?: number;
  readonly forecasts: readonly ForecastColumn[];
  readonly labels: readonly Label[];
}

/** A file's name without its folder and endings. */
export function stemOf(path: string): string {
  return path.replace(/^.*[/\\]/, "").replace(/\.\w+(?:\.gz)?$/i, "");
}

/** Whether a user's list holds a name, whatever its case and spaces. */
export function nameTest(names: readonly string[] | undefined): (name: string) => boolean {
  const plain = new Set(names?.map((name) => plainName(name) || name));
  return (name) => plain.size > 0 && plain.has(plainName(name) || name);
}

export function assignRoles(table: Table, options: LayoutOptions, oneOfMany: boolean): Roles {
  const header = new Header(table, oneOfMany);
  const [isListed, isExcluded] = [nameTest(options.experts), nameTest(options.exclude)];
  for (const column of header.free()) {
    if (isExcluded(header.names[column])) header.leave(column, "--exclude");
    else if (UNNAMED.test(header.names[column]) && header.is(column, "empty")) header.take(column);
  }
  const keys = takeKeyColumns(header, options, (column) => isListed(header.names[column]));
  const long = takeLongColumns(header, keys, options);
  const inner = takeInnerKeys(header, keys.actual, long?.value, options);

  const labels: Label[] = [];
  const candidates: number[] = [];
  for (const column of header.free()) {
    const reason = isListed(header.names[column]) && !long ? undefined : whyNoForecast(header, column);
    const label = reason === undefined ? undefined : asLabel(header, column, keys.time);
    if (label) labels.push(options.series ? { column, sure: false } : label);
    if (reason === undefined) candidates.push(column);
    else header.leave(column, reason);
  }
  const roles = { header, ...keys, ...inner, labels };
  if (long) {
    for (const column of candidates) header.leave(column, `the forecasts are in ${header.show(long.value)}`);
    return { ...roles, ...long, forecasts: [{ expert: "", column: long.value }] };
  }
  if (
    oneOfMany &&
    OUTCOME_FILE.test(plainName(stemOf(table.name))) &&
    (keys.actual !== undefined ? namesOnlyOutcomes(table.name) : candidates.length === 1)
  ) {
    const actual = keys.actual ?? candidates[0];
    for (const column of candidates) if (column !== actual) header.leave(column, "this is the file of outcomes");
    return { ...roles, actual, forecasts: [] };
  }
  return { ...roles, forecasts: chooseForecasts(header, candidates, keys.actual, options, oneOfMany) };
}

function namesOnlyOutcomes(path: string): boolean {
  return !/forecast|pred|model|expert/i.test(stemOf(path));
}

function takeLongColumns(
  header: Header,
  { actual }: KeyColumns,
  options: LayoutOptions,
): (Pick<Roles, "model" | "modelNumber" | "marker"> & { value: number }) | undefined {
  const value = header.first(VALUE, (column) => !header.is(column, "text", "date")) ?? onlyNumbers(header);
  const model = header.first(MODEL, (column) => !header.is(column, "date") && column !== value);
  if (model === undefined || value === undefined) return undefined;
  // Beside other columns of numbers, a numeric `model` is one more expert.
  if (!header.is(model, "text") && header.table.sample[model].some((text) => /[.,]\d/.test(text))) return undefined;
  if (!header.is(model, "text", "mixed") && options.experts?.includes(header.names[model])) return undefined;
  const isModeltime = header.plain[model] === "model_desc";
  return {
    model: header.take(model),
    value: header.take(value),
    modelNumber: header.take(isModeltime ? header.first(["model_id"]) : undefined),
    marker: header.take(isModeltime && actual === undefined ? header.first(["key"]) : undefined),
  };
}

/** The one column of numbers beside a column of models' names, such as `sales`. */
function onlyNumbers(header: Header): number | undefined {
  if (header.first(MODEL, (column) => header.is(column, "text")) === undefined) return undefined;
  const numbers = header
    .free()
    .filter((column) => !QUANTILE.includes(header.plain[column]) && whyNoForecast(header, column) === undefined);
  return numbers.length === 1 ? numbers[0] : undefined;
}

/** The column that spreads one forecast over several rows, by level or by category. */
function takeInnerKeys(
  header: Header,
  actual: number | undefined,
  value: number | undefined,
  { loss }: LayoutOptions,
): Pick<Roles, "quantile" | "category"> {
  const { sample } = header.table;
  const isLevel = (text: string): boolean => /^(?:0?[.,]\d+|[\d.]+e-\d+|[\d.,]+ ?%|na|)$/i.test(text);
  const recurs = (column: number): boolean => 2 * new Set(sample[column]).size <= sample[column].length;
  const quantile = header.first(
    QUANTILE,
    (column) => value !== undefined || sample[column].every(isLevel) || recurs(column),
  );
  if (quantile !== undefined) return { quantile: header.take(quantile) };
  const scoresChances = loss === "log" || loss === "brier" || header.plain[value ?? -1]?.startsWith("prob");
  const category = header.first(CATEGORY, (column) => {
    const outcomes = actual === undefined ? [] : sample[actual].filter((text) => !isMissing(text));
    const categories = new Set(sample[column]);
    return (
      outcomes.every((text) => categories.has(text)) &&
      (scoresChances || (actual !== undefined && header.is(actual, "text")))
    );
  });
  return { category: header.take(category) };
}

export function refuseTwins(header: Header, columns: readonly number[]): void {
  const names = columns.map((column) => header.names[column]).sort();
  const twin = names.find((name, i) => name === names[i + 1]);
  if (twin !== undefined) header.refuse(`two columns are named ${quote(twin)}. Give each its own name`);
}

function chooseForecasts(
  header: Header,
  candidates: readonly number[],
  actual: number | undefined,
  options: LayoutOptions,
  oneOfMany: boolean,
): ForecastColumn[] {
  refuseTwins(header, candidates);
  const generic = oneOfMany ? header.first(VALUE, (column) => candidates.includes(column)) : undefined;
  // Prophet puts its components beside `yhat`.
  if (generic !== undefined && (candidates.length === 1 || header.plain[generic] === "yhat")) {
    for (const column of candidates)
      if (column !== generic) header.leave(column, `the forecasts are in ${header.show(generic)}`);
    return [{ expert: "", column: generic }];
  }
  const [isListed, isExcluded] = [nameTest(options.experts), nameTest(options.exclude)];
  const alone = oneOfMany && candidates.length === 1;
  const forecasts = readSuffixes(header.names, candidates).filter(({ expert, column }) => {
    const unwanted = isExcluded(expert)
      ? "--exclude"
      : options.experts && !alone && !isListed(expert)
        ? "not among --experts"
        : undefined;
    if (unwanted) header.leave(column, unwanted);
    return unwanted === undefined;
  });
  const points = forecasts.filter(({ level }) => level === undefined).map(({ column }) => column);
  if (points.length > MOST_EXPERTS) {
    throw new SafehedgeError(
      "limit",
      `${header.table.name}: there are more than ${MOST_EXPERTS} experts. Choose some with --experts.`,
    );
  }
  const unnamed = points.find((column) => header.names[column] === "");
  if (unnamed !== undefined)
    header.refuse(`column ${header.show(unnamed)} holds numbers. Name it in the header, or delete it`);
  if (!options.experts) refuseDoubtful(header, points, actual);
  return forecasts;
}

/** Refuses a flag that names a column which no table has. */
export function checkNamedColumns(tables: readonly Table[], options: LayoutOptions): void {
  const headers = tables.map((table) => new Header(table, false));
  // In a long table, the outcome may be one of the models.
  const long = headers.some((header) => header.first(MODEL, (column) => header.is(column, "text")) !== undefined);
  for (const flag of ["actual", "time", "cutoff", "series"] as const) {
    // A daily job keeps its flags, whether today's file holds forecasts, outcomes or both.
    if (options.partial && (flag === "actual" || flag === "cutoff")) continue;
    if (long && flag === "actual") continue;
    const missing = [options[flag] ?? []]
      .flat()
      .find((name) => headers.every((header) => header.called(name).length === 0));
    if (missing === undefined) continue;
    const columns = listed([...new Set(tables.flatMap(({ header }) => header))]);
    throw new SafehedgeError(
      "option",
      `${tables[0].name}: there is no column ${quote(missing)} for --${flag}. The columns are: ${columns}.`,
    );
  }
}

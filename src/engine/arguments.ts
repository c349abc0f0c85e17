import { type Problem, quote, SafehedgeError } from "../base/errors.ts";
import type { Shape } from "../losses/shape.ts";

/** A number, or any of the usual ways to say that it is missing. */
export type Value = number | null | undefined;

/** What makes forecasts more than single numbers. */
export interface Form {
  /** Rising quantile levels; each forecast is then one value per level. */
  levels?: ArrayLike<number>;
  /** Names of categories; each forecast is then one probability per category, and an outcome is an index. */
  categories?: readonly string[];
}

export function refuseOption(problem: string | Problem): never {
  throw new SafehedgeError("option", problem);
}

export function refuseInput(problem: string | Problem): never {
  throw new SafehedgeError("input", problem);
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** A copy of a list of distinct names. */
export function readNames(names: unknown, what: string): string[] {
  if (!Array.isArray(names) || names.length === 0 || names.some((name) => typeof name !== "string")) {
    refuseInput(`${what} must be an array of at least one name.`);
  }
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) refuseInput(`${what} has the name ${quote(name)} twice. Give each its own.`);
    seen.add(name);
  }
  return [...seen];
}

export function readValue(value: unknown, what: string): number {
  if (value === null || value === undefined) return Number.NaN;
  return typeof value === "number"
    ? value
    : refuseInput(`${what} is ${quote(value)}, not a number. Use NaN or null for missing.`);
}

/** `length` numbers as a Float64Array, without a copy if they already are one. */
export function readVector(values: unknown, length: number, what: string): Float64Array {
  if (!isList(values) || values.length !== length) {
    refuseInput(`${what} must be an array of ${length} numbers${isList(values) ? `, not ${values.length}` : ""}.`);
  }
  if (values instanceof Float64Array) return values;
  const vector = new Float64Array(length);
  for (let i = 0; i < length; i++) {
    const value = values[i];
    vector[i] = typeof value === "number" ? value : readValue(value, `${what}[${i}]`);
  }
  return vector;
}

/** Nested arrays of these sizes, or one flat array, as a row-major Float64Array. A missing row is all NaN. */
export function readGrid(values: unknown, sizes: readonly number[], what: string): Float64Array {
  const total = sizes.reduce((product, size) => product * size);
  const flat = !Array.isArray(values) || sizes.length === 1 || (values.length === total && !values.some(isList));
  if (flat) return readVector(values, total, what);
  if (values.length !== sizes[0]) refuseInput(`${what} must have ${sizes[0]} entries, not ${values.length}.`);
  const grid = new Float64Array(total).fill(Number.NaN);
  const rest = sizes.slice(1);
  values.forEach((row, i) => {
    if (row !== null && row !== undefined) grid.set(readGrid(row, rest, `${what}[${i}]`), (i * total) / sizes[0]);
  });
  return grid;
}

/** The shape that a form and a loss imply, with checked copies of the levels or categories. */
export function readForm(
  form: Form,
  loss: string | undefined,
): { shape: Shape; levels?: Float64Array; categories?: string[] } {
  if (form.levels && form.categories) refuseInput("Give levels or categories, not both.");
  if (form.categories) return { shape: "category", categories: readNames(form.categories, "categories") };
  if (!form.levels) return { shape: loss === "log" || loss === "brier" ? "event" : "point" };
  const levels = readVector(form.levels, form.levels.length, "levels").slice();
  if (levels.length === 0 || levels.some((level, k) => !(level > (levels[k - 1] ?? -1) && level >= 0 && level <= 1))) {
    refuseInput("levels must rise strictly, and lie from 0 to 1.");
  }
  return { shape: "quantile", levels };
}

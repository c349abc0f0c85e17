import { type Problem, quote, SafehedgeError } from "../base/errors.ts";
import type { Table } from "../formats/table.ts";
import type { LayoutOptions, Reading } from "./dataset.ts";
import { Header } from "./header.ts";
import { MAYBE_MODEL, MODEL, plainName } from "./names.ts";

// The names that users give in options.

const COLUMN_OPTIONS = [
  ...["actual", "time", "series", "cutoff", "window", "horizon"],
  ...["model", "value", "quantile", "category", "poolBy"],
] as (keyof LayoutOptions)[];
/** A daily job keeps its options, whether today's file holds forecasts, outcomes or both. */
const ALWAYS_PRESENT = ["time", "series"];

/** Whether a user's list holds a name, whatever its case and spaces. One that `isExact` means only itself. */
export function nameTest(
  names: readonly string[] | undefined,
  isExact: (name: string) => boolean = () => false,
): (name: string) => boolean {
  const exact = new Set(names);
  const plain = new Set(names?.filter((name) => !isExact(name)).map((name) => plainName(name) || name));
  return (name) => exact.has(name) || (plain.size > 0 && plain.has(plainName(name) || name));
}

export function unknownName(option: string, name: string, tables: readonly Table[], what = "column"): Problem {
  const among = [...new Set(tables.flatMap(({ header }) => header))];
  return {
    place: tables[0].name,
    option,
    cause: `names ${quote(name)}, but there is no such ${what}`,
    remedies: [{ advice: "Check its spelling", choose: { option, among } }],
  };
}

/** Refuses options that name a column which no table has. */
export function checkNamedColumns(tables: readonly Table[], options: LayoutOptions): void {
  const headers = tables.map((table) => new Header(table, false));
  // In a long table, the outcome may be one of the models.
  const isLong =
    options.model !== undefined ||
    headers.some(
      (header) => header.first([...MODEL, ...MAYBE_MODEL], (column) => header.is(column, "text")) !== undefined,
    );
  const problems = COLUMN_OPTIONS.filter((option) =>
    options.partial ? ALWAYS_PRESENT.includes(option) : !isLong || option !== "actual",
  ).flatMap((option) =>
    ([options[option] ?? []].flat() as string[])
      .filter((name) => headers.every((header) => header.called(name).length === 0))
      .map((name) => unknownName(option, name, tables)),
  );
  if (problems.length > 0) throw new SafehedgeError("option", problems);
}

/** A misspelled name among the experts or the excluded must not pass in silence. */
export function checkListed({ experts, leftOut }: Reading, tables: readonly Table[], options: LayoutOptions): void {
  const [isExpert, isExcluded] = [nameTest(experts), nameTest(options.exclude)];
  const isColumn = nameTest(tables.flatMap(({ header }) => header));
  const wasLeftOut = (name: string): boolean =>
    leftOut.some(({ what }) => what.toLowerCase().includes(name.toLowerCase()));
  const strangers = {
    experts: options.experts?.find((name) => !isExpert(name) && !isExcluded(name)),
    exclude: options.exclude?.find((name) => !isColumn(name) && !wasLeftOut(name)),
  };
  const problems = Object.entries(strangers).flatMap(([option, name]) =>
    name === undefined ? [] : [unknownName(option, name, tables, "column or model")],
  );
  if (problems.length > 0) throw new SafehedgeError("option", problems);
}

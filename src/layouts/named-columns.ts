import { quote, SafehedgeError } from "../base/errors.ts";
import type { Table } from "../formats/table.ts";
import type { Dataset, LayoutOptions } from "./dataset.ts";
import { Header, listed } from "./header.ts";
import { MAYBE_MODEL, MODEL, plainName } from "./names.ts";

// The names that users give in flags.

/** Whether a user's list holds a name, whatever its case and spaces. */
export function nameTest(names: readonly string[] | undefined): (name: string) => boolean {
  const plain = new Set(names?.map((name) => plainName(name) || name));
  return (name) => plain.size > 0 && plain.has(plainName(name) || name);
}

/** Refuses a flag that names a column which no table has. */
export function checkNamedColumns(tables: readonly Table[], options: LayoutOptions): void {
  const headers = tables.map((table) => new Header(table, false));
  // In a long table, the outcome may be one of the models.
  const long = headers.some(
    (header) => header.first([...MODEL, ...MAYBE_MODEL], (column) => header.is(column, "text")) !== undefined,
  );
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

/** A misspelled name in --experts or --exclude must not pass in silence. */
export function checkListed(dataset: Dataset, tables: readonly Table[], options: LayoutOptions): void {
  const { experts, leftOut } = dataset.describe();
  const isExpert = nameTest(experts);
  const isColumn = nameTest(tables.flatMap(({ header }) => header));
  const wasLeftOut = (name: string): boolean =>
    leftOut.some(({ what }) => what.toLowerCase().includes(name.toLowerCase()));
  const strangers = {
    experts: options.experts?.find((name) => !isExpert(name) && !nameTest(options.exclude)(name)),
    exclude: options.exclude?.find((name) => !isColumn(name) && !wasLeftOut(name)),
  };
  for (const [flag, name] of Object.entries(strangers)) {
    if (name === undefined) continue;
    throw new SafehedgeError(
      "option",
      `${tables[0].name}: there is no column or model ${quote(name)} for --${flag}. Check its spelling. The columns are: ${listed(tables[0].header)}.`,
    );
  }
}

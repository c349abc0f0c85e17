// Options for reading the input that a daily job takes from its earlier runs.
import { openTable } from "../formats/open-table.ts";
import type { TableSource } from "../formats/table.ts";
import { Header } from "../layouts/header.ts";
import { nameTest } from "../layouts/named-columns.ts";
import type { InputOptions } from "./options.ts";

/** Each says when the forecasts were made, so one takes the place of another. */
const MOMENTS = ["cutoff", "window", "horizon"] as const;
/** These apply only to an input that has their columns, since a file of outcomes alone lacks most. */
const COLUMNS = ["time", "series", ...MOMENTS, "model", "value", "quantile", "category", "poolBy"] as const;
/** What holds for one file or one day is not remembered, nor are the experts, which would hide a new one. */
const OTHERS = ["actual", "missing", "align", "modelId", "minTeams"] as const;

export type Remembered = Pick<InputOptions, (typeof COLUMNS | typeof OTHERS)[number] | "exclude">;

/** What to remember after a run with these options. */
export function toRemember(
  earlier: Remembered,
  given: InputOptions,
  knownExperts?: () => Iterable<string>,
): Remembered {
  const newMoments = MOMENTS.some((option) => given[option] !== undefined);
  const kept: Remembered = {
    ...earlier,
    ...(newMoments && { cutoff: undefined, window: undefined, horizon: undefined }),
  };
  // An expert with a record is left out for a day, while it is broken. Any other column is left out for good.
  const fresh = given.exclude?.filter((name) => !earlier.exclude?.includes(name)) ?? [];
  const hasRecord = nameTest(fresh.length > 0 ? [...new Set(knownExperts?.())] : []);
  const isWanted = nameTest(given.experts);
  const exclude = [...(earlier.exclude ?? []), ...fresh.filter((name) => !hasRecord(name))].filter(
    (name) => !isWanted(name),
  );
  const entries = [...COLUMNS, ...OTHERS].map((option) => [option, given[option] ?? kept[option]]);
  return Object.fromEntries(
    [...entries, ["exclude", exclude.length > 0 ? exclude : undefined]].filter(([, value]) => value !== undefined),
  );
}

/** The remembered options that these tables can use and that the caller has not given. A hub has no tables. */
export async function toRecall(
  remembered: Remembered,
  given: InputOptions,
  sources: readonly TableSource[] | undefined,
): Promise<Remembered> {
  const { exclude = [], modelId, minTeams, ...ofTables } = remembered;
  const missed = (options: Remembered): [string, unknown][] =>
    Object.entries(options).filter(
      ([option, value]) => value !== undefined && given[option as keyof Remembered] === undefined,
    );
  const isColumn = (option: string): boolean => COLUMNS.some((one) => one === option);
  const wanted = missed(sources ? ofTables : { modelId, minTeams, actual: ofTables.actual, missing: ofTables.missing });
  const headers: Header[] = [];
  if (wanted.some(([option]) => isColumn(option)))
    for (const source of sources ?? []) headers.push(new Header(await openTable(source, given), false));
  const isThere = (name: unknown): boolean => headers.some((header) => header.called(name as string).length > 0);
  const recalled = wanted.filter(([option, value]) => !isColumn(option) || [value].flat().every(isThere));
  const further = exclude.filter((name) => !given.exclude?.includes(name));
  return Object.fromEntries(
    further.length > 0 ? [...recalled, ["exclude", [...(given.exclude ?? []), ...further]]] : recalled,
  );
}

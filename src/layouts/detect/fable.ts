import type { Table } from "../../formats/table.ts";
import type { LayoutOptions } from "../dataset.ts";
import { nameTest } from "../named-columns.ts";

// A table of R's fable has its keys, `.model`, the index, a column of distributions and `.mean`, in that order.

/** fable names its column of distributions, such as `N(3, 0.5)`, after what was forecast. */
export function fableResponse({ header, sample }: Table): string | undefined {
  if (!header.includes(".model") || !header.includes(".mean")) return undefined;
  return header.find(
    (name, column) => name !== ".model" && /^(?:\w+\(.*\d.*\)|sample\[\d+\])$/.test(sample[column][0]),
  );
}

/** The keys that tell a fable's series apart, if it has several. */
export function fableKeys(table: Table, { exclude, window }: LayoutOptions): string[] | undefined {
  const { header, sample, kinds } = table;
  if (fableResponse(table) === undefined) return undefined;
  const hasOtherRole = nameTest([...(exclude ?? []), window ?? ".id"]);
  const keys = [...header.keys()].filter(
    (column) => column < header.indexOf(".model") && kinds[column] === "text" && !hasOtherRole(header[column]),
  );
  return keys.some((column) => new Set(sample[column]).size > 1) ? keys.map((column) => header[column]) : undefined;
}

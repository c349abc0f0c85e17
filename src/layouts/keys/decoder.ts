import { quote } from "../../base/errors.ts";
import { tidyName } from "../../formats/cells.ts";
import type { Coded } from "../../formats/table.ts";

/** So many names are searched for two that look alike. */
const COMPARED_NAMES = 10_000;

/** What each code of a column stands for. It is worked out once for each, at its first row. */
export class Decoder<T> {
  private readonly known = new Map<readonly string[], T[]>();

  constructor(private readonly meaning: (name: string, row: number) => T) {}

  of({ codes, texts }: Coded): T[] {
    const known = this.known.get(texts) ?? [];
    this.known.set(texts, known);
    const values = new Array<T>(codes.length);
    for (let row = 0; row < codes.length; row++) {
      known[codes[row]] ??= this.meaning(tidyName(texts[codes[row]]), row);
      values[row] = known[codes[row]];
    }
    return values;
  }
}

/** A note on two of these series or models whose names differ only in case, width or a last full stop. */
export function lookalikes(names: readonly string[], what: string): string[] {
  const seen = new Map<string, string>();
  for (const name of names.slice(0, COMPARED_NAMES)) {
    const loose = name.normalize("NFKC").toLowerCase().replace(/\.$/, "");
    const other = seen.get(loose) ?? name;
    if (other !== name)
      return [`The ${what} ${quote(other)} and ${quote(name)} are kept apart. If they are one, spell them alike.`];
    seen.set(loose, name);
  }
  return [];
}

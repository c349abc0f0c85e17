import { counted } from "../../base/text.ts";
import type { LeftOut } from "../../formats/table.ts";

const MOST_NAMES = 5;

interface Entry {
  count: number;
  readonly unit: string;
  readonly reason: string;
  readonly models: Set<string>;
  readonly example: string | undefined;
}

function named(models: readonly string[]): string {
  if (models.length <= MOST_NAMES) return models.join(", ");
  return `${models.slice(0, MOST_NAMES - 1).join(", ")} and ${models.length - MOST_NAMES + 1} other models`;
}

/** Counts what was left out by reason, since a season would otherwise fill thousands of lines. */
export class Tally {
  private readonly entries = new Map<string, Entry>();

  add(count: number, unit: string, reason: string, models: Iterable<string>, example?: string): void {
    const key = `${unit}\n${reason}`;
    const entry = this.entries.get(key) ?? { count: 0, unit, reason, models: new Set(), example };
    this.entries.set(key, entry);
    entry.count += count;
    for (const model of models) entry.models.add(model);
  }

  include(other: Tally): this {
    for (const { count, unit, reason, models, example } of other.entries.values())
      this.add(count, unit, reason, models, example);
    return this;
  }

  list(): LeftOut[] {
    return [...this.entries.values()].map(({ count, unit, reason, models, example }) => ({
      what: counted(count, unit) + (models.size > 0 ? ` of ${named([...models].sort())}` : ""),
      reason: example === undefined ? reason : `${reason} (${count > 1 ? "first at " : ""}${example})`,
    }));
  }
}

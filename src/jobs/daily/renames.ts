import { quote, SafehedgeError } from "../../base/errors.ts";
import type { Settings } from "../../engine/settings.ts";
import type { Mixture } from "../../methods/parameter.ts";
import type { PoolLine, SeriesLine, StateHeader } from "./state-format.ts";

/** Gives experts new names in all that a state holds of them. Their records stay. */
export class Renames {
  private readonly names: ReadonlyMap<string, string>;
  /** Every stored name, as it was. */
  private readonly stored = new Set<string>();

  /** `names` has each new name by the old one. */
  constructor(names: Readonly<Record<string, string>> = {}) {
    this.names = new Map(Object.entries(names).filter(([old, name]) => old !== name));
  }

  ofSettings(settings: Settings): Settings {
    const renamed = (weights: Mixture): Mixture =>
      Object.fromEntries(Object.entries(weights).map(([name, weight]) => [this.names.get(name) ?? name, weight]));
    const { baseline, prior } = settings;
    return {
      ...settings,
      baseline: typeof baseline === "string" ? baseline : renamed(baseline),
      prior: prior && renamed(prior),
    };
  }

  ofPool<T extends Pick<PoolLine, "experts">>(pool: T): T {
    return { ...pool, experts: this.ofList(pool.experts) };
  }

  ofSeries(line: SeriesLine): SeriesLine {
    const { pool, account, journal } = line;
    return { ...line, pool: pool && this.ofPool(pool), account: this.ofPool(account), journal: this.ofPool(journal) };
  }

  /** Call it once all lines have passed. The same command may be given again, when its renames are already done. */
  firstNames(earlier: StateHeader["firstNames"] = [], what: string): Map<string, string> {
    const first = new Map(earlier);
    for (const [old, name] of this.names) {
      if (this.stored.has(old) === this.stored.has(name)) {
        const cause = this.stored.has(old)
          ? `${what} has both ${quote(old)} and ${quote(name)}, and two records cannot be merged`
          : `${what} has no expert ${quote(old)} to rename`;
        throw new SafehedgeError("state", {
          cause,
          remedies: [{ advice: "To go on without renaming", unset: ["rename"] }],
        });
      }
      if (!this.stored.has(old)) continue;
      first.set(name, first.get(old) ?? old);
      first.delete(old);
    }
    return first;
  }

  private ofList(experts: readonly string[]): readonly string[] {
    if (this.names.size === 0) return experts;
    const renamed = experts.map((name) => this.names.get(name) ?? name);
    for (const name of experts) this.stored.add(name);
    if (new Set(renamed).size === renamed.length) return renamed;
    const twice = renamed.find((name, i) => renamed.indexOf(name) < i);
    throw new SafehedgeError("state", {
      cause: `Two experts would both be called ${quote(twice)}, and their records cannot be merged`,
      remedies: [{ advice: "To go on without renaming", unset: ["rename"] }],
    });
  }
}

import { KeyIndex, reaching } from "./key-index.ts";

/** The version of an outcome whose source has no versions. */
export const UNVERSIONED = -Infinity;

/**
 * Outcomes that stand apart from their forecasts, in all their versions, for forecasts to look up by their keys.
 * Both sides number an outcome's keys through `index`, which gives its entry.
 */
export class OutcomeJoin {
  readonly index = new KeyIndex();
  /** An entry's versions are chained from the newest. Links hold a version's number plus 1, or 0 at the end. */
  private newest = new Int32Array(0);
  private links = new Int32Array(0);
  private versions = new Float64Array(0);
  private values = new Float64Array(0);
  private length = 0;

  /** Where a version already has another value, `reconcile` gives the one to keep, or NaN for neither, or throws. */
  add(entry: number, value: number, version: number, reconcile: (kept: number, value: number) => number): void {
    if (Number.isNaN(value)) return;
    this.newest = reaching(this.newest, entry);
    let [later, at] = [-1, this.newest[entry] - 1];
    for (; at >= 0 && this.versions[at] > version; at = this.links[at] - 1) later = at;
    if (at >= 0 && this.versions[at] === version) {
      if (this.values[at] !== value) this.values[at] = reconcile(this.values[at], value);
      return;
    }
    const added = this.length++;
    this.links = reaching(this.links, added);
    this.versions = reaching(this.versions, added);
    this.values = reaching(this.values, added);
    this.links[added] = at + 1;
    this.versions[added] = version;
    this.values[added] = value;
    if (later < 0) this.newest[entry] = added + 1;
    else this.links[later] = added + 1;
  }

  /** An entry's outcome in the newest version that counts, by default of all. It is NaN for the entry -1. */
  outcome(entry: number, counts?: (version: number) => boolean): number {
    for (let at = this.newestOf(entry); at >= 0; at = this.links[at] - 1) {
      if (!counts || counts(this.versions[at])) return this.values[at];
    }
    return Number.NaN;
  }

  /** The first version that has an entry's outcome, or NaN. */
  firstVersion(entry: number): number {
    let version = Number.NaN;
    for (let at = this.newestOf(entry); at >= 0; at = this.links[at] - 1) version = this.versions[at];
    return version;
  }

  private newestOf(entry: number): number {
    return entry >= 0 && entry < this.newest.length ? this.newest[entry] - 1 : -1;
  }
}

import { quote, type Remedy, SafehedgeError } from "../../base/errors.ts";
import { PERIODS, type Period } from "../dataset.ts";
import { listed } from "../header.ts";
import { startOf } from "../keys/periods.ts";
import type { KeyIndex } from "../pivot/key-index.ts";
import type { Pivot } from "../pivot/pivot.ts";
import type { RowKeys } from "./row-keys.ts";

// One source may date a month by its first day and another by its last. Then nothing joins, though nothing fails.

/** With more sets of experts that never meet, the series plainly have experts of their own. */
const MOST_SETS = 50;

/** Some entries of an index. */
interface Entries {
  readonly index: KeyIndex;
  readonly entries: readonly number[];
}

function targetsOf({ index, entries }: Entries, period?: Period): Set<string> {
  const timeOf = (entry: number): number => (period ? startOf(period, index.time(entry)) : index.time(entry));
  return new Set(entries.map((entry) => `${index.series(entry)} ${timeOf(entry)}`));
}

/** The places of two sets that forecast the same series and time. */
function twoThatMeet(sets: readonly Set<string>[]): [number, number] | undefined {
  const owners = new Map<string, number>();
  for (const [place, targets] of sets.entries()) {
    for (const target of targets) {
      if (owners.has(target)) return [owners.get(target) as number, place];
      owners.set(target, place);
    }
  }
  return undefined;
}

/** The shortest period in which these sets meet most, while each keeps its own times apart. */
export function commonPeriod(sets: readonly Entries[]): { remedy: Remedy; pair: [number, number] } | undefined {
  const sizes = sets.map((set) => targetsOf(set).size);
  let best: { period: Period; pair: [number, number]; targets: number } | undefined;
  for (const period of PERIODS) {
    const aligned = sets.map((set) => targetsOf(set, period));
    if (aligned.some(({ size }, place) => size < sizes[place])) break;
    const [pair, targets] = [twoThatMeet(aligned), new Set(aligned.flatMap((set) => [...set])).size];
    if (pair && targets < (best?.targets ?? Infinity)) best = { period, pair, targets };
  }
  if (!best) return undefined;
  return {
    pair: best.pair,
    remedy: { advice: `If times in the same ${best.period} are one`, set: { align: best.period } },
  };
}

/** The rows of each set of experts who share rows with each other, directly or not. Nothing if all are one set. */
export function separateSets(pivot: Pivot, length: number): number[][] {
  const parents = pivot.experts.items.map((_, expert) => expert);
  const rootOf = (expert: number): number => {
    let root = expert;
    while (parents[root] !== root) root = parents[root] = parents[parents[root]];
    return root;
  };
  const sets = new Map<number, number[]>();
  let count = parents.length;
  for (let row = 0; row < length && count > 1; row++) {
    const experts = pivot.expertsIn(row);
    for (let i = 1; i < experts.length; i++) {
      const [one, other] = [rootOf(experts[0]), rootOf(experts[i])];
      parents[other] = one;
      if (one !== other) count--;
    }
  }
  for (let row = 0; row < length && count > 1 && count <= MOST_SETS; row++) {
    const [expert] = pivot.expertsIn(row);
    if (expert !== undefined && !sets.get(rootOf(expert))?.push(row)) sets.set(rootOf(expert), [row]);
  }
  return [...sets.values()];
}

/** Asks about experts who are never combined, because their times or cutoffs are written differently. */
export function checkExpertsMeet(rows: RowKeys, pivot: Pivot, apart: readonly number[][], isDated: boolean): void {
  const sets = apart.map((entries) => ({ index: rows.index, entries }));
  if (sets.length < 2) return;
  const sameTimes = twoThatMeet(sets.map((set) => targetsOf(set)));
  const common = sameTimes || !isDated ? undefined : commonPeriod(sets);
  const pair = sameTimes ?? common?.pair;
  if (!pair) return;
  const firsts = pair.map((place) => sets[place].entries[0]);
  const [one, other] = firsts.map((row) => quote(pivot.experts.items[pivot.expertsIn(row)[0]]));
  const what = sameTimes ? "cutoff" : "time";
  throw new SafehedgeError("input", {
    place: rows.place(firsts[1]),
    cause: `${other} never has the same ${what} as ${one}, which starts at ${rows.place(firsts[0])}, so they would never be combined`,
    remedies: [
      common?.remedy ?? { advice: "Give forecasts that were made together the same cutoff" },
      {
        advice: `If their ${what}s are meant to differ`,
        ...(common ? { set: { align: "none" } } : { choose: { option: "align", among: ["none"] } }),
      },
    ],
  });
}

/** Refuses a future whose experts have other names than those of its history, since nothing learned would reach it. */
export function checkExpertsHaveHistory(
  rows: RowKeys,
  pivot: Pivot,
  apart: readonly number[][],
  actual: Float64Array,
): void {
  const isScored = (set: readonly number[]): boolean => set.some((row) => !Number.isNaN(actual[row]));
  const scored = new Map(apart.filter(isScored).flatMap((set) => set.map((row) => [rows.index.series(row), row])));
  const future = apart.find((set) => !isScored(set) && scored.has(rows.index.series(set[0])))?.[0];
  if (future === undefined) return;
  const [now, before] = [future, scored.get(rows.index.series(future)) as number].map((row) =>
    listed(
      pivot
        .expertsIn(row)
        .map((expert) => pivot.experts.items[expert])
        .sort(),
    ),
  );
  throw new SafehedgeError("input", {
    place: rows.place(future),
    cause: `none of ${now} has a history, which is that of ${before}`,
    remedies: [
      { advice: "Give each model one name in all files" },
      { advice: "If they are new, name all experts", choose: { option: "experts", among: pivot.experts.items } },
    ],
  });
}

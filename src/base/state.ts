/**
 * Everything that a component has learned: an object whose own properties are numbers, Float64Arrays, or further
 * trees (arrays and class instances too). Its shape must follow from the settings and the number of experts alone,
 * because a snapshot is restored by building the same component again and filling its tree.
 */
export type StateTree = object;

type Branch = Record<string, unknown>;

/** A state has the same few kinds of branch thousands of times, so their keys are sorted once. */
const sortedKeys = new Map<string, { readonly keys: string[]; readonly sorted: string[] }[]>();

/** The keys in the order of their names, so that the order of declaration is not part of the format. */
function keysOf(tree: StateTree): string[] {
  const keys = Object.keys(tree);
  if (Array.isArray(tree)) return keys;
  const alike = sortedKeys.get(keys[0]) ?? [];
  const known = alike.find((one) => one.keys.length === keys.length && one.keys.every((key, i) => key === keys[i]));
  if (known) return known.sorted;
  const sorted = keys.toSorted();
  sortedKeys.set(keys[0], [...alike, { keys, sorted }]);
  return sorted;
}

/** All the numbers of a tree, added to a list. */
export function flatten(tree: StateTree, numbers: number[] = []): number[] {
  for (const key of keysOf(tree)) {
    const child = (tree as Branch)[key];
    if (typeof child === "number") numbers.push(child);
    else if (child instanceof Float64Array) for (let i = 0; i < child.length; i++) numbers.push(child[i]);
    else if (child !== undefined) flatten(child as StateTree, numbers);
  }
  return numbers;
}

/** Fills a tree from this position on, and returns the position after it. */
function fillFrom(tree: StateTree, numbers: readonly number[], from: number): number {
  let at = from;
  for (const key of keysOf(tree)) {
    const child = (tree as Branch)[key];
    if (typeof child === "number") (tree as Branch)[key] = keepWhole(numbers[at++]);
    else if (child instanceof Float64Array) for (let i = 0; i < child.length; i++) child[i] = numbers[at++];
    else if (child !== undefined) at = fillFrom(child as StateTree, numbers, at);
  }
  return at;
}

/** The same number, as an integer where it is one, which keeps the loops that it bounds on the fast path. */
export function keepWhole(value: number): number {
  return Object.is(value | 0, value) ? value | 0 : value;
}

/** The inverse of `flatten`. It returns false, and leaves the tree unusable, if the numbers do not fit it. */
export function refill(tree: StateTree, numbers: readonly number[]): boolean {
  return fillFrom(tree, numbers, 0) === numbers.length;
}

/** The leaves of a tree whose branches and vectors stay the same objects, listed once for quick copying. */
export class Leaves {
  private readonly numbers: { readonly branch: Branch; readonly key: string; readonly at: number }[] = [];
  private readonly vectors: { readonly vector: Float64Array; readonly at: number }[] = [];
  private size = 0;

  constructor(tree: StateTree) {
    this.list(tree as Branch);
  }

  /** Copies the tree out, if there is somewhere to, and then fills it. Both are in the order of `flatten`. */
  exchange(out: Float64Array | undefined, given: Float64Array): void {
    const kept = out ?? new Float64Array(this.size);
    for (const { branch, key, at } of this.numbers) {
      const value = branch[key] as number;
      kept[at] = value;
      if (!Object.is(value, given[at])) branch[key] = keepWhole(given[at]);
    }
    for (const { vector, at } of this.vectors) {
      kept.set(vector, at);
      for (let i = 0; i < vector.length; i++) vector[i] = given[at + i];
    }
  }

  private list(branch: Branch): void {
    for (const key of keysOf(branch)) {
      const child = branch[key];
      if (typeof child === "number") this.numbers.push({ branch, key, at: this.size++ });
      else if (child instanceof Float64Array) {
        this.vectors.push({ vector: child, at: this.size });
        this.size += child.length;
      } else if (child !== undefined) this.list(child as Branch);
    }
  }
}

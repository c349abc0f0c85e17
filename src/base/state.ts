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

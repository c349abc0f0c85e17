/**
 * Everything that a component has learned: an object whose own properties are numbers, Float64Arrays, or further
 * trees (arrays and class instances too). Its shape must follow from the settings and the number of experts alone,
 * because a snapshot is restored by building the same component again and filling its tree.
 */
export type StateTree = object;

type Branch = Record<string, unknown>;

/** Visits the leaves in the order of their names, so that the order of declaration is not part of the format. */
function eachLeaf(tree: StateTree, visit: (branch: Branch, key: string) => void): void {
  const branch = tree as Branch;
  for (const key of Array.isArray(tree) ? Object.keys(tree) : Object.keys(tree).sort()) {
    const child = branch[key];
    if (typeof child === "number" || child instanceof Float64Array) visit(branch, key);
    else if (child !== undefined) eachLeaf(child as StateTree, visit);
  }
}

function sizeOf(tree: StateTree): number {
  let size = 0;
  eachLeaf(tree, (branch, key) => {
    size += (branch[key] as Float64Array).length ?? 1;
  });
  return size;
}

/** All the numbers of a tree in one vector. */
export function flatten(tree: StateTree): Float64Array {
  const numbers = new Float64Array(sizeOf(tree));
  let at = 0;
  eachLeaf(tree, (branch, key) => {
    const leaf = branch[key] as number | Float64Array;
    if (typeof leaf === "number") numbers[at++] = leaf;
    else {
      numbers.set(leaf, at);
      at += leaf.length;
    }
  });
  return numbers;
}

/** The inverse of `flatten`. It returns false, and changes nothing, if the numbers do not fit the tree. */
export function refill(tree: StateTree, numbers: Float64Array): boolean {
  if (numbers.length !== sizeOf(tree)) return false;
  let at = 0;
  eachLeaf(tree, (branch, key) => {
    const leaf = branch[key] as number | Float64Array;
    if (typeof leaf === "number") branch[key] = numbers[at++];
    else for (let i = 0; i < leaf.length; i++) leaf[i] = numbers[at++];
  });
  return true;
}

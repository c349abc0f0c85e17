import { decodeNumbers, encodeNumbers } from "./encoding.ts";
import { quote, SafehedgeError } from "./errors.ts";

/**
 * Everything that a learner has learned: an object whose own properties are numbers, Float64Arrays, arrays of numbers,
 * or further trees. It is restored by building the same learner again and filling its tree, field by field.
 */
export type StateTree = object;

/** A tree's numbers, by the path to each field, such as `rule.regret`. */
export type Fields = Readonly<Record<string, string>>;

type Branch = Record<string, unknown>;
type Leaf = number | Float64Array | number[];

function isLeaf(value: unknown): value is Leaf {
  const isNumbers = Array.isArray(value) && value.every((item) => typeof item === "number");
  return typeof value === "number" || value instanceof Float64Array || isNumbers;
}

function forEachLeaf(
  tree: StateTree,
  prefix: string,
  visit: (path: string, branch: Branch, key: string) => void,
): void {
  for (const [key, child] of Object.entries(tree)) {
    if (isLeaf(child)) visit(prefix + key, tree as Branch, key);
    else if (Array.isArray(child) || Object.prototype.toString.call(child) === "[object Object]") {
      forEachLeaf(child, `${prefix}${key}.`, visit);
    } else if (child !== undefined) {
      throw new SafehedgeError(
        "state",
        `The field ${quote(prefix + key)} of the method's state cannot be stored. Keep only numbers, Float64Arrays, and arrays or objects of those.`,
      );
    }
  }
}

export function saveFields(tree: StateTree): Fields {
  const fields: Record<string, string> = {};
  forEachLeaf(tree, "", (path, branch, key) => {
    const leaf = branch[key] as Leaf;
    fields[path] = encodeNumbers(typeof leaf === "number" ? [leaf] : leaf);
  });
  return fields;
}

/** Fills a tree. It returns false, and leaves the tree unusable, unless both have the same fields, of the same sizes. */
export function restoreFields(tree: StateTree, fields: Fields): boolean {
  let left = Object.keys(fields).length;
  let fits = true;
  forEachLeaf(tree, "", (path, branch, key) => {
    const leaf = branch[key] as Leaf;
    const numbers = Object.hasOwn(fields, path) ? decodeNumbers(fields[path]) : undefined;
    left--;
    if (numbers && Array.isArray(leaf)) Object.assign(leaf, numbers, { length: numbers.length });
    else if (numbers?.length !== (typeof leaf === "number" ? 1 : leaf.length)) fits = false;
    else if (typeof leaf === "number") branch[key] = keepWhole(numbers[0]);
    else (leaf as Float64Array).set(numbers);
  });
  return fits && left === 0;
}

/** The same number, as an integer where it is one, which keeps the loops that it bounds on the fast path. */
export function keepWhole(value: number): number {
  return Object.is(value | 0, value) ? value | 0 : value;
}

import { quote, SafehedgeError } from "../base/errors.ts";
import { auto } from "./auto.ts";
import { exponentialWeights } from "./exponential-weights.ts";
import { greedy } from "./greedy.ts";
import type { Method } from "./method.ts";
import { operaMethods } from "./opera.ts";
import { paperMethods } from "./paper.ts";
import { average, median } from "./plain.ts";

/** The one table of methods, behind the help, the checks, `compare`, `attack` and the conformance tests. */
export const methods: readonly Method[] = [
  auto,
  average,
  median,
  greedy,
  exponentialWeights,
  ...paperMethods,
  ...operaMethods,
];

/** A method of the table by name, or the caller's own. */
export function findMethod(wanted: string | Method): Method {
  if (typeof wanted === "object" && (wanted?.rule || wanted?.forecaster || wanted?.learner)) return wanted;
  const method = methods.find(({ name }) => name === wanted);
  if (method) return method;
  const names = methods.map(({ name }) => name).join(", ");
  throw new SafehedgeError("option", `There is no method ${quote(wanted)}. Use one of: ${names}.`);
}

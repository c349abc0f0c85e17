import type { AttackOptions } from "../../analysis/attack.ts";

export interface Contender {
  readonly name: string;
  readonly options: AttackOptions;
}

/** The three that the lab sets against each other. Without `alpha`, exponential weights take their tuned rate. */
export function contenders(rounds: number, alpha?: number): Contender[] {
  // The paper's bad sequence stops once its point is proved, which is too soon to watch.
  const shared = { rounds, badSequence: { stop: false } };
  return [
    { name: "Exponential weights", options: { ...shared, method: "ew", alpha } },
    { name: "Phased Aggression", options: { ...shared, method: "phased-aggression" } },
    { name: "The net", options: shared },
  ];
}

import { Scratch } from "../base/vectors.ts";
import type { Feedback, Rule } from "./rule.ts";

const scratch = new Scratch();

/**
 * A learning rate that tunes itself (after Cesa-Bianchi, Mansour and Stoltz, 2007). It shrinks with the variance of
 * the gains under the rule's own weights, so it needs no horizon and no unit. It is its own state tree.
 */
export class VarianceRate {
  variance = 0;

  /** The rate for finding the best among e^`complexity` rivals. It is 0 until the experts have differed. */
  rate(complexity: number): number {
    return this.variance > 0 ? Math.sqrt(complexity / this.variance) : 0;
  }

  /** Call it before the rule learns from the same feedback. */
  observe(rule: Rule, experts: number, { gains, awake, own, scale }: Feedback): void {
    const weights = scratch.take(experts);
    const mass = rule.weigh(awake, weights);
    let squares = 0;
    for (let i = 0; i < experts; i++) squares += weights[i] * (scale * (gains[i] - own)) ** 2;
    if (mass > 0) this.variance += squares / mass;
  }
}

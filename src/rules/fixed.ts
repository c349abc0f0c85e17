import { EMPTY } from "../base/vectors.ts";
import { type Rule, weighBy } from "./rule.ts";

/** Plays its prior for ever. */
export class Fixed implements Rule {
  readonly state = {};
  private prior = EMPTY;

  resize(prior: Float64Array): void {
    this.prior = prior;
  }

  weigh(awake: Float64Array, weights: Float64Array): number {
    return weighBy(this.prior, awake, weights);
  }

  update(): void {
    // There is nothing to learn.
  }
}

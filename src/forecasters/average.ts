import type { Row } from "./forecaster.ts";
import { Memoryless } from "./memoryless.ts";

/** The plain mean of the experts who are awake. */
export class Average extends Memoryless {
  propose({ mean, width }: Row, into: Float64Array): void {
    into[0] = mean[0];
    for (let k = 1; k < width; k++) into[k] = mean[k];
  }

  explain({ experts, awake, present }: Row, weights: Float64Array): number {
    for (let i = 0; i < experts; i++) weights[i] = awake[i] > 0 ? 1 / present : 0;
    return 0;
  }
}

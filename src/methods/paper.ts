import type { Method } from "./method.ts";

export interface PaperOptions {
  /** The seed of Follow the Perturbed Leader's noise. */
  seed?: number;
}

export const paperMethods: readonly Method[] = [];

import type { Loss } from "./loss.ts";

/** Losses for the probability of an event, by name. The first is the default. */
export const eventLosses: ReadonlyMap<string, Loss> = new Map();

/** Losses for probabilities of categories, by name. The first is the default. */
export const categoryLosses: ReadonlyMap<string, Loss> = new Map();

import type { Remedy } from "./errors.ts";

/** A remedy adds to these lists. It replaces any other option. */
const CUMULATIVE = ["exclude", "missing"];

/** Whether a remedy can be applied without asking anyone. */
export function isReady({ set = {}, unset = [], choose }: Remedy): boolean {
  return choose === undefined && Object.keys(set).length + unset.length > 0;
}

/** Options with a remedy applied. */
export function withRemedy<T extends object>(options: T, { set = {}, unset = [] }: Remedy): T {
  const changed: Record<string, unknown> = { ...options } as Record<string, unknown>;
  for (const option of unset) delete changed[option];
  for (const [option, value] of Object.entries(set))
    changed[option] = CUMULATIVE.includes(option) ? [...new Set([changed[option] ?? [], value].flat())] : value;
  return changed as T;
}

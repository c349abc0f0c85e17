import type { TableSource } from "./table.ts";

/** The share of the input that the current reading has consumed. */
export function shareRead(sources: readonly TableSource[]): number {
  const size = sources.reduce((total, source) => total + source.size, 0);
  return size > 0 ? sources.reduce((total, source) => total + source.position, 0) / size : 0;
}

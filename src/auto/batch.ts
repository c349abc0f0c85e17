import type { Batch } from "../learners/learner.ts";

/** The entry after the last one of the series that starts at entry `from`. */
export function endOfSeries({ length, rounds }: Batch, from: number): number {
  const { series } = rounds[from];
  let end = from + 1;
  while (end < length && rounds[end].series === series) end++;
  return end;
}

export function countSeries(batch: Batch): number {
  let count = 0;
  for (let from = 0; from < batch.length; from = endOfSeries(batch, from)) count++;
  return count;
}

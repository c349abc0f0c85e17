/** What single precision keeps of a number, with room for a few operations. */
export const SINGLE_PRECISION = 1e-6;
const MOST_DECIMALS = 8;

/** The most that rounding can have moved these numbers: half a unit in the last place that any of them uses. */
export function roundingOf(values: Iterable<number>): number {
  let scale = 1;
  for (const value of values) {
    while (Math.abs(Math.round(value * scale) / scale - value) > 0) {
      scale *= 10;
      if (scale > 10 ** MOST_DECIMALS) return 0;
    }
  }
  return 0.5 / scale;
}

/** Of two spellings of one outcome, the more exact. If they differ by more than rounding, NaN. */
export function moreExact(one: number, other: number): number {
  const [fine, coarse] = [one, other].sort((a, b) => roundingOf([a]) - roundingOf([b]) || a - b);
  const [gap, size] = [Math.abs(fine - coarse), Math.abs(fine)];
  // 1.4 does round to 1, but in so few digits another outcome is likelier.
  const allowed = Math.min(roundingOf([coarse]), 0.05 * size) + SINGLE_PRECISION * size;
  return gap <= allowed || gap < 1e-12 ? fine : Number.NaN;
}

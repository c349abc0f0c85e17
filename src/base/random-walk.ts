/** Expectations over S, the sum of `steps` fair steps of ±1. Each costs O(√steps). */

const SMALL = 32;
const smallLogFactorials = [0];
for (let n = 1; n < SMALL; n++) smallLogFactorials.push(smallLogFactorials[n - 1] + Math.log(n));

function logFactorial(n: number): number {
  if (n < SMALL) return smallLogFactorials[n];
  const stirling = (1 / 12 - (1 / 360 - 1 / (1260 * n * n)) / (n * n)) / n;
  return (n + 0.5) * Math.log(n) - n + Math.log(2 * Math.PI) / 2 + stirling;
}

/** The mean of S − level, held between 0 and `cap`. The level must be at least −1, so that the terms only fall. */
function cappedExcess(steps: number, level: number, cap: number): number {
  let ups = Math.floor((steps + level) / 2) + 1;
  if (ups > steps) return 0;
  let chance = Math.exp(logFactorial(steps) - logFactorial(ups) - logFactorial(steps - ups) - steps * Math.LN2);
  let total = 0;
  for (; chance > 1e-17 * total; ups++) {
    total += chance * Math.min(cap, 2 * ups - steps - level);
    chance *= (steps - ups) / (ups + 1);
  }
  return total;
}

/** The mean of max(S − level, 0), for a level of at least 0. */
export function meanExcess(steps: number, level: number): number {
  return cappedExcess(steps, level, Infinity);
}

/** The chance that S, blurred evenly by ±1, exceeds the level. */
export function chanceAbove(steps: number, level: number): number {
  return level < 0 ? 1 - chanceAbove(steps, -level) : cappedExcess(steps, level - 1, 2) / 2;
}

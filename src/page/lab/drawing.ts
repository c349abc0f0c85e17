/** A drawing is this many evenly spaced heights from -1 to 1: how far A is ahead of B as the rounds pass. */
export const KNOTS = 49;

/** The lead at the top of a drawing. */
export function fullLead(rounds: number): number {
  return Math.round(3 * Math.sqrt(rounds));
}

function shaped(height: (share: number) => number): number[] {
  return Array.from({ length: KNOTS }, (_, knot) => height(knot / (KNOTS - 1)));
}

export const DRAWINGS: ReadonlyMap<string, readonly number[]> = new Map([
  ["They win in turn", shaped(() => 0)],
  ["A pulls away", shaped((share) => share)],
  ["A leads, then B overtakes", shaped((share) => (share < 1 / 3 ? 3 * share : 2 - 3 * share))],
  ["The lead keeps changing hands", shaped((share) => 0.25 * Math.sin(8 * Math.PI * share))],
]);

/** The lead that a drawing asks for after this many rounds. */
export function leadAt(heights: readonly number[], played: number, rounds: number): number {
  const place = (played / rounds) * (heights.length - 1);
  const knot = Math.min(Math.floor(place), heights.length - 2);
  return fullLead(rounds) * (heights[knot] + (place - knot) * (heights[knot + 1] - heights[knot]));
}

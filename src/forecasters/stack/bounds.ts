import type { Row } from "../forecaster.ts";

/**
 * Keeps a forecast possible: not negative while no outcome has been and no expert is, and likewise within [0, 1].
 * It is its own state tree.
 */
export class Bounds {
  private lowest = 1;
  private highest = 0;

  confine(value: number, row: Row): number {
    if (this.lowest < 0 || (value >= 0 && (value <= 1 || this.highest > 1))) return value;
    const edge = value < 0 ? 0 : 1;
    return someoneBeyond(row, edge, value - edge) ? value : edge;
  }

  learn(outcome: number): void {
    if (outcome < this.lowest) this.lowest = outcome;
    if (outcome > this.highest) this.highest = outcome;
  }
}

/** Whether a forecast lies past the edge, on the side that has this sign. */
function someoneBeyond({ experts, forecasts, awake }: Row, edge: number, side: number): boolean {
  for (let i = 0; i < experts; i++) if (awake[i] > 0 && (forecasts[i] - edge) * Math.sign(side) > 0) return true;
  return false;
}

/** A weighted average that rounding has carried outside the experts' forecasts goes back to the nearest. */
export function amongExperts(value: number, { experts, forecasts, awake }: Row): number {
  let lowest = Infinity;
  let highest = -Infinity;
  for (let i = 0; i < experts; i++) {
    if (awake[i] === 0) continue;
    lowest = Math.min(lowest, forecasts[i]);
    highest = Math.max(highest, forecasts[i]);
  }
  return Math.max(lowest, Math.min(highest, value));
}

import { clamp } from "./limits.ts";

/** The widening starts in full, as if this much evidence were for it. */
const PRIOR = 0.2;
/** The share of the evidence that one batch replaces. */
const FORGETTING = 0.5;

/**
 * How much of the experts' disagreement their own intervals have left out: all of it for a hub's teams, who are too
 * sure, and none for models that are each well calibrated. The pinball loss is convex in that share, so its slopes at 0
 * and at 1 say where it is least. It is its own state tree.
 */
export class Widening {
  share = 1;
  /** How steeply the loss falls at 0, and how much less steeply at 1. */
  private gain = PRIOR;
  private curvature = PRIOR;

  /** One level of a row, which the whole widening would move by `extra`. `miss` is the outcome less the quantile. */
  add(level: number, miss: number, extra: number, weight: number): void {
    const atNone = level - (miss < 0 ? 1 : 0);
    const atAll = level - (miss < extra ? 1 : 0);
    this.gain += weight * extra * atNone;
    this.curvature += weight * extra * (atNone - atAll);
  }

  /** Ends a batch. */
  end(): void {
    if (this.curvature > 0) this.share = clamp(this.gain / this.curvature, 0, 1);
    this.gain *= 1 - FORGETTING;
    this.curvature *= 1 - FORGETTING;
  }
}

import type { Loss } from "../losses/loss.ts";
import type { Shape } from "../losses/shape.ts";

export interface LearnerSettings {
  readonly shape: Shape;
  readonly loss: Loss;
  readonly lossName: string;
  /** The quantile that point forecasts aim at under pinball loss. */
  readonly tau?: number;
  readonly range?: readonly [number, number];
  /** Keep the forecast a weighted average of the experts. */
  readonly convex?: boolean;
}

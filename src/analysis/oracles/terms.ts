import type { Shape } from "../../losses/shape.ts";
import type { Past } from "./past.ts";

/** How a loss is to be minimised. */
export interface Objective {
  readonly shape: Shape;
  readonly lossName: string;
  readonly tau: number | undefined;
}

/**
 * A series' total loss as a sum of terms, each a convex function of one mixed value. Every loss is one of three kinds:
 * the square of the value's distance from a target, its pinball loss at a level, or minus its logarithm.
 */
export interface Terms {
  readonly kind: "square" | "pinball" | "log";
  readonly count: number;
  readonly experts: number;
  /** Per term, each expert's value less the experts' mean, and then that mean. Centring keeps the solver accurate. */
  readonly values: Float64Array;
  readonly targets: Float64Array;
  readonly levels: Float64Array;
}

export function termsOf(past: Past, { shape, lossName, tau = 0.5 }: Objective): Terms {
  const kind = lossName === "log" ? "log" : lossName === "square" || lossName === "brier" ? "square" : "pinball";
  const experts = past.experts.length;
  const count = kind === "log" ? past.length : past.cells;
  const values = new Float64Array(count * (experts + 1));
  const targets = new Float64Array(count);
  const levels = new Float64Array(count);
  let term = 0;
  past.forEach(({ width, forecasts, outcome: [actual], levels: quantiles }) => {
    // Under log loss a term is the probability given to what happened.
    const flipped = kind === "log" && shape === "event" && actual === 0;
    const unit = lossName === "percentage" ? Math.abs(actual) : 1;
    for (let k = 0; k < width; k++) {
      if (kind === "log" && shape === "category" && k !== actual) continue;
      const row = term * (experts + 1);
      let total = 0;
      for (let i = 0; i < experts; i++) {
        values[row + i] = (flipped ? 1 - forecasts[i] : forecasts[i * width + k]) / unit;
        total += values[row + i];
      }
      values[row + experts] = total / experts;
      for (let i = 0; i < experts; i++) values[row + i] -= total / experts;
      if (kind !== "log") targets[term] = shape === "category" ? Number(k === actual) : actual / unit;
      levels[term++] = quantiles[k] ?? tau;
    }
  });
  return { kind, count, experts, values, targets, levels };
}

import { quote, SafehedgeError } from "../base/errors.ts";
import { gainsLoss } from "./gains.ts";
import type { Loss } from "./loss.ts";
import { absolute, percentage, pinball, square } from "./point.ts";
import { categoryLosses, eventLosses } from "./probability.ts";
import { quantileLoss } from "./quantile.ts";
import type { Shape } from "./shape.ts";

export const LOSS_NAMES = ["square", "absolute", "percentage", "pinball", "log", "brier"] as const;
export type LossName = (typeof LOSS_NAMES)[number];

export const SHAPE_WORDS: Record<Shape, string> = {
  point: "point forecasts",
  quantile: "quantile forecasts",
  event: "probabilities of an event",
  category: "probabilities of categories",
  gains: "gains",
};

/** The losses that can score a shape, the default first. */
export function lossesFor(shape: Shape, tau = 0.5): ReadonlyMap<string, Loss> {
  switch (shape) {
    case "point":
      return new Map(Object.entries({ square, absolute, percentage, pinball: pinball(tau) }));
    case "quantile":
      return new Map([["pinball", quantileLoss]]);
    case "event":
      return eventLosses;
    case "category":
      return categoryLosses;
    case "gains":
      return new Map([["gains", gainsLoss]]);
  }
}

export function findLoss(shape: Shape, name: string | undefined, tau: number | undefined): [string, Loss] {
  const losses = [...lossesFor(shape, tau)];
  const found = name === undefined ? losses[0] : losses.find(([known]) => known === name);
  if (found) return found;
  const choices = losses.map(([known]) => known).join(", ");
  throw new SafehedgeError(
    "option",
    `The loss ${quote(name)} cannot score ${SHAPE_WORDS[shape]}. Use one of: ${choices}.`,
  );
}

import type { TrackRecord } from "../learners/learner.ts";

/** The bias that a record shows beyond doubt, and that even the best expert has; and the variance of the error left. */
export function sharedBias(
  { rounds, meanLoss, bias, rows, relativeLoss }: TrackRecord,
  lossName: string,
  tau: number,
): [number, number] {
  // Percentage loss has no unit, so it cannot say whether a bias is large.
  if (lossName === "percentage" || bias === 0) return [0, 0];
  const size = lossName === "pinball" ? meanLoss / (bias > 0 ? tau : 1 - tau) : meanLoss;
  const square = lossName === "square" ? meanLoss : size * size;
  let best = 1;
  for (let i = 0; i < rows.length; i++) if (2 * rows[i] >= rounds && relativeLoss[i] < best) best = relativeLoss[i];
  const gained = square * (1 - (lossName === "square" ? best : best * best));
  const variance = Math.max(square - bias * bias, square / 100);
  const share = 1 - (gained + (4 * variance) / rounds) / (bias * bias);
  return share > 0 ? [share * bias, variance] : [0, 0];
}

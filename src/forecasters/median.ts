import { lowerMiddle, median, select } from "../base/select.ts";
import { Scratch } from "../base/vectors.ts";
import type { Row } from "./forecaster.ts";
import { Memoryless } from "./memoryless.ts";

const scratch = new Scratch();

/** The median of the experts who are awake, level by level. */
export class Median extends Memoryless {
  propose(row: Row, into: Float64Array): void {
    for (let k = 0; k < row.width; k++) into[k] = median(awakeValues(row, k), row.present);
  }

  explain(row: Row, weights: Float64Array): number {
    weights.fill(0, 0, row.experts);
    for (let k = 0; k < row.width; k++) {
      const values = awakeValues(row, k);
      shareAmongEqual(row, k, select(values, row.present, row.present >> 1), weights);
      shareAmongEqual(row, k, lowerMiddle(values, row.present), weights);
    }
    return 0;
  }
}

function awakeValues({ experts, width, forecasts, awake }: Row, k: number): Float64Array {
  const values = scratch.take(experts);
  let count = 0;
  for (let i = 0; i < experts; i++) if (awake[i] > 0) values[count++] = forecasts[i * width + k];
  return values;
}

/** Each middle value carries half of its level, split between the experts who said it. */
function shareAmongEqual(
  { experts, width, forecasts, awake }: Row,
  k: number,
  value: number,
  weights: Float64Array,
): void {
  const said = (i: number): boolean => awake[i] > 0 && forecasts[i * width + k] === value;
  let equal = 0;
  for (let i = 0; i < experts; i++) if (said(i)) equal++;
  for (let i = 0; i < experts; i++) if (said(i)) weights[i] += 1 / (2 * equal * width);
}

import { EMPTY, extended } from "../base/vectors.ts";
import type { Row } from "../forecasters/forecaster.ts";
import type { Loss } from "../losses/loss.ts";

/** Per expert: the rounds scored, its loss, and the baseline's loss on those same rounds. */
export const CARD_WIDTH = 3;

/** Each expert's record in a series. It is its own state tree. */
export class Scorecard {
  totals = EMPTY;

  resize(experts: number): void {
    this.totals = extended(this.totals, experts * CARD_WIDTH);
  }

  add(row: Row, loss: Loss, baselineLoss: number): void {
    const { experts, width, forecasts, awake } = row;
    const { totals } = this;
    for (let i = 0, at = 0; i < experts; i++, at += CARD_WIDTH) {
      if (awake[i] === 0) continue;
      totals[at]++;
      totals[at + 1] += loss.value(forecasts, i * width, row);
      totals[at + 2] += baselineLoss;
    }
  }
}

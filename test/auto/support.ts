import { backtest } from "../../src/index.ts";
import { draws } from "../support/simulate.ts";

/** A level that nothing but the experts can predict, with each expert's error and the outcome's noise given. */
export function world({ rounds = 600, experts = 5, seed = 1, error, noise = (_t, normal) => normal() }) {
  const { normal } = draws(seed);
  const levels = Array.from({ length: rounds }, () => 100 + 10 * normal());
  return {
    experts: Array.from({ length: experts }, (_, i) => `e${i}`),
    forecasts: levels.map((level, t) => Array.from({ length: experts }, (_, i) => level + error(t, i, normal))),
    actual: levels.map((level, t) => level + noise(t, normal)),
  };
}

/** Experts who get worse from first to last. */
export const unequal = (_t, i, normal) => (0.5 + i) * normal();

/** Our square loss over the baseline's, in the rows from `from` on. */
export function relative(data, options = {}, from = 0) {
  const { combined, baseline } = backtest(data, options);
  const total = (issued) => data.actual.reduce((sum, y, t) => sum + (t < from ? 0 : (issued[t] - y) ** 2), 0);
  return total(combined) / total(baseline);
}

/** The same under the run's own loss, over all rows and series. */
export function relativeLoss(data, options) {
  const standings = [...backtest(data, options).standings.values()];
  const total = (key) => standings.reduce((sum, standing) => sum + standing[key], 0);
  return total("loss") / total("baselineLoss");
}

/** The largest gap between a forecast and its weights applied to the experts, plus its offset. */
export function unexplained(data, options = {}) {
  const { combined, weights, offset } = backtest(data, { ...options, weights: true });
  const count = data.experts.length;
  return data.forecasts.reduce((largest, row, t) => {
    const rebuilt = row.reduce((sum, value, i) => sum + (value * weights[t * count + i] || 0), offset[t]);
    return Math.max(largest, Math.abs(rebuilt - combined[t]) || 0);
  }, 0);
}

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

/**
 * Series of different sizes, each forecast `steps` ahead at cutoffs `stride` apart. Errors are shares of the level:
 * `say` turns an expert's usual forecast into what it says, and `happen` does so for the outcome.
 */
export function panel({
  series = 30,
  cutoffs = 10,
  steps = 4,
  stride = steps,
  experts = 5,
  seed = 1,
  noise = 0.04,
  say = ({ usual }) => usual,
  happen = ({ usual }) => usual,
} = {}) {
  const { normal } = draws(seed);
  const data = {
    experts: Array.from({ length: experts }, (_, i) => `e${i}`),
    ...{ series: [], cutoff: [], time: [], forecasts: [], actual: [] },
  };
  for (let s = 0; s < series; s++) {
    const levels = Array.from({ length: cutoffs * stride + steps }, () => 10 ** (1 + (s % 3)) * (1 + 0.1 * normal()));
    const outcomes = levels.map((level) => happen({ usual: level * (1 + noise * normal()), level, s }));
    for (let round = 0; round < cutoffs; round++) {
      for (let time = round * stride; time < round * stride + steps; time++) {
        const [level, outcome] = [levels[time], outcomes[time]];
        const usual = () => level * (1 + noise * normal());
        data.series.push(`s${s}`);
        data.cutoff.push(round * stride);
        data.time.push(time + 1);
        data.forecasts.push(data.experts.map((_, i) => say({ usual: usual(), level, outcome, s, round, i, normal })));
        data.actual.push(outcome);
      }
    }
  }
  return data;
}

export const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;

export const rowsWhere = (data, keep) => data.actual.map((_, row) => row).filter(keep);

/** A panel's squared relative errors over the baseline's, in some of its rows. */
export function relativeIn(data, { combined, baseline }, keep) {
  const total = (issued) => mean(rowsWhere(data, keep).map((row) => (issued[row] / data.actual[row] - 1) ** 2));
  return total(combined) / total(baseline);
}

/** The largest relative gap between two lists of numbers. */
export const gap = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value / b[i] - 1) || 0), 0);

import type { Cost, Loss } from "./loss.ts";

/** Log loss counts a smaller probability as this one, so that a wrong 0 or 1 costs much, but not everything. */
const FLOOR = 1e-15;

function surprise(probability: number): number {
  return -Math.log(Math.max(probability, FLOOR));
}

/** The loss of the forecast at `forecast[at]` under one outcome. */
type Scorer = (forecast: Float64Array, at: number, width: number, outcome: number) => number;

/** A loss with few possible outcomes, so that a step's cost is simply its largest excess over them. */
function overOutcomes(score: Scorer, slope: Loss["slope"], countOutcomes: (width: number) => number): Loss {
  const cost: Cost = {
    size(baseline, forecast, at, { width }) {
      let largest = 0;
      for (let outcome = countOutcomes(width) - 1; outcome >= 0; outcome--) {
        largest = Math.max(largest, score(forecast, at, width, outcome) - score(baseline, at, width, outcome));
      }
      return largest;
    },
  };
  return {
    value: (forecast, at, { width, outcome }) => score(forecast, at, width, outcome[0]),
    slope,
    cost,
  };
}

function forEvents(score: Scorer, slope: Loss["slope"]): Loss {
  return {
    ...overOutcomes(score, slope, () => 2),
    refuses: (outcome) =>
      outcome === 0 || outcome === 1
        ? undefined
        : {
            cause: `the outcome of an event is ${outcome}`,
            remedies: [
              { advice: "Give 1 if it happened and 0 if not" },
              { advice: "If it is a quantity", set: { loss: "square" } },
            ],
          },
  };
}

function forCategories(score: Scorer, slope: Loss["slope"]): Loss {
  return overOutcomes(score, slope, (width) => width);
}

const eventLog = forEvents(
  (forecast, at, _width, outcome) => surprise(outcome === 1 ? forecast[at] : 1 - forecast[at]),
  (forecast, _k, { outcome }) =>
    outcome[0] === 1 ? -1 / Math.max(forecast[0], FLOOR) : 1 / Math.max(1 - forecast[0], FLOOR),
);

const eventBrier = forEvents(
  (forecast, at, _width, outcome) => (forecast[at] - outcome) * (forecast[at] - outcome),
  (forecast, _k, { outcome }) => 2 * (forecast[0] - outcome[0]),
);

const categoryLog = forCategories(
  (forecast, at, _width, outcome) => surprise(forecast[at + outcome]),
  (forecast, k, { outcome }) => (k === outcome[0] ? -1 / Math.max(forecast[k], FLOOR) : 0),
);

/** Brier's own score, summed over the categories: from 0 to 2. */
const categoryBrier = forCategories(
  (forecast, at, width, outcome) => {
    let total = 0;
    for (let k = 0; k < width; k++) {
      const error = forecast[at + k] - (k === outcome ? 1 : 0);
      total += error * error;
    }
    return total;
  },
  (forecast, k, { outcome }) => 2 * (forecast[k] - (k === outcome[0] ? 1 : 0)),
);

/** Losses for the probability of an event, by name. The first is the default. */
export const eventLosses: ReadonlyMap<string, Loss> = new Map(Object.entries({ log: eventLog, brier: eventBrier }));

/** Losses for probabilities of categories, by name. The first is the default. */
export const categoryLosses: ReadonlyMap<string, Loss> = new Map(
  Object.entries({ log: categoryLog, brier: categoryBrier }),
);

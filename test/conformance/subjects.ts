import { planFor } from "../../src/engine/settings.ts";
import { methods } from "../../src/index.ts";
import { suits } from "../../src/methods/build.ts";
import { draws, simulate } from "../support/simulate.ts";

/** Settings that reach code which the methods' defaults do not. */
const VARIANTS = [
  { method: "ew", alpha: 0.25 },
  { method: "ew", eta: 5 },
  { method: "fpl", expected: true },
  { method: "fpl", expected: true, noise: "exponential" },
  { method: "extra-expert", heavy: true },
  { method: "frontier", toAverage: 0.25 },
  ...["best-worst", "phased-aggression", "ab-prod"].map((method) => ({ method, inner: "adahedge" })),
  { method: "phased-aggression", inner: "best-worst" },
  { method: "phased-aggression", inner: "adahedge", innerRegret: 40 },
];

/** Every method of the table that suits a shape, then the variants, each with as many experts as it can take. */
export function subjects(shape, { variants = true } = {}) {
  const suitable = methods.filter((method) => suits(method, shape)).map(({ name }) => name);
  const all = [...suitable.map((method) => ({ method })), ...(variants ? VARIANTS : [])];
  return all
    .filter(({ method }) => suitable.includes(method))
    .map((options) => {
      const { method, context } = planFor(shape, { ...options, rounds: 10 });
      const experts = Math.min(4, method.mostExperts?.(context) ?? Infinity);
      return { title: `${Object.values(options).join(" ")} (${shape})`, options, method, experts };
    });
}

const LEVELS = [0.1, 0.5, 0.9];
const logistic = (value) => 1 / (1 + Math.exp(30 - value));
const shares = (value) => [logistic(value) / 2, logistic(value) / 2, 1 - logistic(value)];
const pinball = (error, level) => Math.max((1 - level) * error, -level * error);
const surprise = (chance) => -Math.log(Math.max(chance, 1e-15));

/** For each shape: how a simulated value becomes a forecast and an outcome, and the loss, written afresh. */
const SHAPES = {
  point: {
    say: (value) => value,
    happen: (value) => value,
    loss: ([forecast], actual) => (forecast - actual) ** 2,
  },
  quantile: {
    form: { levels: LEVELS },
    say: (value, expert) => [value - 1 - expert, value, value + 1 + expert],
    happen: (value) => value,
    loss: (forecast, actual) => LEVELS.reduce((total, level, k) => total + pinball(forecast[k] - actual, level), 0),
  },
  event: {
    options: { loss: "log" },
    say: logistic,
    happen: (value, luck) => Number(luck < logistic(value)),
    loss: ([chance], actual) => surprise(actual === 1 ? chance : 1 - chance),
  },
  category: {
    form: { categories: ["home", "draw", "away"] },
    say: shares,
    happen: (value, luck) => (luck < logistic(value) ? Number(luck < logistic(value) / 2) : 2),
    loss: (chances, actual) => surprise(chances[actual]),
  },
};

export const ROUNDS = 120;

/** A history in which experts sleep, the last joins late, and some outcomes never come. Someone always speaks. */
function historyOf(shape, experts) {
  const { form, say, happen } = SHAPES[shape];
  const { uniform } = draws(7);
  const data = simulate({ rounds: ROUNDS, experts, unknown: 0.05 });
  const sleeps = (t, i) => (i === experts - 1 && t < 10) || (t > 15 && t % 7 === i);
  return {
    ...form,
    experts: data.experts,
    forecasts: data.forecasts.map((row, t) => row.map((value, i) => (sleeps(t, i) ? null : say(value, i)))),
    actual: data.actual.map((value) => (Number.isNaN(value) ? value : happen(value, uniform()))),
  };
}

/** Every method on every shape of forecast, with a history for it. */
export const forecasters = Object.entries(SHAPES).flatMap(([shape, { options, form, loss }]) =>
  subjects(shape, { variants: shape === "point" }).map((subject) => ({
    ...subject,
    shape,
    form,
    loss,
    width: form ? 3 : 1,
    options: { ...subject.options, ...options, rounds: ROUNDS },
    data: historyOf(shape, subject.experts),
  })),
);

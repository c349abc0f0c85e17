import { randomStream } from "../../src/base/random.ts";

/** Seeded uniform and normal draws. */
export function draws(seed: number) {
  const uniform = randomStream(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal };
}

/** Experts with their own bias and spread around a moving level, with shares of forecasts and outcomes missing. */
export function simulate({ rounds = 200, experts = 4, seed = 1, asleep = 0, unknown = 0 } = {}) {
  const { uniform, normal } = draws(seed);
  const errors = Array.from({ length: experts }, () => ({ bias: normal(), spread: 0.3 + 2 * uniform() }));
  const level = (t: number) => 30 + 3 * Math.sin(t / 20);
  return {
    experts: errors.map((_, i) => `e${i}`),
    forecasts: Array.from({ length: rounds }, (_, t) =>
      errors.map(({ bias, spread }) => (uniform() < asleep ? Number.NaN : level(t) + bias + spread * normal())),
    ),
    actual: Array.from({ length: rounds }, (_, t) => (uniform() < unknown ? Number.NaN : level(t) + 0.5 * normal())),
  };
}

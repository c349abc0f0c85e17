import { randomStream } from "../src/base/random.ts";

export interface Simulated {
  readonly experts: string[];
  readonly forecasts: Float64Array;
  readonly actual: Float64Array;
}

/** Experts with their own bias and spread around a moving level, to four decimals. */
export function simulate(rounds: number, count: number, seed = 1): Simulated {
  const uniform = randomStream(seed);
  const noise = (): number => 2 * (uniform() + uniform() + uniform() - 1.5);
  const traits = Array.from({ length: count }, () => ({ bias: 0.4 * noise(), spread: 0.4 + uniform() }));
  const rounded = (value: number): number => Math.round(1e4 * value) / 1e4;
  const actual = new Float64Array(rounds);
  const forecasts = new Float64Array(rounds * count);
  for (let t = 0; t < rounds; t++) {
    const level = 20 + 2 * Math.sin(t / 37);
    actual[t] = rounded(level + 0.6 * noise());
    for (let i = 0; i < count; i++)
      forecasts[t * count + i] = rounded(level + traits[i].bias + traits[i].spread * noise());
  }
  return { experts: traits.map((_, i) => `e${i}`), forecasts, actual };
}

/** The yardstick: MLpol under square loss in one loop, with no checks, no net and no records. */
export function bareMlpol({ experts: { length: count }, forecasts, actual }: Simulated): Float64Array {
  const [regrets, squares, combined] = [count, count, actual.length].map((length) => new Float64Array(length));
  let top = 0;
  for (let t = 0, start = 0; t < actual.length; t++, start += count) {
    let [total, mass] = [0, 0];
    for (let i = 0; i < count; i++) {
      const weight = top === 0 ? 1 : regrets[i] > 0 ? regrets[i] / (top + squares[i]) : 0;
      total += weight * forecasts[start + i];
      mass += weight;
    }
    const forecast = mass > 0 ? total / mass : forecasts[start];
    combined[t] = forecast;
    const slope = 2 * (forecast - actual[t]);
    for (let i = 0; i < count; i++) {
      const regret = slope * (forecast - forecasts[start + i]);
      regrets[i] += regret;
      squares[i] += regret * regret;
      if (regret * regret > top) top = regret * regret;
    }
  }
  return combined;
}

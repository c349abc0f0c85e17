/** With fewer independent stretches than this, a variance cannot be estimated. */
const FEWEST_STRETCHES = 6;

export interface TestResult {
  /** Positive when the differences are, on average. */
  readonly statistic: number;
  /** Two-sided. */
  readonly pValue: number;
}

/** P(|T| > t) for Student's t with whole degrees of freedom (Abramowitz and Stegun, 26.7.3 and 26.7.4). */
export function studentTail(t: number, freedom: number): number {
  const angle = Math.atan(Math.abs(t) / Math.sqrt(freedom));
  const cos = Math.cos(angle);
  const odd = freedom % 2;
  let series = 0;
  for (let power = odd, term = odd ? cos : 1; power <= freedom - 2; power += 2) {
    series += term;
    term *= (cos * cos * (power + 1)) / (power + 2);
  }
  const inside = odd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
  return Math.max(0, 1 - inside);
}

/**
 * The Diebold–Mariano test that a run of loss differences has mean 0, with the small-sample correction of Harvey,
 * Leybourne and Newbold (1997). Forecasts issued while `overlap` earlier ones were pending share their errors, so that
 * many autocovariances count in full; `taper` further ones count less and less. It is null if the run is too short or
 * never varies.
 */
export function dieboldMariano(differences: ArrayLike<number>, overlap: number, taper: number): TestResult | null {
  const { length } = differences;
  if (length < FEWEST_STRETCHES * (overlap + 1)) return null;
  const centred = Float64Array.from(differences);
  const mean = centred.reduce((sum, value) => sum + value) / length;
  for (let t = 0; t < length; t++) centred[t] -= mean;
  const covariance = (lag: number): number => {
    let total = 0;
    for (let t = lag; t < length; t++) total += centred[t] * centred[t - lag];
    return total / length;
  };
  const plain = covariance(0);
  let variance = plain;
  for (let lag = 1; lag <= overlap + taper; lag++) {
    variance += 2 * Math.min(1, 1 - (lag - overlap) / (taper + 1)) * covariance(lag);
  }
  // A negative estimate is noise. Dependence is never allowed to make the evidence look stronger.
  variance = Math.max(variance, plain);
  if (!(variance > 0)) return null;
  const steps = 1 + overlap + taper / 2;
  const correction = (length + 1 - 2 * steps + (steps * (steps - 1)) / length) / length;
  const statistic = mean * Math.sqrt((correction * length) / variance);
  return { statistic, pValue: studentTail(statistic, Math.ceil(length / steps) - 1) };
}

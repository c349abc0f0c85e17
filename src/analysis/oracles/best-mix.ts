import { solveSymmetric } from "../../base/cholesky.ts";
import { simplexStep } from "./simplex-step.ts";
import type { Terms } from "./terms.ts";

/** Pinball loss has a corner, which is rounded over these widths in turn, as shares of the typical error. */
const WIDTHS = [1, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-11];
/** Keeps the logarithm of a probability of 0 finite. */
const TINY = 1e-15;
const MOST_STEPS = 50;
/** A term that bends this much less than the mean one enters only the Hessian's diagonal, which is far cheaper. */
const NEGLIGIBLE = 1e-3;

/** The weights that are not negative, sum to 1 and have the least total loss. The search starts at one expert. */
export function bestConvexMix(terms: Terms, start: number): Float64Array {
  const { experts } = terms;
  const point = new Float64Array(experts + 1);
  point[start] = 1;
  point[experts] = 1;
  new Search(terms, point, experts).run((gradient, hessian) =>
    simplexStep(point.subarray(0, experts), gradient, hessian),
  );
  const weights = point.subarray(0, experts).map((weight) => Math.max(0, weight));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

/** The weights, of any sign and sum, with the least total loss. */
export function bestLinearMix(terms: Terms): Float64Array {
  const { experts } = terms;
  const point = new Float64Array(experts + 1);
  point[experts] = 1;
  new Search(terms, point, experts + 1).run((gradient, hessian) =>
    solveSymmetric(hessian, gradient).map((part) => -part),
  );
  const onDeviations = point.subarray(0, experts);
  const shared = (point[experts] - onDeviations.reduce((sum, weight) => sum + weight)) / experts;
  return onDeviations.map((weight) => weight + shared);
}

/** Newton's method with a line search, on the first `free` coefficients of `point`. A step is linear in the terms. */
class Search {
  /** Per term: the mixed value less its target, and how that changes along the current step. */
  private readonly errors: Float64Array;
  private readonly changes: Float64Array;
  private readonly slopes: Float64Array;
  private readonly bends: Float64Array;
  private width = 0;

  constructor(
    private readonly terms: Terms,
    private readonly point: Float64Array,
    private readonly free: number,
  ) {
    this.errors = this.mix(point, new Float64Array(terms.count)).map((value, term) => value - terms.targets[term]);
    this.changes = new Float64Array(terms.count);
    this.slopes = new Float64Array(terms.count);
    this.bends = new Float64Array(terms.count);
  }

  run(stepFor: (gradient: Float64Array, hessian: Float64Array) => Float64Array): void {
    const { terms, errors, changes, point } = this;
    const typical = errors.reduce((sum, error) => sum + Math.abs(error), 0) / terms.count;
    if (typical === 0 && terms.kind === "pinball") return;
    for (const share of terms.kind === "pinball" ? WIDTHS : [0]) {
      this.width = share * typical;
      for (let turn = 0; turn < MOST_STEPS; turn++) {
        this.differentiate(0);
        const step = stepFor(this.gradient(), this.hessian());
        this.mix(step, changes);
        const descent = -dot(this.slopes, changes);
        if (!(descent > 0)) break;
        const length = this.lengthOfStep(descent);
        for (let i = 0; i < step.length; i++) point[i] += length * step[i];
        for (let term = 0; term < terms.count; term++) errors[term] += length * changes[term];
        if (descent <= this.tolerance()) break;
      }
    }
  }

  /** A descent below this is not worth another step. */
  private tolerance(): number {
    const { kind, count } = this.terms;
    if (kind === "pinball") return 0.01 * this.width;
    return 1e-13 * (kind === "square" ? dot(this.errors, this.errors) : count);
  }

  /** The whole step if the loss falls almost to its end, else a length near the lowest point on the way. */
  private lengthOfStep(descent: number): number {
    let [low, high] = [0, 1];
    for (let turn = 0, length = 1; turn < MOST_STEPS; turn++) {
      this.differentiate(length);
      const slope = dot(this.slopes, this.changes);
      if (Math.abs(slope) <= 0.1 * descent || (slope < 0 && length === 1)) return length;
      if (slope < 0) low = length;
      else high = length;
      length = low > 0 ? (low + high) / 2 : high / 4;
    }
    return low;
  }

  /** Each term's first and second derivative, this far along the step. */
  private differentiate(length: number): void {
    const { errors, changes, slopes, bends, width } = this;
    const { kind, count, levels } = this.terms;
    for (let term = 0; term < count; term++) {
      const error = errors[term] + length * changes[term];
      if (kind === "square") {
        slopes[term] = error;
        bends[term] = 1;
      } else if (kind === "log") {
        slopes[term] = -1 / Math.max(error, TINY);
        bends[term] = slopes[term] * slopes[term];
      } else {
        // The rounding that a logarithmic barrier gives the corner, on which Newton's method is reliable.
        const radius = Math.sqrt(error * error + width * width);
        slopes[term] = 0.5 - levels[term] + error / (2 * (radius + width));
        bends[term] = width / (2 * radius * (radius + width));
      }
    }
  }

  private mix(coefficients: Float64Array, into: Float64Array): Float64Array {
    const { count, experts, values } = this.terms;
    for (let term = 0, row = 0; term < count; term++, row += experts + 1) {
      let total = 0;
      for (let i = 0; i < coefficients.length; i++) total += coefficients[i] * values[row + i];
      into[term] = total;
    }
    return into;
  }

  private gradient(): Float64Array {
    const { count, experts, values } = this.terms;
    const { free, slopes } = this;
    const gradient = new Float64Array(free);
    for (let term = 0, row = 0; term < count; term++, row += experts + 1) {
      for (let i = 0; i < free; i++) gradient[i] += slopes[term] * values[row + i];
    }
    return gradient;
  }

  private hessian(): Float64Array {
    const { count, experts, values } = this.terms;
    const { free, bends } = this;
    const hessian = new Float64Array(free * free);
    const least = (NEGLIGIBLE * bends.reduce((sum, bend) => sum + bend)) / count;
    for (let term = 0, row = 0; term < count; term++, row += experts + 1) {
      const whole = bends[term] >= least;
      for (let i = 0; i < free; i++) {
        const part = bends[term] * values[row + i];
        for (let j = whole ? 0 : i; j <= i; j++) hessian[i * free + j] += part * values[row + j];
      }
    }
    for (let i = 0; i < free; i++) for (let j = 0; j < i; j++) hessian[j * free + i] = hessian[i * free + j];
    return hessian;
  }
}

function dot(first: Float64Array, second: Float64Array): number {
  let total = 0;
  for (let i = 0; i < first.length; i++) total += first[i] * second[i];
  return total;
}

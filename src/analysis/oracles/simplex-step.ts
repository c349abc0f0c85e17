import { solveSymmetric } from "../../base/cholesky.ts";

/**
 * The step from `weights` that minimises a quadratic while they stay non-negative with the same sum.
 * It is an active-set method: solve among the experts in use, drop one who would go negative, admit the one who helps
 * most. The Hessian is a full row-major square.
 */
export function simplexStep(weights: Float64Array, gradient: Float64Array, hessian: Float64Array): Float64Array {
  const size = weights.length;
  const moved = weights.slice();
  const slopes = gradient.slice();
  let used = [...weights.keys()].filter((i) => weights[i] > 0);
  for (let turn = 0; turn < 4 * size; turn++) {
    const step = stepAmong(used, slopes, hessian);
    const limits = used.map((i, at) => (step[at] < 0 ? moved[i] / -step[at] : Infinity));
    const length = Math.min(1, ...limits);
    used.forEach((i, at) => {
      moved[i] = limits[at] === length ? 0 : Math.max(0, moved[i] + length * step[at]);
      for (let j = 0; j < size; j++) slopes[j] += length * step[at] * hessian[i * size + j];
    });
    used = used.filter((i) => moved[i] > 0);
    if (length === 0) break;
    if (length < 1) continue;
    const steepest = slopes.indexOf(slopes.reduce((least, slope) => Math.min(least, slope)));
    if (used.includes(steepest)) break;
    used.push(steepest);
  }
  return moved.map((weight, i) => weight - weights[i]);
}

/** The best step among these experts alone. The first of them takes up what the others give or get. */
function stepAmong([first, ...others]: readonly number[], slopes: Float64Array, hessian: Float64Array): number[] {
  const at = (i: number, j: number): number => hessian[i * slopes.length + j];
  const reduced = new Float64Array(others.length ** 2);
  others.forEach((i, row) => {
    for (let column = 0; column <= row; column++) {
      const j = others[column];
      reduced[row * others.length + column] = at(i, j) - at(i, first) - at(first, j) + at(first, first);
    }
  });
  const step = solveSymmetric(
    reduced,
    Float64Array.from(others, (i) => slopes[first] - slopes[i]),
  );
  return [-step.reduce((sum, part) => sum + part, 0), ...step];
}

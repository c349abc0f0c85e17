/** A variable with less than this share of its square left unexplained is a mix of the earlier ones. */
const DEPENDENT = 1e-13;

/**
 * Solves A x = b for a positive semi-definite A, given as its lower triangle in a row-major square.
 * It overwrites A, and b with x. A variable that depends on earlier ones, such as a repeated expert, gets 0.
 */
export function solveSymmetric(matrix: Float64Array, vector: Float64Array): Float64Array {
  const size = vector.length;
  for (let i = 0; i < size; i++) {
    const row = i * size;
    for (let j = 0; j <= i; j++) {
      let rest = matrix[row + j];
      for (let k = 0; k < j; k++) rest -= matrix[row + k] * matrix[j * size + k];
      if (j < i) matrix[row + j] = rest / matrix[j * size + j];
      else matrix[row + i] = rest > DEPENDENT * matrix[row + i] ? Math.sqrt(rest) : Infinity;
    }
    for (let k = 0; k < i; k++) vector[i] -= matrix[row + k] * vector[k];
    vector[i] /= matrix[row + i];
  }
  for (let i = size - 1; i >= 0; i--) {
    vector[i] /= matrix[i * size + i];
    for (let k = 0; k < i; k++) vector[k] -= matrix[i * size + k] * vector[i];
  }
  return vector;
}

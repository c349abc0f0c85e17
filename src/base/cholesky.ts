/** A variable with less than this share of its square left unexplained is a mix of the earlier ones. */
const DEPENDENT = 1e-13;

/**
 * Solves A x = b for a positive semi-definite A, given as its lower triangle in a row-major square.
 * It overwrites A, and b with x. A variable that depends on earlier ones, such as a repeated expert, gets 0.
 */
export function solveSymmetric(matrix: Float64Array, vector: Float64Array): Float64Array {
  const size = vector.length;
  // The diagonal holds reciprocals, which saves a division for each entry.
  for (let i = 0, row = 0; i < size; i++, row += size) {
    const square = matrix[row + i];
    let unexplained = square;
    let value = vector[i];
    for (let j = 0, above = 0; j < i; j++, above += size) {
      let rest = matrix[row + j];
      for (let k = 0; k < j; k++) rest -= matrix[row + k] * matrix[above + k];
      const entry = rest * matrix[above + j];
      matrix[row + j] = entry;
      unexplained -= entry * entry;
      value -= entry * vector[j];
    }
    const reciprocal = unexplained > DEPENDENT * square ? 1 / Math.sqrt(unexplained) : 0;
    matrix[row + i] = reciprocal;
    vector[i] = value * reciprocal;
  }
  for (let i = size - 1, row = i * size; i >= 0; i--, row -= size) {
    const value = vector[i] * matrix[row + i];
    vector[i] = value;
    for (let k = 0; k < i; k++) vector[k] -= matrix[row + k] * value;
  }
  return vector;
}

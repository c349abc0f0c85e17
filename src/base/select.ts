/**
 * The value of the given rank, from 0, among the first `count`, in linear time on average (Hoare's selection).
 * It leaves that value at its rank, with nothing larger before it and nothing smaller after it.
 */
export function select(values: Float64Array, count: number, rank: number): number {
  let left = 0;
  let right = count - 1;
  while (left < right) {
    const pivot = values[rank];
    let up = left;
    let down = right;
    while (up <= down) {
      while (values[up] < pivot) up++;
      while (values[down] > pivot) down--;
      if (up > down) break;
      const moved = values[up];
      values[up++] = values[down];
      values[down--] = moved;
    }
    if (down < rank) left = up;
    if (rank < up) right = down;
  }
  return values[rank];
}

/** The lower of the two middle values, once `select` has placed rank `count >> 1`. */
export function lowerMiddle(values: Float64Array, count: number): number {
  const rank = count >> 1;
  if (count % 2 === 1) return values[rank];
  let largest = values[0];
  for (let i = 1; i < rank; i++) if (values[i] > largest) largest = values[i];
  return largest;
}

/** The median of the first `count` values, which it reorders. */
export function median(values: Float64Array, count: number): number {
  const upper = select(values, count, count >> 1);
  return (lowerMiddle(values, count) + upper) / 2;
}

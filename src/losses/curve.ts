import { EMPTY, extended } from "../base/vectors.ts";

/**
 * A piecewise linear function, level after its last knot. Two knots at one place make a jump.
 * Curves that are combined must start at the same place.
 */
export class Curve {
  places = EMPTY;
  heights = EMPTY;
  knots = 0;

  /** The height after the last knot. */
  get top(): number {
    return this.heights[this.knots - 1];
  }

  start(place: number, height: number): void {
    this.knots = 0;
    this.push(place, height);
  }

  push(place: number, height: number): void {
    if (this.knots === this.places.length) {
      this.places = extended(this.places, 2 * this.knots + 1);
      this.heights = extended(this.heights, 2 * this.knots + 1);
    }
    this.places[this.knots] = place;
    this.heights[this.knots++] = height;
  }

  copyFrom({ places, heights, knots }: Curve): void {
    this.knots = 0;
    for (let i = 0; i < knots; i++) this.push(places[i], heights[i]);
  }

  lift(height: number): void {
    for (let i = 0; i < this.knots; i++) this.heights[i] += height;
  }

  /** Becomes `join` of two curves at each of their knots. That is exact for a sum, and an upper bound for a maximum. */
  combine(a: Curve, b: Curve, join: (a: number, b: number) => number): void {
    this.start(a.places[0], join(a.heights[0], b.heights[0]));
    for (let i = 1, j = 1; i < a.knots || j < b.knots; ) {
      if (j === b.knots || (i < a.knots && a.places[i] <= b.places[j])) {
        this.push(a.places[i], join(a.heights[i], b.before(j, a.places[i])));
        i++;
      } else {
        this.push(b.places[j], join(a.before(i, b.places[j]), b.heights[j]));
        j++;
      }
    }
  }

  /** The furthest that it rises above a line of this slope, which has height 0 where the curve starts. */
  peakOver(slope: number): number {
    const { places, heights } = this;
    let peak = heights[0];
    for (let i = 1; i < this.knots; i++) peak = Math.max(peak, heights[i] - slope * (places[i] - places[0]));
    return peak;
  }

  /** The height at a place between a knot and the one before it. */
  private before(knot: number, place: number): number {
    const { places, heights } = this;
    if (knot === this.knots || place === places[knot - 1]) return heights[knot - 1];
    return interpolate(place, places[knot - 1], places[knot], heights[knot - 1], heights[knot]);
  }
}

/** The value at `x` of the line through (x0, y0) and (x1, y1). */
export function interpolate(x: number, x0: number, x1: number, y0: number, y1: number): number {
  return y0 + ((x - x0) / (x1 - x0)) * (y1 - y0);
}

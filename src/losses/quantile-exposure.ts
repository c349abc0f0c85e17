import { copy, EMPTY, withRoom } from "../base/vectors.ts";
import { Curve, interpolate } from "./curve.ts";
import type { Exposure, Target } from "./loss.ts";
import { pinballOf } from "./point.ts";

/** Once the pending forecasts' curve has this many knots, a further one counts at its full cost, to bound the work. */
const MOST_KNOTS = 512;

type Base = Pick<Target, "width" | "levels" | "baseline">;

/** A copy of what a pending forecast's cost depends on. */
class Booking implements Base {
  id = 0;
  width = 0;
  levels = EMPTY;
  baseline = EMPTY;
  forecast = EMPTY;
  /** Its cost, once no larger worst round can raise it, else NaN. Most forecasts get there, and need no more tracing. */
  settled = Number.NaN;

  keep({ id, width, levels, baseline }: Target, forecast: Float64Array): this {
    this.id = id;
    this.settled = Number.NaN;
    this.width = width;
    this.levels = levels;
    this.baseline = withRoom(this.baseline, width);
    this.forecast = withRoom(this.forecast, width);
    copy(baseline, 0, this.baseline, 0, width);
    copy(forecast, 0, this.forecast, 0, width);
    return this;
  }
}

const [below, above, single, together] = [new Curve(), new Curve(), new Curve(), new Curve()];
const plus = (a: number, b: number): number => a + b;

/**
 * The general exposure, for quantiles. A forecast's cost D(w) is the most that it can lose to the baseline over the
 * outcomes at which the baseline loses at most w. The exposure is the maximum over w ≥ worst of
 * Σ D(w) − budget·(w − worst). Adding up each level's own worst case would also be valid, but no one outcome is worst
 * for every level, and the far outcomes that come closest raise the budget.
 */
export class QuantileExposure implements Exposure {
  /** Everything follows from the bookings and their order. */
  readonly state = {};
  private readonly bookings: Booking[] = [];
  private readonly spare: Booking[] = [];
  /** Σ D over the first `summed` bookings. It is always added up in their order, so a restored one has the same bits. */
  private readonly sum = new Curve();
  private summed = 0;

  book(target: Target, forecast: Float64Array): void {
    this.bookings.push((this.spare.pop() ?? new Booking()).keep(target, forecast));
  }

  release({ id }: Target): void {
    const { bookings } = this;
    let at = 0;
    while (bookings[at].id !== id) at++;
    this.spare.push(bookings[at]);
    if (at === 0) bookings.shift();
    else bookings.splice(at, 1);
    this.summed = 0;
  }

  total(worst: number, budget: number): number {
    return peakOf(this.pending(worst), worst, budget);
  }

  totalWith(target: Target, forecast: Float64Array, worst: number, budget: number): number {
    return peakOf(withCost(this.pending(worst), costOf(target, forecast, worst)), worst, budget);
  }

  alone(target: Target, forecast: Float64Array, worst: number): number {
    return costOf(target, forecast, worst).heights[0];
  }

  private pending(worst: number): Curve {
    const { sum, bookings } = this;
    if (this.summed === 0 || sum.places[0] !== worst) {
      sum.start(worst, 0);
      this.summed = 0;
    }
    for (; this.summed < bookings.length; this.summed++) {
      const booking = bookings[this.summed];
      if (Number.isNaN(booking.settled)) {
        const cost = costOf(booking, booking.forecast, worst);
        if (cost.knots === 1) booking.settled = cost.top;
        sum.copyFrom(withCost(sum, cost));
      } else sum.lift(booking.settled);
    }
    return sum;
  }
}

/** A series that has had no outcome may never have one, so it borrows nothing from its first round, and gets the baseline. */
function peakOf(sum: Curve, worst: number, budget: number): number {
  return sum.peakOver(worst > 0 ? budget : 0);
}

function withCost(sum: Curve, cost: Curve): Curve {
  if (sum.knots > MOST_KNOTS) cost.start(cost.places[0], cost.top);
  together.combine(sum, cost, plus);
  return together;
}

/** D(w) from w = worst on. The baseline and the forecast must be sorted. */
function costOf(base: Base, forecast: Float64Array, worst: number): Curve {
  trace(base, forecast, worst, -1, below);
  trace(base, forecast, worst, 1, above);
  single.combine(below, above, Math.max);
  return single;
}

/**
 * D(w) for the outcomes on one side of the one that suits the baseline best. Going outwards the baseline's loss only
 * grows, and both it and our excess are linear between the quantiles of the two forecasts.
 */
function trace(
  { width, levels, baseline }: Base,
  forecast: Float64Array,
  worst: number,
  way: number,
  into: Curve,
): void {
  // The baseline's loss is level where this many of its quantiles lie under the outcome.
  let balance = 0;
  for (let k = 0; k < width; k++) balance += 1 - levels[k];
  // How many of the baseline's quantiles, and of ours, lie under the outcome. They set the slopes.
  let theirs = Math.ceil(balance) - (way > 0 ? 0 : 1);
  let ours = 0;
  let outcome = baseline[Math.ceil(balance) - 1];
  let loss = 0;
  let excess = 0;
  for (let k = 0; k < width; k++) {
    const lost = pinballOf(baseline[k] - outcome, levels[k]);
    loss += lost;
    excess += pinballOf(forecast[k] - outcome, levels[k]) - lost;
    if (forecast[k] < outcome) ours++;
  }
  into.start(worst, 0);
  rise(into, loss, 0, loss, excess);

  const ahead = way > 0 ? 0 : -1;
  const last = way > 0 ? width : 0;
  while (theirs !== last || ours !== last) {
    const theirsNext =
      ours === last || (theirs !== last && way * baseline[theirs + ahead] <= way * forecast[ours + ahead]);
    const next = theirsNext ? baseline[theirs + ahead] : forecast[ours + ahead];
    const nextLoss = loss + (next - outcome) * (theirs - balance);
    const nextExcess = excess + (next - outcome) * (ours - theirs);
    rise(into, loss, excess, nextLoss, nextExcess);
    outcome = next;
    loss = nextLoss;
    excess = nextExcess;
    if (theirsNext) theirs += way;
    else ours += way;
  }
}

/** Extends a running maximum by the segment from (x0, y0) to (x1, y1). What lies before its start raises the start. */
function rise(curve: Curve, x0: number, y0: number, x1: number, y1: number): void {
  const { top } = curve;
  if (y1 <= top) return;
  const start = curve.places[0];
  if (x1 <= start) {
    curve.start(start, y1);
    return;
  }
  const passing = Math.min(x1, interpolate(top, y0, y1, x0, x1));
  if (passing < start) curve.start(start, interpolate(start, x0, x1, y0, y1));
  else if (passing > curve.places[curve.knots - 1]) curve.push(passing, top);
  curve.push(x1, y1);
}

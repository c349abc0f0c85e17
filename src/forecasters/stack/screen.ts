import { median } from "../../base/select.ts";
import { EMPTY, extended, Scratch } from "../../base/vectors.ts";
import type { Row } from "../forecaster.ts";
import { amongExperts } from "./bounds.ts";
import type { Field, Lesson } from "./lesson.ts";
import { rateAfter } from "./pace.ts";

/** A forecast is wild this many usual errors from the median; before any outcome, this many median deviations. */
const WILD = 8;
const WILD_AT_FIRST = 100;
/** The experts' errors are normal up to this multiple of ours, so that one who is always wild never becomes so. */
const MOST_ACCEPTED = 100;
/** A spread this many times the running one is a dispute. */
const DISPUTE = 7;
/** Squared deviations below this share of the squared mean come from rounding. */
const ROUNDING = 1e-28;
const FORGETTING = 0.05;
/** One round adds at most this multiple of a running squared error. */
export const MOST_GROWTH = 25;

const CENTRE = 0;
const SPREAD = 1;
const MEDIAN = 2;
const TOLERANCE = 3;
const MASS = 4;
const DISPUTED = 5;
/** The places that the screen takes at the start of the memo. */
export const SCREEN_MEMO = 6;

const votes = new Scratch();
const admitted = new Scratch();

/**
 * Sets aside, for one round, a forecast that is far from all the others and from any error seen lately.
 * An expert who turns out to have been right earns the reach to say such things again.
 */
export class Screen {
  /** `usual` is the experts' running squared error, and `accepted` as much of it as counts as normal. */
  readonly state = { usual: 0, accepted: 0, spread: 0, latest: 0, reach: EMPTY };

  resize(experts: number): void {
    this.state.reach = extended(this.state.reach, experts);
  }

  /** Fills the field from a new row, and keeps in the memo what `recall` needs to do so again. */
  inspect(row: Row, field: Field): void {
    const { experts, forecasts, memo } = row;
    const mean = row.mean[0];
    let squares = 0;
    if (row.allAwake === true) for (let i = 0; i < experts; i++) squares += (forecasts[i] - mean) ** 2;
    memo[MEDIAN] = 0;
    memo[TOLERANCE] = -1;
    // Usually everyone speaks, and all deviations together are too small to hold a wild one.
    if (squares > ROUNDING * mean * mean && squares <= WILD * WILD * this.state.accepted) {
      memo[CENTRE] = mean;
      memo[SPREAD] = squares / experts;
      memo[MASS] = experts;
    } else this.inspectEach(row);
    memo[DISPUTED] = this.state.spread > 0 && memo[SPREAD] > DISPUTE * this.state.spread ? 1 : 0;
    this.recall(row, field);
  }

  recall(row: Row, field: Field): void {
    const { experts, forecasts, memo } = row;
    const awake = memo[TOLERANCE] < 0 ? row.awake : this.admit(row);
    const disputed = memo[DISPUTED] === 1;
    // Storing a reference costs more than comparing it.
    if (field.forecasts !== forecasts) field.forecasts = forecasts;
    if (field.awake !== awake) field.awake = awake;
    field.experts = experts;
    field.disputed = disputed;
    field.ordinary = memo[MASS] === experts && !disputed;
    field.centre = memo[CENTRE];
    field.spread = memo[SPREAD];
  }

  /** Whether the only round so far was on another scale than this one, as when it held a typo. */
  beganWrongly({ centre, spread }: Field, outcome: number): boolean {
    const error = (outcome - centre) ** 2 + spread;
    return error > 0 && 1000 * error < this.state.usual;
  }

  learn(row: Row, { centre, spread }: Field, { outcome, proposal, ourError, rounds, seriesStep }: Lesson): void {
    const { state } = this;
    const { experts, forecasts, awake, memo } = row;
    const error = (outcome - centre) ** 2 + spread;
    const counted = rounds > 1 && state.usual > 0 ? Math.min(error, MOST_GROWTH * state.usual) : error;
    const rate = rateAfter(rounds, FORGETTING * seriesStep);
    state.usual += rate * (counted - state.usual);
    state.spread += rate * (Math.min(spread, counted) - state.spread);
    state.accepted = ourError > 0 ? Math.min(state.usual, MOST_ACCEPTED * ourError) : state.usual;
    state.latest = proposal;
    if (memo[TOLERANCE] < 0) return;
    for (let i = 0; i < experts; i++) {
      const distance = Math.abs(forecasts[i] - memo[MEDIAN]);
      if (awake[i] === 0 || distance <= memo[TOLERANCE]) continue;
      const right = Math.abs(forecasts[i] - outcome) < Math.abs(memo[MEDIAN] - outcome);
      state.reach[i] = right ? Math.max(state.reach[i], 4 * distance) : state.reach[i] / 2;
    }
  }

  private inspectEach(row: Row): void {
    const { experts, forecasts, awake, memo } = row;
    const mean = row.mean[0];
    const suspect = WILD * WILD * this.state.accepted;
    let suspects = 0;
    let mass = 0;
    let squares = 0;
    for (let i = 0; i < experts; i++) {
      const square = awake[i] > 0 ? (forecasts[i] - mean) ** 2 : 0;
      if (square > suspect) suspects++;
      mass += awake[i];
      squares += square;
    }
    const agreed = squares <= ROUNDING * mean * mean;
    memo[CENTRE] = agreed ? amongExperts(mean, row) : mean;
    memo[SPREAD] = agreed ? 0 : squares / row.present;
    memo[MASS] = mass;
    // Medians are slow, and most rows need none.
    if (suspects > 0 && !agreed) this.setTolerance(row);
    if (memo[TOLERANCE] >= 0 || mass < row.present) measure(row, this.admit(row));
  }

  private setTolerance({ experts, forecasts, awake, present, memo }: Row): void {
    const { accepted, latest } = this.state;
    if (present === 2 && accepted === 0) return;
    const values = votes.take(experts + 1);
    let count = 0;
    for (let i = 0; i < experts; i++) if (awake[i] > 0) values[count++] = forecasts[i];
    // Between two experts, the previous forecast decides.
    if (count === 2) values[count++] = latest;
    const middle = median(values, count);
    for (let i = 0; i < count; i++) values[i] = Math.abs(values[i] - middle);
    const deviation = median(values, count);
    if (accepted === 0 && deviation === 0) return;
    memo[MEDIAN] = middle;
    memo[TOLERANCE] = (accepted > 0 ? WILD : WILD_AT_FIRST) * Math.hypot(deviation, Math.sqrt(accepted));
  }

  private admit({ experts, forecasts, awake, memo }: Row): Float64Array {
    if (memo[TOLERANCE] < 0) return awake;
    const { reach } = this.state;
    const counted = admitted.take(experts);
    for (let i = 0; i < experts; i++) {
      counted[i] = Math.abs(forecasts[i] - memo[MEDIAN]) > Math.max(memo[TOLERANCE], reach[i]) ? 0 : awake[i];
    }
    return counted;
  }
}

/** The centre and spread when some experts count less than others. */
function measure({ experts, forecasts, memo }: Row, awake: Float64Array): void {
  let mass = 0;
  let total = 0;
  for (let i = 0; i < experts; i++) {
    mass += awake[i];
    total += awake[i] * forecasts[i];
  }
  let squares = 0;
  for (let i = 0; i < experts; i++) squares += awake[i] * (forecasts[i] - total / mass) ** 2;
  memo[MASS] = mass;
  memo[CENTRE] = total / mass;
  memo[SPREAD] = squares / mass;
}

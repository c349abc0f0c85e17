import { clamp } from "./limits.ts";

/** The prior variance of the coefficient on each feature, in the order that `writeFeatures` has them. */
export const FEATURE_PRIOR = Float64Array.of(0.02, 0.05, 0.1, 0.01, 0.01, 0.004, 0.002);
/** The last feature is about the row and not the past, so the caller writes it. */
export const SPIKE = 6;

/** The share of each running mean that one batch replaces. */
const FAST = 0.1;
const SLOW = 0.01;
const RECENT = 0.2;
const LASTING = 0.05;
/** The slow mean's share in the variance. */
const SLOW_SHARE = 0.8;
/** A batch's squared error counts as at most this many times the recent ones. */
const MOST_GROWTH = 100;
/** Below this variance, dividing by it could overflow. */
const LEAST_VARIANCE = 1e-150;
/** What the latest outcome says has halved by this many steps further ahead. */
const HALF_LIFE = 3;

/** What one series of points remembers of its errors. It is its own state tree. */
export class ErrorHistory {
  batches = 0;
  /** Running means of our squared error. */
  fastSquare = 0;
  slowSquare = 0;
  /** The errors of the weighted experts: the latest one, and two running means. */
  latest = 0;
  recent = 0;
  lasting = 0;
  /** The latest outcome, and a running mean of them. */
  outcome = 0;
  level = 0;
  /** Of the rows in which all experts agreed, how many more were exactly right than wrong, within limits. */
  unanimity = 0;
  lowest = 1;
  highest = 0;

  /** Of one row's error. It is 0 until there has been an error. */
  variance(): number {
    return this.fastSquare + SLOW_SHARE * (this.slowSquare - this.fastSquare);
  }

  /** What is known, when a row is issued, about the error that its experts will share. */
  writeFeatures(features: Float64Array, at: number, centre: number, horizon: number, deviation: number): void {
    const fresh = HALF_LIFE / (HALF_LIFE + Math.max(0, horizon));
    features[at] = fresh * this.latest;
    features[at + 1] = this.recent;
    features[at + 2] = this.lasting;
    if (this.batches === 0) return;
    features[at + 3] = deviation;
    features[at + 4] = fresh * (this.outcome - centre);
    features[at + 5] = centre - this.level;
  }

  /** Takes a batch's mean squared error, and the experts' mean variance in it. Returns whether errors now have a size. */
  learnScale(square: number, spread: number): boolean {
    if (this.batches === 0 && square < LEAST_VARIANCE) return false;
    // Nothing could tell that the first batch was wild until the second came.
    if (this.batches === 1 && this.fastSquare > MOST_GROWTH * MOST_GROWTH * (square + spread)) {
      this.batches = 0;
      this.adopt(0);
    }
    const counted = Math.max(
      LEAST_VARIANCE,
      this.batches > 0 ? Math.min(square, MOST_GROWTH * this.fastSquare) : square,
    );
    const even = 1 / ++this.batches;
    const fast = Math.max(FAST, even);
    const slow = Math.max(SLOW, even);
    this.fastSquare = (1 - fast) * this.fastSquare + fast * counted;
    this.slowSquare = (1 - slow) * this.slowSquare + slow * counted;
    return true;
  }

  /** Takes the same batch's mean error and mean outcome. The errors' means start from one batch with the error that was adopted, or none. */
  learnMeans(error: number, outcome: number): void {
    const { batches } = this;
    this.recent += Math.max(RECENT, 1 / (batches + 1)) * (error - this.recent);
    this.lasting += Math.max(LASTING, 1 / (batches + 1)) * (error - this.lasting);
    const rate = Math.max(FAST, 1 / batches);
    this.level = (1 - rate) * this.level + rate * outcome;
  }

  /** Starts from a known bias. With no batches behind it, the next one gives the scale and the level. */
  adopt(bias: number): void {
    this.latest = bias;
    this.recent = bias;
    this.lasting = bias;
  }

  /** Experts who agree on 0, or who are usually right when they agree, know something: a closed shop, or the night. */
  defersTo(agreed: number): boolean {
    return agreed === 0 || this.unanimity >= 0;
  }

  learnUnanimity(right: boolean): void {
    this.unanimity = clamp(this.unanimity + (right ? 1 : -1), -3, 3);
  }
}

import { EMPTY, extended, Scratch } from "../base/vectors.ts";
import type { Batch, RoundView, TrackRecord } from "../learners/learner.ts";
import { BatchSums, ExpertTable } from "./expert-table.ts";

export interface SkillSettings {
  /** Weights are about exp(−sharpness × mean mark). */
  readonly sharpness: number;
  /** The share of a series' record that one batch replaces. */
  readonly forgetting: number;
  /** The pool's record starts from this many middling batches, and a series' from three times as many like the pool's. */
  readonly caution: number;
}

/** The pool's record forgets this much as fast as a series', for each series in the batch. */
const POOL_FORGETTING = 0.6;
/** The share of the recent ratio that one batch replaces. */
const RECENT_FORGETTING = 0.5;
/** An expert keeps half its weight when its recent ratio is this many times its usual one. */
const TOLERANCE = 6;
/** The usual ratio is read from this share of the mean mark, which keeps it under 9. */
const USUAL = 0.8;
const MOST_RATIO = 100;
/** A record that is taken over counts as at most this many batches. */
const MOST_ADOPTED = 20;

/** A record: the marks, and the batches behind them. The pool keeps their mean; a series their sum, and the recent ratio less 1. */
const MARK = 0;
const COUNT = 1;
const RECENT = 2;
const POOL_FIELDS = 2;
const SERIES_FIELDS = 3;

/** One series' losses in one batch, by its experts. Each is a sum over the rows, weighted by the expert's activity. */
export class Scores {
  /** Its loss less ours in the same rows, so that sleeping through hard ones gains nothing. */
  excess = EMPTY;
  activity = EMPTY;
  /** Our mean loss in a row. */
  ours = 0.5;
  /** Above 0. It is added to every mean loss, so that a lucky hit does not count as endless skill. */
  floor = 0.5;
  rows = 0;

  clear(experts: number): this {
    if (experts > this.excess.length) {
      this.excess = new Float64Array(experts);
      this.activity = new Float64Array(experts);
    }
    const { excess, activity } = this;
    for (let i = 0; i < experts; i++) {
      excess[i] = 0;
      activity[i] = 0;
    }
    return this;
  }
}

const scores = new Scores();
const sums = new BatchSums();
const [lastWeights, lastHealths] = [new Scratch(), new Scratch()];

/**
 * How good each expert is, in the pool and in each series. In a batch, an expert's ratio r is its loss over the
 * harmonic mean of everyone's, which a wild expert hardly moves, and its mark is (r − 1) / (r + 1). Marks have no unit
 * and are bounded, so series of any size can share them, and one wild value is only one bad mark.
 */
export class Skill {
  private readonly pool = new ExpertTable(POOL_FIELDS);
  private readonly records: Float64Array[] = [];
  private readonly ids: Int32Array[] = [];

  constructor(private readonly settings: SkillSettings) {}

  get state(): Float64Array {
    return this.pool.state;
  }

  seriesState(series: number): Float64Array {
    return this.records[series];
  }

  enrol(series: number, ids: Int32Array): void {
    this.pool.enrol(ids);
    this.ids[series] = ids;
    this.records[series] = extended(this.records[series] ?? EMPTY, SERIES_FIELDS * ids.length);
  }

  /**
   * Writes the weights of a round's experts, above 0 and in any scale. A factor in each is its health: near 1, unless
   * the expert has lately been far worse than it usually is. A long record would take too long to show that.
   */
  weigh({ series, experts, ids }: RoundView, weights: Float64Array, healths: Float64Array): void {
    const pool = this.pool.values;
    const own = this.records[series];
    const borrowed = 3 * this.settings.caution;
    const slope = this.settings.sharpness / 8;
    for (let i = 0, at = 0; i < experts; i++, at += SERIES_FIELDS) {
      const mark = (own[at + MARK] + borrowed * pool[POOL_FIELDS * ids[i] + MARK]) / (own[at + COUNT] + borrowed);
      let recent = (1 + own[at + RECENT]) * (1 - USUAL * mark);
      let tolerated = TOLERANCE * (1 + USUAL * Math.abs(mark));
      recent *= recent;
      tolerated *= tolerated;
      const health = (tolerated * tolerated) / (tolerated * tolerated + recent * recent);
      // The eighth power is near enough to the exponential, and far quicker.
      let weight = 1 - slope * mark;
      if (weight < 0.01) weight = 0.01;
      weight *= weight;
      weight *= weight;
      healths[i] = health;
      weights[i] = health * weight * weight;
    }
  }

  /** The weights alone. They are valid until the next call. */
  weightsOf(round: RoundView): Float64Array {
    const weights = lastWeights.take(round.experts);
    this.weigh(round, weights, lastHealths.take(round.experts));
    return weights;
  }

  /** Visits each row of a batch with its round's weights, which are worked out once. */
  forEachRow(
    { length, rounds, rows }: Batch,
    visit: (round: RoundView, row: number, weights: Float64Array) => void,
  ): void {
    for (let entry = 0; entry < length; ) {
      const round = rounds[entry];
      const weights = this.weightsOf(round);
      for (; entry < length && rounds[entry] === round; entry++) visit(round, rows[entry], weights);
    }
  }

  /** A batch is `begin`, then `blankScores` and `add` for each series, and then `end`. */
  begin(): void {
    sums.begin(this.pool);
  }

  blankScores(series: number): Scores {
    return scores.clear(this.ids[series].length);
  }

  add(series: number, { excess, activity, ours, floor, rows }: Scores): void {
    const own = this.records[series];
    const ids = this.ids[series];
    const { forgetting } = this.settings;
    const { values, places } = sums;
    let mass = 0;
    let inverses = 0;
    for (let i = 0; i < ids.length; i++) {
      const present = activity[i];
      if (present === 0) continue;
      const loss = excess[i] / present + ours;
      const floored = loss > 0 ? loss + floor : floor;
      excess[i] = floored;
      mass += present;
      inverses += present / floored;
    }
    const meanInverse = inverses / mass;
    const perRow = 1 / rows;
    let touched = sums.count;
    for (let i = 0, at = 0; i < ids.length; i++, at += SERIES_FIELDS) {
      const share = activity[i] * perRow;
      if (share === 0) continue;
      let ratio = excess[i] * meanInverse;
      if (ratio > MOST_RATIO) ratio = MOST_RATIO;
      const mark = (share * (ratio - 1)) / (ratio + 1);
      const kept = 1 - share * forgetting;
      own[at + MARK] = kept * own[at + MARK] + mark;
      own[at + COUNT] = kept * own[at + COUNT] + share;
      own[at + RECENT] += share * RECENT_FORGETTING * (ratio - 1 - own[at + RECENT]);
      const shared = POOL_FIELDS * ids[i];
      if (values[shared + COUNT] === 0) places[touched++] = shared;
      values[shared + COUNT] += share;
      values[shared + MARK] += mark;
    }
    sums.count = touched;
  }

  end(): void {
    const pool = this.pool.values;
    const { caution } = this.settings;
    const forgetting = POOL_FORGETTING * this.settings.forgetting;
    const { values, places, count: touched } = sums;
    for (let j = 0; j < touched; j++) {
      const at = places[j];
      const news = values[at + COUNT];
      const mark = pool[at + MARK];
      const count = pool[at + COUNT] / (1 + news * forgetting) + news;
      pool[at + MARK] = mark + (values[at + MARK] - news * mark) / (count + caution);
      pool[at + COUNT] = count;
      values[at + MARK] = 0;
      values[at + COUNT] = 0;
    }
  }

  /** Learns each series' record as if every one of its rounds had gone that way. */
  adopt(records: ReadonlyMap<number, TrackRecord>): void {
    for (let batch = 0; batch < MOST_ADOPTED; batch++) {
      this.begin();
      for (const [series, { rounds, rows, relativeLoss }] of records) {
        const { excess, activity } = Object.assign(this.blankScores(series), { ours: 0, floor: 1e-6, rows: 1 });
        for (let i = 0; i < rows.length; i++) {
          if (batch >= Math.min(rounds, rows[i]) || !Number.isFinite(relativeLoss[i])) continue;
          excess[i] = relativeLoss[i];
          activity[i] = 1;
        }
        this.add(series, scores);
      }
      this.end();
    }
  }
}

import type { StateTree } from "../../base/state.ts";
import { copy, Scratch } from "../../base/vectors.ts";
import type { Loss } from "../../losses/loss.ts";
import type { Forecaster, Row } from "../forecaster.ts";
import { Contest } from "./contest.ts";
import type { Pool } from "./pools.ts";
import type { Records } from "./records.ts";

/** A learned repair of what all the experts get wrong together. */
export interface Correction {
  readonly state: StateTree;
  /** Corrects the pooled forecast in place. */
  apply(row: Row, forecast: Float64Array): void;
  /** `pooled` is what `apply` was given, and the row's proposal is what came of it. */
  learn(row: Row, pooled: Float64Array): void;
}

/** Losses that differ by less than this share are equal. The contest has no scale, and would learn from rounding. */
const ROUNDING = 1e-7;

const [candidate, perPool, perExpert] = [new Scratch(), new Scratch(), new Scratch()];

/**
 * A learner for forecasts that are vectors. It keeps each expert's record, pools the row in several ways, learns which
 * way to follow, and corrects the result. Nothing that it learns belongs to one level, so levels may differ between
 * rounds, and all levels, horizons and series teach it at once.
 */
export class Panel implements Forecaster {
  readonly state: StateTree;
  readonly memoWidth = 0;
  /** The memo holds the mixture, then each pool's forecast: judged afresh, they would already know recent outcomes. */
  readonly memoDepth: number;
  private readonly contest: Contest;

  constructor(
    private readonly loss: Loss,
    private readonly records: Records,
    private readonly pools: readonly Pool[],
    private readonly correction: Correction | undefined,
    /** Whether losses come in the series' own units. */
    private readonly hasUnits: boolean,
  ) {
    this.contest = new Contest(pools.length);
    this.memoDepth = 1 + pools.length;
    this.state = { records: records.state, contest: this.contest.state, correction: correction?.state };
  }

  resize(prior: Float64Array): void {
    this.records.resize(prior.length);
  }

  propose(row: Row, into: Float64Array): void {
    const { width, memo } = row;
    const { pools } = this;
    const unanimous = isUnanimous(row);
    const shares = this.shares();
    const forecast = candidate.take(width);
    memo.fill(0, 0, width);
    for (let j = 0; j < pools.length; j++) {
      pools[j].propose(row, forecast);
      copy(forecast, 0, memo, (j + 1) * width, width);
      for (let k = 0; k < width; k++) memo[k] += shares[j] * forecast[k];
    }
    copy(unanimous ? row.mean : memo, 0, into, 0, width);
    if (!unanimous) this.correction?.apply(row, into);
  }

  explain(row: Row, weights: Float64Array): number {
    const { experts, width, proposal, memo } = row;
    const shares = this.shares();
    const part = perExpert.take(experts);
    weights.fill(0, 0, experts);
    for (let j = 0; j < this.pools.length; j++) {
      if (shares[j] === 0) continue;
      this.pools[j].explain(row, part);
      for (let i = 0; i < experts; i++) weights[i] += shares[j] * part[i];
    }
    // A distribution cannot move as a whole, so only quantiles have an offset.
    if (!this.correction || !this.hasUnits || isUnanimous(row)) return 0;
    let moved = 0;
    for (let k = 0; k < width; k++) moved += proposal[k] - memo[k];
    return moved / width;
  }

  learn(row: Row): void {
    if (isUnanimous(row)) return;
    const { width, memo } = row;
    const { loss, pools } = this;
    this.records.learn(row);
    this.correction?.learn(row, memo);

    const own = loss.value(memo, 0, row);
    const regrets = perPool.take(pools.length);
    // Between the series' usual loss and this round's, so that a peak counts for more without being all that counts.
    const scale = this.hasUnits ? Math.sqrt(row.unit * own) : 1;
    if (!(scale > 0)) return;
    for (let j = 0; j < pools.length; j++) {
      const regret = own - loss.value(memo, (j + 1) * width, row);
      regrets[j] = Math.abs(regret) > ROUNDING * own ? regret / scale : 0;
    }
    this.contest.learn(regrets, row.clock);
  }

  private shares(): Float64Array {
    const shares = perPool.take(this.pools.length);
    this.contest.share(shares);
    return shares;
  }
}

/** With one expert, or identical ones, there is nothing to combine and nothing to learn. */
function isUnanimous({ experts, width, forecasts, awake }: Row): boolean {
  let first = 0;
  while (awake[first] === 0) first++;
  for (let i = first + 1; i < experts; i++) {
    if (awake[i] === 0) continue;
    for (let k = 0; k < width; k++) if (forecasts[i * width + k] !== forecasts[first * width + k]) return false;
  }
  return true;
}

import { FadingSums } from "./fading.ts";

const MEMORY = 0.95;
/** A regret counts as at most this many times the largest recent one, so that one wild round is soon outweighed. */
const LARGEST_JUMP = 4;

/** Shares between a few candidates: MLpol on regrets that fade batch by batch. */
export class Contest {
  /** For candidate j, its regrets at 2j and their squares at 2j + 1. */
  private readonly sums = new FadingSums(MEMORY);
  readonly state = { sums: this.sums.state, largestSquare: 0 };

  constructor(private readonly candidates: number) {
    this.sums.resize(2 * candidates);
  }

  /** Writes shares that sum to 1. */
  share(shares: Float64Array): void {
    const { sums, candidates } = this;
    let mass = 0;
    for (let j = 0; j < candidates; j++) {
      const regret = sums.sum(2 * j);
      shares[j] = regret > 0 ? regret / (this.state.largestSquare + sums.sum(2 * j + 1)) : 0;
      mass += shares[j];
    }
    const hasView = mass > 0 && mass < Infinity;
    for (let j = 0; j < candidates; j++) shares[j] = hasView ? shares[j] / mass : 1 / candidates;
  }

  /** A candidate's regret is how much less it lost than the mixture did. */
  learn(regrets: Float64Array, clock: number): void {
    const { sums, state, candidates } = this;
    if (sums.beginRow(clock)) state.largestSquare *= MEMORY;
    let square = 0;
    for (let j = 0; j < candidates; j++) square = Math.max(square, regrets[j] * regrets[j]);
    const allowed = state.largestSquare > 0 ? Math.min(square, LARGEST_JUMP ** 2 * state.largestSquare) : square;
    const limit = Math.sqrt(allowed);
    for (let j = 0; j < candidates; j++) {
      const regret = Math.max(-limit, Math.min(limit, regrets[j]));
      sums.add(2 * j, regret);
      sums.add(2 * j + 1, regret * regret);
    }
    state.largestSquare = Math.max(state.largestSquare, allowed);
  }
}

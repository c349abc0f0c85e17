import { flatten, Leaves, refill, type StateTree } from "../base/state.ts";
import { EMPTY, zeros } from "../base/vectors.ts";
import type { Forecaster, Row } from "../forecasters/forecaster.ts";

// A learner of many parts takes five times the memory of its numbers. So where there are very many series, each keeps
// only the numbers, and they take turns at one learner. Like restoring a snapshot, that changes no result.

/** A learner for a given number of experts, and whose numbers it holds now. */
class Desk {
  readonly fresh: readonly number[];
  private readonly leaves: Leaves;
  private occupant: Float64Array | undefined = undefined;

  constructor(private readonly learner: Forecaster) {
    this.leaves = new Leaves(learner.state);
    this.fresh = flatten(learner.state);
  }

  seat(numbers: Float64Array): Forecaster {
    if (numbers !== this.occupant) {
      this.leaves.exchange(this.occupant, numbers);
      this.occupant = numbers;
    }
    return this.learner;
  }
}

/** The desks of one lane, by their number of experts. Every series must have the same prior for the same number. */
export class Desks {
  readonly memoWidth: number;
  readonly memoDepth: number | undefined;
  private readonly desks: Desk[] = [];

  constructor(private readonly create: () => Forecaster) {
    ({ memoWidth: this.memoWidth, memoDepth: this.memoDepth } = create());
  }

  deskFor(prior: Float64Array): Desk {
    this.desks[prior.length] ??= new Desk(this.build(prior));
    return this.desks[prior.length];
  }

  build(prior: Float64Array): Forecaster {
    const learner = this.create();
    learner.resize(prior);
    return learner;
  }
}

/** One series' learner, kept as numbers. */
export class Guest implements Forecaster {
  readonly memoWidth: number;
  readonly memoDepth: number | undefined;
  private prior = EMPTY;
  private desk: Desk | undefined = undefined;
  private numbers = EMPTY;

  constructor(private readonly desks: Desks) {
    this.memoWidth = desks.memoWidth;
    this.memoDepth = desks.memoDepth;
  }

  /** Valid until another series is seated. */
  get state(): StateTree {
    return this.seated().state;
  }

  resize(prior: Float64Array): void {
    const desk = this.desks.deskFor(prior);
    let numbers = desk.fresh;
    if (this.desk) {
      const grown = this.desks.build(this.prior);
      refill(grown.state, flatten(this.state));
      grown.resize(prior);
      numbers = flatten(grown.state);
    }
    this.prior = prior;
    this.desk = desk;
    this.numbers = zeros(numbers.length);
    this.numbers.set(numbers);
  }

  propose(row: Row, into: Float64Array): void {
    this.seated().propose(row, into);
  }

  explain(row: Row, weights: Float64Array): number {
    return this.seated().explain(row, weights);
  }

  learn(row: Row): void {
    this.seated().learn(row);
  }

  private seated(): Forecaster {
    return (this.desk as Desk).seat(this.numbers);
  }
}

import { copy, EMPTY, withRoom } from "../base/vectors.ts";
import type { Row } from "../forecasters/forecaster.ts";
import { BET_WIDTH } from "../net/net.ts";
import type { Step } from "../net/step.ts";

/** A forecast that awaits its outcome. The engine reuses it once it is scored or given up. */
export class Ticket {
  id = 0;
  /** The number of its block in the series. */
  block = 0;
  horizon = 0;
  time = Number.NaN;
  cutoff = Number.NaN;
  /** The earliest cutoff that may use its outcome. */
  known = Number.NaN;
  /** The outcome, NaN until it arrives. An early one waits here until it is due. */
  actual = Number.NaN;
  /** The block before which its outcome was due, or -1 while it is not. */
  due = -1;
  experts = 0;
  width = 0;
  levels = EMPTY;
  /** Its time as the input spelled it, kept only while its outcome is unknown. */
  label: string | undefined = undefined;
  /** Its round, packed. The latest round is packed only if another is issued before it is scored. */
  packed = EMPTY;
  next: Ticket | undefined = undefined;
}

/** The working copy of a round, which every layer reads. An engine has two, and reuses them for all series. */
export class Round implements Row, Step {
  id = 0;
  experts = 0;
  present = 0;
  allAwake = false;
  width = 0;
  /** Numbers per expert: the width, or 0 for gains, where experts forecast nothing. */
  depth = 0;
  memoWidth = 0;
  horizon = 0;
  clock = 0;
  unit = 1;
  trust = 0;
  levels = EMPTY;
  forecasts = EMPTY;
  awake = EMPTY;
  mean = EMPTY;
  baseline = EMPTY;
  proposal = EMPTY;
  issued = EMPTY;
  outcome = EMPTY;
  memo = EMPTY;
  readonly bet = new Float64Array(BET_WIDTH);

  /** `betWidth` is 0 without the net. */
  constructor(
    private readonly gains: boolean,
    private readonly betWidth: number,
  ) {}

  fit(experts: number, width: number, memoWidth: number): void {
    if (experts === this.experts && width === this.width && memoWidth === this.memoWidth) return;
    this.allAwake = false;
    this.experts = experts;
    this.width = width;
    this.depth = this.gains ? 0 : width;
    this.memoWidth = memoWidth;
    this.forecasts = withRoom(this.forecasts, experts * this.depth);
    this.awake = withRoom(this.awake, experts);
    this.memo = withRoom(this.memo, memoWidth);
    for (const vector of ["mean", "baseline", "proposal", "issued", "outcome"] as const) {
      this[vector] = withRoom(this[vector], width);
    }
  }

  packedSize(experts: number, width: number, memoWidth: number): number {
    return 2 + experts * (1 + (this.gains ? 0 : width)) + 4 * width + memoWidth + this.betWidth;
  }

  pack(ticket: Ticket): void {
    const { experts, width, memoWidth } = this;
    const packed = withRoom(ticket.packed, this.packedSize(experts, width, memoWidth));
    ticket.packed = packed;
    packed[0] = this.trust;
    packed[1] = this.present;
    let at = copy(this.issued, 0, packed, 2, width);
    at = copy(this.baseline, 0, packed, at, width);
    at = copy(this.proposal, 0, packed, at, width);
    at = copy(this.mean, 0, packed, at, width);
    at = copy(this.memo, 0, packed, at, memoWidth);
    at = copy(this.bet, 0, packed, at, this.betWidth);
    at = copy(this.awake, 0, packed, at, experts);
    copy(this.forecasts, 0, packed, at, experts * this.depth);
  }

  /** Experts who have joined since, up to `experts`, count as asleep. */
  unpack(ticket: Ticket, experts: number, memoWidth: number): void {
    const { packed, width, experts: then } = ticket;
    this.fit(experts, width, memoWidth);
    this.id = ticket.id;
    this.horizon = ticket.horizon;
    this.levels = ticket.levels;
    this.trust = packed[0];
    this.present = packed[1] | 0;
    let at = 2;
    at += copy(packed, at, this.issued, 0, width);
    at += copy(packed, at, this.baseline, 0, width);
    at += copy(packed, at, this.proposal, 0, width);
    at += copy(packed, at, this.mean, 0, width);
    at += copy(packed, at, this.memo, 0, memoWidth);
    at += copy(packed, at, this.bet, 0, this.betWidth);
    at += copy(packed, at, this.awake, 0, then);
    copy(packed, at, this.forecasts, 0, then * this.depth);
    if (experts === then) return;
    this.awake.fill(0, then, experts);
    this.forecasts.fill(0, then * this.depth, experts * this.depth);
  }
}

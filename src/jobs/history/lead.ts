import type { Totals } from "../../net/totals.ts";
import { type Allowance, Extremes, TIME } from "./trace.ts";

const LEAD = 2;
const BAD_ROUND = 3;
const KEPT = 4;
const IN_BAD_ROUNDS = 5;

/** The running lead over the baseline. The promised floor is the budget times `badRound` below `kept`. */
export interface LeadHistory {
  readonly time: readonly number[];
  readonly lead: readonly number[];
  readonly badRound: readonly number[];
  /** Half of the best lead so far. */
  readonly kept: readonly number[];
  /** The furthest below that, in bad rounds. */
  readonly worstTrail: number;
  readonly thinned: boolean;
}

/** A series' lead after each batch of outcomes. Thinning keeps its peaks, its troughs and its closest calls. */
export class LeadTrace {
  private readonly trace: Extremes;

  constructor(allowance: Allowance) {
    this.trace = new Extremes(IN_BAD_ROUNDS + 1, allowance, [LEAD], [LEAD, IN_BAD_ROUNDS]);
  }

  add(time: number, { lead, badRound, kept }: Totals): void {
    const at = this.trace.open(time);
    const { cells } = this.trace;
    cells[at + LEAD] = lead.value;
    cells[at + BAD_ROUND] = badRound;
    cells[at + KEPT] = kept;
    cells[at + IN_BAD_ROUNDS] = badRound > 0 ? (lead.value - kept) / badRound : 0;
  }

  history(points: number): LeadHistory {
    const { trace } = this;
    trace.thin(points);
    return {
      time: trace.column(TIME),
      lead: trace.column(LEAD),
      badRound: trace.column(BAD_ROUND),
      kept: trace.column(KEPT),
      worstTrail: -Math.min(0, ...trace.column(IN_BAD_ROUNDS)),
      thinned: trace.stride > 1,
    };
  }
}

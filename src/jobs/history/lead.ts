import type { Score } from "../../net/score.ts";
import { type Allowance, Extremes, TIME } from "./trace.ts";

const LEAD = 2;
const BAD_ROUND = 3;
const IN_BAD_ROUNDS = 4;

/** The running lead over the baseline. The promised floor is the budget times `badRound`, below zero. */
export interface LeadHistory {
  readonly time: readonly number[];
  readonly lead: readonly number[];
  readonly badRound: readonly number[];
  /** The furthest behind, in bad rounds. */
  readonly worstTrail: number;
  readonly thinned: boolean;
}

/** A series' lead after each scored round. Thinning keeps its peaks, its troughs and its closest calls. */
export class LeadTrace {
  private readonly trace: Extremes;
  private latest = -Infinity;

  constructor(allowance: Allowance) {
    this.trace = new Extremes(IN_BAD_ROUNDS + 1, allowance, [LEAD], [LEAD, IN_BAD_ROUNDS]);
  }

  add(time: number, { lead, badRound }: Score): void {
    // Overlapping windows and late outcomes are scored out of time order, but a line must not run backwards.
    this.latest = Math.max(this.latest, time);
    const at = this.trace.open(this.latest);
    const { cells } = this.trace;
    cells[at + LEAD] = lead.value;
    cells[at + BAD_ROUND] = badRound;
    cells[at + IN_BAD_ROUNDS] = badRound > 0 ? lead.value / badRound : 0;
  }

  history(points: number): LeadHistory {
    const { trace } = this;
    trace.thin(points);
    return {
      time: trace.column(TIME),
      lead: trace.column(LEAD),
      badRound: trace.column(BAD_ROUND),
      worstTrail: -Math.min(0, ...trace.column(IN_BAD_ROUNDS)),
      thinned: trace.stride > 1,
    };
  }
}

import { typicalRatio } from "../../engine/standing.ts";
import type { Totals } from "../../net/totals.ts";
import { dieboldMariano, type TestResult } from "./diebold-mariano.ts";

const CURVE_POINTS = 200;

/** How a method or oracle fared over all series. Losses are means per scored round. */
export interface Performance {
  /** How many rounds, and how many series, were scored. */
  readonly scored: number;
  readonly series: number;
  readonly loss: number;
  readonly baselineLoss: number;
  /** Its loss over the baseline's; null if the baseline had none. */
  readonly relativeLoss: number | null;
  /** The same with series counting alike, whatever their size. */
  readonly typicalRelativeLoss: number | null;
  /** The furthest that any series was ever below half of its best lead, in its own bad rounds. */
  readonly worstTrail: number;
  /** The baseline's total loss less its own, after so many scored rounds of all series, at up to 200 moments. */
  readonly curve: { readonly rounds: readonly number[]; readonly lead: readonly number[] };
}

/** The Diebold–Mariano test against the baseline. A positive statistic favours the method. */
export interface Test extends TestResult {
  /** What counted as one observation: a moment of forecasting or, with too few of those, a series. */
  readonly over: "time" | "series";
  readonly observations: number;
  /** How many earlier forecasts were still pending when one was issued. */
  readonly overlap: number;
}

/** Adds up leads by the moment of forecasting. Series move together, so one moment is one observation for them all. */
export class Tally {
  private origins: number[] = [];
  private leads: number[] = [];
  private rounds: number[] = [];
  private inOrder = true;

  add(origin: number, lead: number, rounds = 1): void {
    const last = this.origins.length - 1;
    if (last >= 0 && origin === this.origins[last]) {
      this.leads[last] += lead;
      this.rounds[last] += rounds;
      return;
    }
    if (last >= 0 && origin < this.origins[last]) this.inOrder = false;
    this.origins.push(origin);
    this.leads.push(lead);
    this.rounds.push(rounds);
  }

  performance(scores: readonly Totals[]): Performance {
    const total = (key: "rows" | "loss" | "baselineLoss"): number => scores.reduce((sum, score) => sum + score[key], 0);
    const [scored, ours, baseline] = [total("rows"), total("loss"), total("baselineLoss")];
    return {
      scored,
      series: scores.length,
      loss: ours / scored,
      baselineLoss: baseline / scored,
      relativeLoss: baseline > 0 ? ours / baseline : null,
      typicalRelativeLoss: typicalRatio(scores.map(({ loss, baselineLoss }) => [loss, baselineLoss])),
      worstTrail: scores.reduce((worst, { worstTrail }) => Math.max(worst, worstTrail), 0),
      curve: this.curve(),
    };
  }

  test(scores: readonly Totals[], overlap: number): Test | null {
    this.sort();
    const { length } = this.leads;
    const overTime = dieboldMariano(this.leads, overlap, Math.floor(Math.cbrt(length)));
    if (overTime) return { ...overTime, over: "time", observations: length, overlap };
    const leads = scores.map(({ lead }) => lead.value);
    const overSeries = dieboldMariano(leads, 0, 0);
    return overSeries && { ...overSeries, over: "series", observations: leads.length, overlap: 0 };
  }

  private curve(): Performance["curve"] {
    this.sort();
    const curve = { rounds: [0], lead: [0] };
    const { length } = this.leads;
    for (let at = 0, rounds = 0, lead = 0; at < length; at++) {
      rounds += this.rounds[at];
      lead += this.leads[at];
      if ((at + 1) * (CURVE_POINTS - 1) < curve.lead.length * length) continue;
      curve.rounds.push(rounds);
      curve.lead.push(lead);
    }
    return curve;
  }

  private sort(): void {
    if (this.inOrder) return;
    const { origins, leads, rounds } = this;
    [this.origins, this.leads, this.rounds, this.inOrder] = [[], [], [], true];
    const order = Uint32Array.from(origins.keys()).sort((a, b) => origins[a] - origins[b]);
    for (const at of order) this.add(origins[at], leads[at], rounds[at]);
  }
}

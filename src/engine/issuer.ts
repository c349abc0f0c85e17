import { quote } from "../base/errors.ts";
import { figure } from "../base/text.ts";
import { copy, Scratch } from "../base/vectors.ts";
import { blend } from "../net/step.ts";
import type { Alerts } from "./alerts.ts";
import { type Chunk, hasForecast, placeOf, type RowList, type Shape, speaks, widthOf } from "./chunk.ts";
import type { Round } from "./round.ts";
import type { Series } from "./series.ts";
import type { Plan } from "./settings.ts";
import { RowValidator } from "./validator.ts";

const LARGEST_PROPOSAL = 1e100;

const [learned, played] = [new Scratch(), new Scratch()];

/** Takes one round from rows of input to the forecasts that are issued. When that happens is the scheduler's business. */
export class Issuer {
  readonly validator: RowValidator;
  private readonly shape: Shape;
  /** The rows of the round that is being filled. */
  private list: RowList | undefined = undefined;

  constructor(
    plan: Plan,
    private readonly alerts: Alerts,
  ) {
    this.validator = new RowValidator(plan);
    this.shape = plan.context.shape;
  }

  /** Fills a round from the entries `from` up to `to`. It has no rows if nobody forecast any of them. */
  fill(round: Round, series: Series, list: RowList, from: number, to: number): void {
    const { chunks, chunk: chunkOf, row: rowOf } = list;
    const isGains = this.shape === "gains";
    let length = 0;
    let width = 0;
    let newcomers: Set<string> | undefined;
    for (let at = from; at < to; at++) {
      const chunk = chunks[chunkOf[at]];
      const row = rowOf[at];
      this.validator.checkOutcome(chunk, row);
      if (!hasForecast(chunk, row)) continue;
      length++;
      width = Math.max(width, isGains ? chunk.experts.length : widthOf(chunk));
      const { outsiders } = series.roster.lineUp(chunk.experts);
      for (let i = 0; i < outsiders.length; i++) {
        if (speaks(chunk, row, outsiders[i])) newcomers = (newcomers ?? new Set()).add(chunk.experts[outsiders[i]]);
      }
    }
    // An expert exists from its first forecast. Those who come together join in the order of their names.
    if (newcomers !== undefined) series.admit([...newcomers].sort());
    round.reset(series, length, series.ids.length, width, isGains ? 0 : width);
    round.firstRow = series.issuedRows;
    round.levels = this.shape === "quantile" ? [] : undefined;
    round.fixed = undefined;
    if (this.list !== list) this.list = list;
    for (let at = from, row = 0; at < to; at++) {
      const chunk = chunks[chunkOf[at]];
      if (length < to - from && !hasForecast(chunk, rowOf[at])) series.emptyRows++;
      else {
        round.source[row] = at;
        round.horizon[row] = chunk.horizon === undefined ? at - from : chunk.horizon[rowOf[at]];
        this.fillRow(round, row++, chunk, rowOf[at]);
        series.issuedRows++;
      }
    }
    for (let row = 0; row < length; row++) this.takeBaseline(round, row);
  }

  /** Settles what to issue, once the learner has proposed. Without `mayFollow`, it is the baseline. */
  decide(round: Round, list: RowList, mayFollow: boolean): void {
    const { net, totals } = round.owner;
    const isSane = this.mendProposal(round, list);
    if (round.fixed !== undefined) this.keepAsIssued(round, list, isSane && mayFollow);
    else if (!(isSane && mayFollow)) this.setTrust(round, 0);
    else if (net === undefined) blend(round, 1);
    else net.choose(round);
    net?.ledger.book(round);
    if (totals.graceRounds > 0 && round.number >= totals.graceRounds) {
      if (round.owner.pending.all().every(({ number }) => number >= totals.graceRounds)) totals.graceRounds = 0;
    }
  }

  /** Writes a round's results to the places of its rows. */
  write(round: Round, { chunks, issued, chunk: chunkOf, row: rowOf }: RowList): void {
    const { length, width: stride, experts, source } = round;
    for (let row = 0; row < length; row++) {
      const chunk = chunks[chunkOf[source[row]]];
      const into = issued[chunkOf[source[row]]];
      const at = rowOf[source[row]];
      const width = widthOf(chunk);
      copy(round.issued, row * stride, into.combined, at * width, width);
      copy(round.baseline, row * stride, into.baseline, at * width, width);
      if (into.explained === undefined) continue;
      const weights = played.take(experts);
      const { columns } = round.owner.roster.lineUp(chunk.experts);
      into.explained.offset[at] = explain(round, row, weights);
      into.explained.trust[at] = round.trust;
      for (let i = 0; i < experts; i++) {
        if (round.awake[row * experts + i] > 0)
          into.explained.weights[at * chunk.experts.length + columns[i]] = weights[i];
      }
    }
  }

  private fillRow(round: Round, row: number, chunk: Chunk, from: number): void {
    const series = round.owner;
    const time = chunk.time === undefined ? series.position : chunk.time[from];
    if (row > 0 && time === round.time[row - 1] && chunk.cutoff === undefined) series.repeatedTimes++;
    round.time[row] = time;
    round.known[row] = chunk.known === undefined ? time : chunk.known[from];
    round.actual[row] = chunk.actual[from];
    round.pending[row] = 1;
    if (Number.isNaN(chunk.actual[from]) && chunk.label !== undefined) {
      round.labels ??= [];
      round.labels[row] = chunk.label(from);
    }
    if (chunk.asIssued !== undefined) {
      round.fixed ??= new Uint8Array(round.length);
      round.fixed[row] = 1;
    }
    if (this.shape === "gains") {
      round.awake.fill(1, 0, round.experts);
      return;
    }
    round.levels?.push(chunk.levels as Float64Array);
    this.validator.copyRow(chunk, from, series.roster.lineUp(chunk.experts).columns, round, row);
    series.screen?.apply(round, row, this.reportAbsurd);
    round.takeMean(row);
  }

  private takeBaseline(round: Round, row: number): void {
    const { baseline } = round.owner.roster;
    if (this.shape === "gains") baseline.weigh(round, row, round.baseline);
    else baseline.combine(round, row, round.baseline);
  }

  private readonly reportAbsurd = (round: Round, row: number, expert: number, value: number): void => {
    if (round.fixed?.[row] === 1) return;
    const { chunks, chunk, row: rowOf } = this.list as RowList;
    const at = round.source[row];
    const name = round.owner.roster.names[expert];
    this.alerts.raise("absurd-forecast", round.owner.name, name, () => {
      const place = placeOf(chunks[chunk[at]], rowOf[at]);
      return `${place}: ${quote(name)} forecast ${figure(value)}, which is unlike anything in this series so far, so it counts as absent.`;
    });
  };

  /** Makes the baseline and the proposal valid. Returns false, and puts the baseline in its place, if that is not finite. */
  private mendProposal(round: Round, { chunks, chunk, row: rowOf }: RowList): boolean {
    const { length, width, baseline, proposal, source } = round;
    let isSane = true;
    for (let row = 0; row < length; row++) {
      const at = row * width;
      const end = at + round.target(row).width;
      let isUsable = true;
      for (let k = at; k < end; k++) isUsable &&= Math.abs(proposal[k]) < LARGEST_PROPOSAL;
      if (this.shape !== "point") {
        const anchor = chunks[chunk[source[row]]].anchor?.[rowOf[source[row]]] ?? Number.NaN;
        proposal.fill(0, end, at + width);
        this.validator.tidy(baseline, round, row, anchor);
        if (isUsable) this.validator.tidy(proposal, round, row, anchor);
      }
      if (!isUsable) copy(baseline, at, proposal, at, width);
      isSane &&= isUsable;
    }
    return isSane;
  }

  /**
   * A round that an earlier run issued is decided as if it were new, which moves the net's policy exactly as a backtest
   * would. Its rows then get back what they were given, and any rows that were added since share what room is left.
   */
  private keepAsIssued(round: Round, { chunks, chunk: chunkOf, row: rowOf }: RowList, mayFollow: boolean): void {
    const { net, totals } = round.owner;
    const { length, width: stride, source } = round;
    const fixed = round.fixed as Uint8Array;
    round.fixed = undefined;
    if (mayFollow && net) net.choose(round);
    else round.trust = mayFollow ? 1 : 0;
    round.fixed = fixed;
    let { trust } = round;
    for (let row = 0; row < length; row++) {
      const chunk = chunks[chunkOf[source[row]]];
      if (!chunk.asIssued) continue;
      const at = rowOf[source[row]];
      const width = widthOf(chunk);
      round.issued.fill(0, row * stride, (row + 1) * stride);
      copy(chunk.asIssued.combined, at * width, round.issued, row * stride, width);
      copy(chunk.asIssued.baseline, at * width, round.baseline, row * stride, width);
      // Outcomes that came late are replayed as if they had not, which may hide a best lead that was real.
      totals.bestLead = Math.max(totals.bestLead, chunk.asIssued.bestLead[at]);
      if (!fixed.includes(0)) trust = chunk.asIssued.trust[at];
    }
    if (net && fixed.includes(0)) net.ledger.reach(round, trust);
    else this.setTrust(round, trust);
  }

  private setTrust(round: Round, trust: number): void {
    blend(round, trust);
    round.owner.net?.ledger.measure(round, round.issued);
  }
}

/**
 * Writes the weights behind a row's forecast, in the order of its series' experts, and returns its offset.
 * It holds until the pool next learns.
 */
export function explain(round: Round, row: number, weights: Float64Array): number {
  const { experts, trust, owner } = round;
  owner.roster.baseline.weigh(round, row, weights);
  if (trust === 0) return 0;
  const theirs = learned.take(experts);
  const offset = owner.pool.learnerAt(round.horizon[row]).explain(round, row, theirs);
  for (let i = 0; i < experts; i++) weights[i] = (1 - trust) * weights[i] + trust * theirs[i];
  return trust * offset;
}

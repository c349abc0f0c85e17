import { quote, SafehedgeError } from "../../base/errors.ts";
import { type Alert, Alerts } from "../../engine/alerts.ts";
import { type Chunk, createIssued, type Issued } from "../../engine/chunk.ts";
import { groupBySeries, sortInTime } from "../../engine/schedule/order.ts";
import type { Scheduler } from "../../engine/schedule/scheduler.ts";
import type { Series } from "../../engine/series.ts";
import type { Dataset, LoneOutcome } from "../../layouts/dataset.ts";
import type { Piece } from "../pieces.ts";
import { anchorTo, type Latest, type Run } from "../run.ts";
import type { DailyCounts } from "../summary.ts";
import { beforeRun, PartAlerts } from "./alerts.ts";
import type { Fingerprints } from "./fingerprint.ts";
import { isIssued } from "./journal.ts";
import { type InputRows, needsTime, SeriesMerge } from "./merge.ts";
import { PartReplay } from "./part-replay.ts";
import type { PartState } from "./part-state.ts";
import type { KeyKinds } from "./state-format.ts";

export function noCounts(): DailyCounts {
  return {
    issued: 0,
    repeated: 0,
    changed: 0,
    replaced: 0,
    otherLevels: 0,
    older: 0,
    outcomes: 0,
    early: 0,
    revised: 0,
    revisedTooLate: 0,
    tooLate: 0,
    givenUp: 0,
    unmatched: 0,
  };
}

/** What a run needs of its job. */
export interface DailyContext {
  readonly dataset: Dataset;
  readonly counts: DailyCounts;
  readonly fingerprints: Fingerprints;
  readonly keepWeights: boolean;
  /** Checks the input's keys against those of earlier runs. */
  agree(pieces: readonly Piece[]): KeyKinds;
  /** Takes the run's alerts once all parts are replayed, and returns those to report. */
  close(alerts: Alert[]): Alert[];
}

/** Merges the whole input into the journals, and replays each part from its checkpoint. */
export class DailyRun implements Run {
  readonly schedulers: readonly Scheduler[];
  readonly isFull = false;
  private pieces: Piece[] = [];
  private readonly raised = new Alerts();
  private reported: Alert[] = [];
  /** By lone outcome: what the parts so far have made of it. */
  private readonly fates: string[][] = [];

  constructor(
    private readonly parts: readonly PartState[],
    private readonly context: DailyContext,
  ) {
    this.schedulers = parts.map(({ scheduler }) => scheduler);
  }

  push(piece: Piece): void {
    this.pieces.push(piece);
  }

  *flush(): Iterable<number> {
    const { context, pieces } = this;
    const keys = context.agree(pieces);
    if (keys.time === "none") numberRows(pieces);
    for (const index of this.parts.keys()) yield* this.replayPart(index, keys);
    for (const fates of this.fates) {
      if (!fates.includes("taken")) context.counts[fates.includes("older") ? "older" : "unmatched"]++;
    }
    this.reported = context.close([...this.schedulers.flatMap(({ alerts }) => alerts.take()), ...this.raised.take()]);
  }

  takeComplete(): Piece[] {
    return this.pieces.splice(0);
  }

  /** As it was issued, whatever the learner would say now. */
  latest(series: Series): Latest | undefined {
    const journal = this.parts.find(({ journals }) => journals.has(series))?.journalOf(series);
    const entry = journal?.entries.findLast(isIssued);
    if (!journal || !entry) return undefined;
    const [offset = 0, ...weights] = entry.explained;
    const present = weights.flatMap((weight, i) => (Number.isNaN(weight) ? [] : [[journal.experts[i], weight]]));
    return { weights: Object.fromEntries(present), offset, trust: Number.isNaN(entry.trust) ? null : entry.trust };
  }

  alerts(): Alert[] {
    return this.reported;
  }

  private *replayPart(index: number, keys: KeyKinds): Iterable<number> {
    const part = this.parts[index];
    const { scheduler } = part;
    const { dataset, keepWeights } = this.context;
    // Intervals go with their points, and are not counted again.
    const isMain = dataset.parts[index].anchor === undefined;
    const before = beforeRun(part.journals);
    const { input, rows } = this.inputOf(index, keys, isMain);
    const own = new Map(rows.map((one) => [scheduler.seriesNamed(one.name, one.group), one]));
    const merges = new Map<Series, SeriesMerge>();
    for (const series of scheduler.series.values()) {
      checkGroup(series, own.get(series)?.group, scheduler);
      merges.set(series, new SeriesMerge(part.journalOf(series), input, own.get(series)));
    }
    dataset.loneOutcomes?.forEach((outcome, at) => {
      if (input.untimed) throw needsTime("Some outcomes have no row of forecasts");
      this.fates[at] = [...(this.fates[at] ?? []), hearLone(scheduler, merges, outcome)];
    });
    for (const [series, merge] of merges) {
      merge.complete();
      if (series.net && (merge.index.revisions.length > 0 || part.isTightened)) {
        series.totals.graceRounds = series.rounds + merge.recentRounds;
      }
      if (merge.index.revisions.length > 0) for (const entry of merge.journal.entries) entry.bestLead = 0;
    }
    const replay = new PartReplay(scheduler, input, merges, keys.cutoff, keepWeights && index === 0);
    for (const done of replay.play(part.checkpoint)) yield isMain ? done : 0;
    for (const series of scheduler.series.values()) scheduler.finish(series);
    if (isMain) new PartAlerts(this.raised, scheduler.plan, before, replay.issuedNow).check(merges);
  }

  private inputOf(index: number, keys: KeyKinds, isMain: boolean) {
    const { dataset, counts, fingerprints } = this.context;
    const part = this.parts[index];
    const { plan, issuer } = part.scheduler;
    const pieces = this.pieces.filter(({ chunks }) => chunks[index]);
    for (const piece of pieces) {
      anchorTo(dataset.parts, piece, index);
      piece.issued[index] = createIssued(piece.chunks[index] as Chunk, true);
    }
    const read = pieces.map(({ chunks }) => chunks[index] as Chunk);
    const chunks = keys.cutoff || keys.windows ? withMoments(read, part, keys) : read;
    for (const chunk of chunks) issuer.validator.checkChunk(chunk);
    const { chunk, row, series } = sortInTime(chunks, groupBySeries(chunks));
    const input: InputRows = {
      chunks,
      timed: chunks.map((one) => {
        const moments = (one.cutoff ?? one.origin)?.slice() ?? new Float64Array(one.length).fill(Number.NaN);
        return { ...one, actual: one.actual.slice(), moments, [keys.cutoff ? "cutoff" : "origin"]: moments };
      }),
      issued: pieces.map(({ issued }) => issued[index] as Issued),
      chunk,
      row,
      nth: new Int32Array(row.length),
      fingerprints,
      settings: plan.settings,
      untimed: keys.time === "none",
      counts: isMain ? counts : noCounts(),
      leaveOut(at, leftOut) {
        if (!isMain) return;
        pieces[at].leftOut ??= new Uint8Array(chunks[at].length);
        pieces[at].leftOut[leftOut] = 1;
      },
    };
    return { input, rows: series };
  }
}

function checkGroup({ name, pool }: Series, group: string | undefined, { plan }: Scheduler): void {
  if (!plan.settings.pool || group === undefined || group === pool.name) return;
  throw new SafehedgeError("state", {
    cause: `Series ${quote(name)} has learned in another pool than ${quote(group)}`,
    remedies: [{ advice: "To change the pools, run the whole history into a new state", choose: { option: "state" } }],
  });
}

function hearLone(
  scheduler: Scheduler,
  merges: ReadonlyMap<Series, SeriesMerge>,
  { series: name, time, nth, actual }: LoneOutcome,
): string {
  const merge = merges.get(scheduler.series.get(name) as Series);
  if (!merge) return "unmatched";
  const { categories } = merge.journal;
  const value = typeof actual === "number" ? actual : (categories?.indexOf(actual) ?? -1);
  const objection =
    value === -1 && typeof actual === "string"
      ? { cause: `${quote(actual)} is none of the categories. Spell it as they do` }
      : scheduler.issuer.validator.objectionTo(value, categories?.length ?? 1);
  if (objection)
    throw new SafehedgeError("input", { place: `An outcome${name && ` of ${quote(name)}`}`, ...objection });
  return merge.hearLone({ cutoff: Number.NaN, time, nth, actual: value });
}

/** A file of the future has no cutoffs or windows. On a state that has, it is one more round, after the last outcome. */
function withMoments(
  chunks: readonly Chunk[],
  { scheduler, journals }: PartState,
  { cutoff }: KeyKinds,
): readonly Chunk[] {
  if (chunks.every((chunk) => chunk.cutoff ?? chunk.origin)) return chunks;
  const first = new Map<string, number>();
  for (const { series, time } of chunks) {
    time?.forEach((one, row) => {
      first.set(series?.[row] ?? "", Math.min(one, first.get(series?.[row] ?? "") ?? Infinity));
    });
  }
  // A cutoff is the last time that is known. Each series' is the latest that the job has seen before its future begins.
  const seen = new Set<number>();
  for (const { entries, early } of journals.values()) for (const { time } of [...entries, ...early]) seen.add(time);
  const times = [...seen].sort((a, b) => b - a);
  const moments = new Map(
    [...first].map(([name, time]) => {
      const latest = journals.get(scheduler.series.get(name) as Series)?.latest?.cutoff ?? -Infinity;
      const moment = Math.max(latest, cutoff ? (times.find((one) => one < time) ?? time - 1) : time);
      return [name, moment];
    }),
  );
  return chunks.map((chunk) => ({
    ...chunk,
    [cutoff ? "cutoff" : "origin"]: new Float64Array(chunk.length).map(
      (_, row) => moments.get(chunk.series?.[row] ?? "") as number,
    ),
  }));
}

/** Gives rows their positions in their series as times. Format 1 counted them from 1. */
function numberRows(pieces: readonly Piece[]): void {
  const counts = new Map<string, number>();
  for (const { rows, chunks } of pieces) {
    const time = new Float64Array(rows.length).map((_, row) => {
      const series = rows.series?.[row] ?? "";
      counts.set(series, (counts.get(series) ?? 0) + 1);
      return counts.get(series) as number;
    });
    for (const [part, chunk] of chunks.entries()) chunks[part] = chunk && { ...chunk, time };
  }
}

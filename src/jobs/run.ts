import { Scratch } from "../base/vectors.ts";
import type { Alert } from "../engine/alerts.ts";
import { explain } from "../engine/issuer.ts";
import type { Round } from "../engine/round.ts";
import { Replay } from "../engine/schedule/replay.ts";
import { Scheduler, type Watcher } from "../engine/schedule/scheduler.ts";
import type { Series } from "../engine/series.ts";
import type { Plan } from "../engine/settings.ts";
import type { Part } from "../layouts/dataset.ts";
import { type Piece, sizeOf } from "./pieces.ts";
import type { SeriesSummary } from "./summary.ts";

/** The weights behind a series' latest forecast. */
export type Latest = Pick<SeriesSummary, "weights" | "offset" | "trust">;

/** Gives a part's watcher, if it has one. A job that starts again calls it anew. */
export type Watch = (plan: Plan, part: number) => Watcher | undefined;

/** What a job does with its pieces: a backtest forecasts them all, and a daily job only what is new. */
export interface Run {
  readonly schedulers: readonly Scheduler[];
  push(piece: Piece): void;
  /** Whether it is worth flushing before the input has ended. */
  readonly isFull: boolean;
  /** Forecasts what can be, or at the end all, and settles the accounts. It pauses with the rows done since the last pause. */
  flush(isEnd: boolean): Iterable<number>;
  /** Takes out the leading pieces whose results are complete. */
  takeComplete(): Piece[];
  latest(series: Series): Latest | undefined;
  alerts(): Alert[];
}

export interface BacktestOptions {
  readonly weights: boolean;
  /** Forecast as the rows come, which works only if they come in time order. */
  readonly streams: boolean;
  /** Each series' rows, for methods that must be told how many rounds to expect. */
  readonly counts: ReadonlyMap<string, number>;
  readonly watch?: Watch;
}

/** An input of at most this many numbers is sorted at once, so that its order costs no second reading. */
const LEAST_FLUSH = 400_000;

const scratch = new Scratch();

/** Ties the intervals of a piece to its combined points, whose places must exist. */
export function anchorTo(parts: readonly Part[], piece: Piece, part: number): void {
  const anchor = piece.issued[parts.findIndex(({ name }) => name === parts[part].anchor)]?.combined;
  const chunk = piece.chunks[part];
  if (chunk && anchor) piece.chunks[part] = { ...chunk, anchor };
}

/** One pass over a whole history: a replay for each of its parts. */
export class Backtest implements Run {
  readonly schedulers: readonly Scheduler[];
  private readonly replays: readonly Replay[];
  private readonly latestOf = new Map<Series, Latest>();
  private pieces: Piece[] = [];
  /** Numbers to be read before the next flush. */
  private room = LEAST_FLUSH;

  constructor(
    private readonly parts: readonly Part[],
    plans: readonly Plan[],
    private readonly options: BacktestOptions,
  ) {
    const rowsOf = (series: string): number => options.counts.get(series) ?? 1;
    this.schedulers = plans.map((plan, part) => {
      const scheduler = new Scheduler(plan, { scoreExperts: true, rowsOf });
      const watcher = options.watch?.(plan, part);
      scheduler.watchers.push({ issued: (round) => this.noteLatest(round) }, ...(watcher ? [watcher] : []));
      return scheduler;
    });
    this.replays = this.schedulers.map((scheduler, part) => new Replay(scheduler, options.weights && part === 0));
  }

  get isFull(): boolean {
    return this.options.streams && this.room <= 0;
  }

  push(piece: Piece): void {
    const size = sizeOf(piece);
    for (const [part, replay] of this.replays.entries()) {
      anchorTo(this.parts, piece, part);
      const chunk = piece.chunks[part];
      piece.issued[part] = chunk && replay.push(chunk, size);
    }
    this.pieces.push(piece);
    this.room -= size;
  }

  *flush(isEnd: boolean): Iterable<number> {
    for (const [part, replay] of this.replays.entries()) {
      for (const rows of replay.flush(isEnd)) yield this.parts[part].anchor ? 0 : rows;
      if (isEnd) for (const series of replay.scheduler.series.values()) replay.scheduler.finish(series);
    }
    // Each flush looks at all that is held, so they come less often the more that is.
    this.room = Math.max(LEAST_FLUSH, ...this.replays.map(({ size }) => size / 2));
  }

  takeComplete(): Piece[] {
    const open = this.replays.map(({ firstIncomplete }) => firstIncomplete);
    const count = this.pieces.findIndex(({ issued }) => issued.some((one, part) => one && one === open[part]));
    return this.pieces.splice(0, count < 0 ? Infinity : count);
  }

  latest(series: Series): Latest | undefined {
    return this.latestOf.get(series);
  }

  alerts(): Alert[] {
    return this.schedulers.flatMap(({ alerts }) => alerts.take());
  }

  private noteLatest(round: Round): void {
    if (!round.isLast) return;
    const { experts, awake, length, trust, owner } = round;
    const played = scratch.take(experts);
    const offset = explain(round, length - 1, played);
    const present = owner.roster.names.flatMap((name, i) =>
      awake[(length - 1) * experts + i] > 0 ? [[name, played[i]]] : [],
    );
    this.latestOf.set(owner, { weights: Object.fromEntries(present), offset, trust });
  }
}

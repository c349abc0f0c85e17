import { Engine, type Watcher } from "../engine/engine.ts";
import type { Options } from "../engine/options.ts";
import { createIssued, Replay } from "../engine/replay.ts";
import { type Plan, planFor } from "../engine/settings.ts";
import { WeightsRecorder } from "../engine/weights-recorder.ts";
import type { Part } from "../layouts/dataset.ts";
import { lossesFor } from "../losses/table.ts";
import { type Account, closeAccounts } from "./accounts.ts";
import { CoverageWatcher, type QuantileTotals } from "./coverage.ts";
import type { Piece } from "./pieces.ts";

/** Each part's plan. The user's loss is for the headline; another part takes it only if it can. */
export function planParts(parts: readonly Part[], options: Options): Plan[] {
  return parts.map(({ shape, defaults }, index) => {
    const fits = index === 0 || shape === parts[0].shape || lossesFor(shape).has(options.loss ?? "");
    const loss = (fits ? options.loss : undefined) ?? (defaults?.loss as Options["loss"]);
    const tau = loss === options.loss && shape === parts[0].shape ? options.tau : undefined;
    // All parts of a row are forecast in one order, so they pool alike.
    const pool = options.pool ?? parts[0].shape === "quantile";
    return planFor(shape, { ...options, loss, tau, pool, baseline: options.baseline ?? defaults?.baseline });
  });
}

export interface RunOptions {
  readonly weights?: boolean;
  /** Each series' rows, as the default horizon. */
  readonly counts?: ReadonlyMap<string, number>;
  watch?(engine: Engine, part: number): Watcher | undefined;
}

/** One part's final accounts, as plain data. */
export interface Closed {
  readonly accounts: Account[];
  readonly coverage: QuantileTotals | undefined;
}

/** Forecasts pieces that come in time order, here or on other threads. */
export interface Combining {
  /** How many pieces may be under way before the first is awaited. */
  readonly lookahead: number;
  take(piece: Piece): void | Promise<void>;
  close(): Closed[] | Promise<Closed[]>;
}

/** One pass over a dataset: a replay for each of its parts. */
export class Run implements Combining {
  readonly lookahead = 0;
  readonly replays: readonly Replay[];
  private readonly coverage: readonly (CoverageWatcher | undefined)[];
  private readonly anchors: readonly number[];
  private readonly recorder: WeightsRecorder | undefined;

  constructor(
    readonly parts: readonly Part[],
    plans: readonly Plan[],
    { weights, counts, watch }: RunOptions,
  ) {
    const roundsOf = counts && ((series: string): number => counts.get(series) ?? 1);
    this.replays = plans.map((plan) => new Replay(new Engine(plan, { scoreExperts: true, roundsOf })));
    this.coverage = parts.map(({ shape }) => (shape === "quantile" ? new CoverageWatcher() : undefined));
    this.anchors = parts.map(({ anchor }) => parts.findIndex(({ name }) => name === anchor));
    this.recorder = weights ? new WeightsRecorder(this.replays[0].engine) : undefined;
    this.replays.forEach(({ engine }, part) => {
      const watchers = [part === 0 ? this.recorder : undefined, this.coverage[part], watch?.(engine, part)];
      engine.watchers.push(...watchers.filter((watcher) => watcher !== undefined));
    });
  }

  take(piece: Piece): void {
    this.prepare(piece);
    this.forecast(piece, 0, piece.length);
  }

  close(): Closed[] {
    return this.replays.map((replay, part) => ({
      accounts: Array.from(closeAccounts(replay), ([account]) => account),
      coverage: this.coverage[part]?.totals,
    }));
  }

  /** Makes room for what will be issued. */
  prepare(piece: Piece): void {
    piece.chunks.forEach((chunk, part) => {
      piece.issued[part] = chunk && createIssued(chunk);
      const anchor = piece.issued[this.anchors[part]]?.combined;
      if (chunk && anchor) Object.assign(chunk, { anchor });
    });
    piece.explained = piece.chunks[0] && this.recorder?.open(piece.chunks[0]);
  }

  forecast({ chunks, issued }: Piece, from: number, to: number): void {
    for (let part = 0; part < chunks.length; part++) {
      const chunk = chunks[part];
      const into = issued[part];
      if (chunk && into) this.replays[part].run(chunk, into, from, to);
    }
  }

  /** Refuses now what `forecast` would refuse later. */
  check({ chunks }: Piece): void {
    chunks.forEach((chunk, part) => {
      if (chunk) this.replays[part].engine.intake.checkChunk(chunk);
    });
  }
}

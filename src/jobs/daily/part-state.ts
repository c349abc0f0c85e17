import type { Pool } from "../../engine/pool.ts";
import { Scheduler } from "../../engine/schedule/scheduler.ts";
import type { Series } from "../../engine/series.ts";
import type { Plan, Settings } from "../../engine/settings.ts";
import { restoreAccount, saveAccount } from "../../engine/state/account.ts";
import {
  restoreLearner,
  restorePool,
  type SavedMember,
  type SavedPool,
  saveMember,
  savePool,
} from "../../engine/state/learner.ts";
import { Journal } from "./journal.ts";
import { restoreJournal, saveJournal } from "./journal-format.ts";
import { type PoolLine, type SeriesLine, sealLine } from "./state-format.ts";

/** One part of a daily job: its series at their checkpoints, each with the journal of its rows since. */
export class PartState {
  readonly scheduler: Scheduler;
  readonly journals = new Map<Series, Journal>();
  /** Whether the learner had to start from each expert's record. */
  tookOver = false;
  /** The next state's pools, and its series without their journals. */
  private readonly pools: PoolLine[] = [];
  private readonly checkpoints = new Map<Series, Pick<SeriesLine, "pool" | "account" | "learner">>();
  /** While restoring: what each pool's learner is to be filled with. */
  private readonly stored = new Map<Pool, { saved: SavedPool; members: Map<Series, SavedMember> }>();
  private readonly storedPools = new Map<string, SavedPool>();

  constructor(
    readonly name: string,
    plan: Plan,
    /** Those of the state, if it has this part. */
    readonly earlier: Settings | undefined,
    /** Whether the learner's own settings differ from those. */
    private readonly isRetuned: boolean,
  ) {
    this.scheduler = new Scheduler(plan, { scoreExperts: true });
  }

  /** Whether the promise is stricter than the one under which the stored forecasts were issued. */
  get isTightened(): boolean {
    const { earlier, scheduler } = this;
    const { net, budget } = scheduler.plan.settings;
    return earlier !== undefined && net && (!earlier.net || budget < earlier.budget);
  }

  journalOf(series: Series): Journal {
    const journal = this.journals.get(series) ?? new Journal();
    this.journals.set(series, journal);
    return journal;
  }

  restorePool(line: PoolLine): void {
    this.storedPools.set(line.group, line);
  }

  restoreSeries({ series: name, group, pool, account, learner, journal }: SeriesLine): void {
    const { scheduler } = this;
    const saved = pool ?? this.storedPools.get(group as string);
    if (!saved || scheduler.series.has(name)) throw new Error("a line is repeated or missing");
    const series = scheduler.seriesNamed(name, group);
    const stored = this.stored.get(series.pool) ?? { saved, members: new Map() };
    if (stored.members.size === 0 && !this.isRetuned) restorePool(series.pool, saved);
    // Series that learned apart may come together in one pool.
    series.pool.learnedAt = Math.max(series.pool.learnedAt, saved.learnedAt ?? -Infinity);
    stored.members.set(series, learner);
    this.stored.set(series.pool, stored);
    restoreAccount(scheduler, series, account);
    this.journals.set(series, restoreJournal(journal));
  }

  /** Call it once all series are restored. */
  restoreLearners(): void {
    for (const [pool, { saved, members }] of this.stored) {
      if (!restoreLearner(pool, this.scheduler.plan, saved, members, this.isRetuned)) this.tookOver = true;
    }
    this.stored.clear();
  }

  readonly checkpoint = (pool: Pool, members: readonly Series[]): void => {
    const { plan } = this.scheduler;
    const saved = savePool(pool, plan);
    if (plan.settings.pool) this.pools.push({ kind: "pool", part: this.name, group: pool.name, ...saved });
    for (const series of members) {
      const own = plan.settings.pool ? undefined : saved;
      this.checkpoints.set(series, { pool: own, account: saveAccount(series, false), learner: saveMember(series) });
    }
  };

  /** The next state's lines, once every pool has had its checkpoint. */
  lines(): { pools: PoolLine[]; series: Uint8Array[] } {
    const { pool: isPooled } = this.scheduler.plan.settings;
    const series = [...this.journals].map(([one, journal]) => {
      const group = isPooled ? one.pool.name : undefined;
      const line = { kind: "series", part: this.name, series: one.name, group, ...this.checkpoints.get(one) };
      this.checkpoints.delete(one);
      return sealLine({ ...line, journal: saveJournal(journal) });
    });
    return { pools: this.pools, series };
  }
}

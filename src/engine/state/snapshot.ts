// What the snapshots of combiners and allocators have in common: one series, in a pool of its own.
import { quote, SafehedgeError } from "../../base/errors.ts";
import type { Method } from "../../methods/method.ts";
import { methods } from "../../methods/table.ts";
import type { Shape } from "../chunk.ts";
import type { Options } from "../options.ts";
import type { Scheduler } from "../schedule/scheduler.ts";
import type { Series } from "../series.ts";
import { type Plan, planFor, type Settings } from "../settings.ts";
import { restoreAccount, type SavedAccount, saveAccount } from "./account.ts";
import { migrateSnapshot } from "./format-1/snapshot.ts";
import { restoreLearner, restorePool, type SavedMember, type SavedPool, saveMember, savePool } from "./learner.ts";
import { formatOf, restoring, unseal } from "./seal.ts";

const WHAT = "The snapshot";

export interface SavedAlone {
  readonly settings: Settings;
  readonly account: SavedAccount;
  readonly pool: SavedPool;
  readonly learner: SavedMember;
}

/** A snapshot holds no code, so your own method must be given again. */
export interface RestoreOptions {
  method?: Method;
  inner?: Method;
}

export function saveAlone(series: Series, plan: Plan): Omit<SavedAlone, "settings"> {
  return {
    account: saveAccount(series, plan.context.shape === "gains"),
    pool: savePool(series.pool, plan),
    learner: saveMember(series),
  };
}

/** A snapshot's content in the present format. One that is damaged or newer is refused. */
export function openSnapshot<T extends SavedAlone>(snapshot: unknown, kind: "snapshot" | "allocator"): T {
  const format = formatOf(snapshot, kind, WHAT);
  const content = unseal<T>(snapshot as object, WHAT);
  return format === 1 ? restoring(WHAT, () => migrateSnapshot(content, kind) as T) : content;
}

export function planOfSnapshot(shape: Shape, saved: SavedAlone, given: RestoreOptions): Plan {
  const { settings, pool } = saved;
  for (const option of ["method", "inner"] as const) {
    const name = settings?.[option];
    const isOwn = (option === "method" && pool?.learner.own) || !methods.some((method) => method.name === name);
    if (name === undefined || !isOwn || given[option]) continue;
    throw new SafehedgeError("state", {
      cause: `${WHAT} was made with your own method ${quote(name)}`,
      remedies: [{ advice: "Pass that method again, in the second argument", choose: { option } }],
    });
  }
  return restoring(WHAT, () => {
    const { loss, ...rest } = settings;
    return planFor(shape, { ...rest, ...given, loss: shape === "gains" ? undefined : loss } as Options);
  });
}

export function restoreAlone(scheduler: Scheduler, { account, pool, learner }: SavedAlone): void {
  const series = scheduler.seriesNamed("");
  restorePool(series.pool, pool);
  restoreAccount(scheduler, series, account);
  if (restoreLearner(series.pool, scheduler.plan, pool, new Map([[series, learner]]))) return;
  scheduler.alerts.raise("learner-restarted", "", undefined, () => takeOverText(scheduler.plan));
}

export function takeOverText({ method }: Plan): string {
  return `What was stored is not this version of ${method.name}, which therefore starts from each expert's record. The totals and the promise go on.`;
}

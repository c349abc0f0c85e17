// What a learner has learned is stored by name. Where it does not fit the learner at hand, that one takes the account over.
import { decodeNumbers, encodeNumbers } from "../../base/encoding.ts";
import { type Fields, restoreFields, saveFields } from "../../base/state.ts";
import type { Learner, TrackRecord } from "../../learners/learner.ts";
import { methods } from "../../methods/table.ts";
import type { Pool } from "../pool.ts";
import type { Round } from "../round.ts";
import { RowBatch } from "../schedule/batch.ts";
import type { Series } from "../series.ts";
import type { Plan } from "../settings.ts";

/** By horizon where each has a learner, else under 0 alone. */
export type Lanes = Readonly<Record<number, Fields>>;

/** A pool, and what its series share. */
export interface SavedPool {
  readonly experts: readonly string[];
  readonly learnedAt?: number;
  readonly learner: {
    readonly name: string;
    readonly version: number;
    /** It is a caller's own method, whatever its name. */
    readonly own?: true;
    readonly lanes: Lanes;
  };
}

/** What the learner holds for one series. */
export interface SavedMember {
  readonly lanes: Lanes;
  /** For each pending round. */
  readonly memos: readonly string[];
  /** A better start for a successor than the scorecard, where the learner left one. */
  readonly record?: TrackRecord;
}

function byLane(pool: Pool, save: (learner: Learner) => Fields): Lanes {
  return Object.fromEntries(pool.lanes().map((lane) => [lane, save(pool.learners[lane])]));
}

export function savePool(pool: Pool, { method }: Plan): SavedPool {
  return {
    experts: [...pool.experts],
    learnedAt: pool.learnedAt > -Infinity ? pool.learnedAt : undefined,
    learner: {
      name: method.name,
      version: method.version ?? 1,
      own: methods.includes(method) ? undefined : true,
      lanes: byLane(pool, ({ state }) => saveFields(state)),
    },
  };
}

export function saveMember({ pool, number, pending }: Series): SavedMember {
  return {
    lanes: number < 0 ? {} : byLane(pool, (learner) => saveFields(learner.seriesState?.(number) ?? {})),
    memos: pending.all().map(({ memo, length, memoSize }) => encodeNumbers(memo.subarray(0, length * memoSize))),
  };
}

/** Call it before the pool's accounts are restored, so that its experts get their old numbers. */
export function restorePool(pool: Pool, { experts, learnedAt = -Infinity }: SavedPool): void {
  for (const expert of experts) pool.numberOf(expert);
  pool.learnedAt = learnedAt;
}

/**
 * Call it once the pool's accounts are restored. Returns false if the stored learner is not the plan's, or if its fields
 * are not: the plan's then starts from each expert's record. `isRetuned` says so beforehand.
 */
export function restoreLearner(
  pool: Pool,
  { method }: Plan,
  { learner: { name, version, own, lanes } }: SavedPool,
  members: ReadonlyMap<Series, SavedMember>,
  isRetuned = false,
): boolean {
  const isSame = name === method.name && version === (method.version ?? 1) && !own === methods.includes(method);
  const fits = (): boolean =>
    Object.entries(lanes).every(([lane, fields]) => restoreFields(pool.learnerAt(Number(lane)).state, fields)) &&
    [...members].every(([series, saved]) => series.number < 0 || restoreMember(series, saved));
  if (isSame && !isRetuned && fits()) return true;
  takeOver(pool, Object.keys(lanes).map(Number), members);
  return false;
}

function restoreMember({ pool, number, pending }: Series, { lanes, memos }: SavedMember): boolean {
  return (
    pool.lanes().every((lane) => restoreFields(pool.learners[lane].seriesState?.(number) ?? {}, lanes[lane] ?? {})) &&
    pending.all().every((round, index) => {
      const memo = decodeNumbers(memos[index]);
      clearMemo(round);
      if (memo.length !== round.length * round.memoSize) return false;
      round.memo.set(memo);
      return true;
    })
  );
}

function takeOver(pool: Pool, lanes: readonly number[], members: ReadonlyMap<Series, SavedMember>): void {
  const records = new Map<number, TrackRecord>();
  for (const [{ number, rounds, totals, scorecard }, saved] of members) {
    const record = saved.record ?? scorecard?.recordOf(rounds, totals);
    if (record && record.scored > 0) records.set(number, record);
  }
  pool.learners.length = 0;
  if (records.size > 0) for (const lane of lanes) pool.learnerAt(lane).adopt?.(records);
  // It will learn from the pending rounds too, so it must have seen them. What was issued for them stays.
  for (const series of members.keys()) {
    for (const round of series.pending.all()) {
      const batch = new RowBatch();
      for (let row = 0; row < round.length; row++) batch.add(round, row);
      clearMemo(round);
      pool.propose(batch);
      for (let at = 0; at < round.length * round.width; at++) {
        if (!Number.isFinite(round.proposal[at])) round.proposal[at] = round.baseline[at];
      }
    }
  }
}

function clearMemo(round: Round): void {
  round.clearMemo(round.owner.pool.learnerAt(round.horizon[0]));
}

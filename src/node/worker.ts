// What a worker thread can be asked to do. Each thread holds one shard or one history.
import { type History, runTrial, type Trial, type TrialResult } from "../analysis/compare/trial.ts";
import { SafehedgeError } from "../base/errors.ts";
import type { Closed } from "../jobs/run.ts";
import { type Parcel, type Reply, Shard, type ShardSettings } from "../jobs/threads/shard.ts";

let shard: Shard | undefined;
let history: History | undefined;

export function forecast([settings, parcel]: [ShardSettings | undefined, Parcel]): Reply {
  if (settings) shard = new Shard(settings);
  return (shard as Shard).forecast(parcel);
}

export function close(): Closed[] {
  return (shard as Shard).close();
}

/** A refusal loses its class between threads, so it is returned as its message. */
export function trial([given, wanted]: [History | undefined, Trial]): TrialResult | string {
  history = given ?? history;
  try {
    return runTrial(history as History, wanted);
  } catch (error) {
    if (error instanceof SafehedgeError) return error.message;
    throw error;
  }
}

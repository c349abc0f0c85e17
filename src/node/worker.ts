// What a worker thread can be asked to do. Each thread holds one shard or one history.
import { parentPort } from "node:worker_threads";
import { type History, runTrial, type Trial, type TrialResult } from "../analysis/compare/trial.ts";
import { SafehedgeError } from "../base/errors.ts";
import type { Closed } from "../jobs/run.ts";
import { type Parcel, type Reply, Shard, type ShardSettings } from "../jobs/threads/shard.ts";

let shard: Shard | undefined;
let history: History | undefined;

const tasks = {
  begin(settings: ShardSettings): void {
    shard = new Shard(settings);
  },
  forecast: (parcel: Parcel): Reply => (shard as Shard).forecast(parcel),
  close: (): Closed[] => (shard as Shard).close(),
  /** A refusal loses its class between threads, so it is returned as its message. */
  trial(wanted: Trial, given: History | undefined): TrialResult | string {
    history = given ?? history;
    try {
      return runTrial(history as History, wanted);
    } catch (error) {
      if (error instanceof SafehedgeError) return error.message;
      throw error;
    }
  },
};

export type Tasks = typeof tasks;

parentPort?.on("message", ([task, given]: [keyof Tasks, unknown[]]) => {
  parentPort?.postMessage(Reflect.apply(tasks[task], undefined, given));
});

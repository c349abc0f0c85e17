import { Tinypool } from "tinypool";
import type { History, Trial, TrialResult } from "../analysis/compare/trial.ts";
import { SafehedgeError } from "../base/errors.ts";
import type { TrialRunner } from "../jobs/compare.ts";
import type { ShardSettings } from "../jobs/threads/shard.ts";
import type { Crew, RemoteShard } from "../jobs/threads/sharded-run.ts";

/** Worker threads for one job. Each keeps state between calls, so each is a pool of one. */
export class Threads implements Crew, TrialRunner {
  readonly lanes: number;
  private readonly started: Tinypool[] = [];
  /** Threads that hold the history of a comparison, and have no trial under way. */
  private readonly idle: Tinypool[] = [];

  constructor(readonly size: number) {
    this.lanes = size;
  }

  start(settings: ShardSettings): RemoteShard {
    const thread = this.spawn();
    let first: ShardSettings | undefined = settings;
    return {
      forecast(parcel) {
        const reply = thread.run([first, parcel], { name: "forecast" });
        first = undefined;
        return reply;
      },
      close: () => thread.run(undefined, { name: "close" }).finally(() => thread.destroy()),
    };
  }

  async run(history: History, trial: Trial): Promise<TrialResult> {
    const informed = this.idle.pop();
    const thread = informed ?? this.spawn();
    const result: TrialResult | string = await thread.run([informed ? undefined : history, trial], { name: "trial" });
    this.idle.push(thread);
    if (typeof result === "string") throw new SafehedgeError("input", result);
    return result;
  }

  async stop(): Promise<void> {
    await Promise.all(this.started.splice(0).map((thread) => thread.destroy()));
  }

  private spawn(): Tinypool {
    // The bundle puts the worker beside this module.
    const filename = new URL("./worker.js", import.meta.url).href;
    const thread = new Tinypool({
      filename,
      minThreads: 1,
      maxThreads: 1,
      concurrentTasksPerWorker: 1000,
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    });
    this.started.push(thread);
    return thread;
  }
}

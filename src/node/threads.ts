import { Worker } from "node:worker_threads";
import type { History, Trial, TrialResult } from "../analysis/compare/trial.ts";
import { SafehedgeError } from "../base/errors.ts";
import type { TrialRunner } from "../jobs/compare.ts";
import type { ShardSettings } from "../jobs/threads/shard.ts";
import type { Crew, RemoteShard } from "../jobs/threads/sharded-run.ts";
import type { Tasks } from "./worker.ts";

/** A worker that keeps state between calls, and answers them in order. */
class Thread {
  // The bundle puts the worker beside this module. Rounds make little garbage, so a small nursery saves memory.
  private readonly worker = new Worker(new URL("./worker.js", import.meta.url), {
    resourceLimits: { maxYoungGenerationSizeMb: 12 },
    // The calling program's own flags, such as those for a script given as text, could keep it from starting.
    execArgv: [],
  });
  private readonly waiting: { resolve(reply: never): void; reject(error: unknown): void }[] = [];
  private failure: unknown;

  constructor() {
    this.worker.on("message", (reply) => this.waiting.shift()?.resolve(reply as never));
    this.worker.on("error", (error) => {
      this.failure = error;
      for (const { reject } of this.waiting.splice(0)) reject(error);
    });
  }

  call<K extends keyof Tasks>(task: K, ...given: Parameters<Tasks[K]>): Promise<ReturnType<Tasks[K]>> {
    if (this.failure) return Promise.reject(this.failure);
    this.worker.postMessage([task, given]);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  stop(): Promise<unknown> {
    return this.worker.terminate();
  }
}

/** The worker threads of one job. */
export class Threads implements Crew, TrialRunner {
  readonly lanes: number;
  private readonly started: Thread[] = [];
  /** Threads that hold the history of a comparison, and have no trial under way. */
  private readonly idle: Thread[] = [];

  constructor(readonly size: number) {
    this.lanes = size;
  }

  start(settings: ShardSettings): RemoteShard {
    const thread = this.spawn();
    const begun = thread.call("begin", settings);
    // A failure here fails every later call too.
    begun.catch(() => undefined);
    return {
      forecast: (parcel) => thread.call("forecast", parcel),
      close: () => thread.call("close").finally(() => thread.stop()),
    };
  }

  async run(history: History, trial: Trial): Promise<TrialResult> {
    const informed = this.idle.pop();
    const thread = informed ?? this.spawn();
    const result = await thread.call("trial", trial, informed ? undefined : history);
    this.idle.push(thread);
    if (typeof result === "string") throw new SafehedgeError("input", result);
    return result;
  }

  async stop(): Promise<void> {
    await Promise.all(this.started.map((thread) => thread.stop()));
  }

  private spawn(): Thread {
    const thread = new Thread();
    this.started.push(thread);
    return thread;
  }
}

import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { History, Trial, TrialResult } from "../analysis/compare/trial.ts";
import { SafehedgeError } from "../base/errors.ts";
import type { TrialRunner } from "../jobs/compare.ts";
import type { Reply } from "./worker.ts";

/** The worker threads of one comparison. */
export class Threads implements TrialRunner {
  private readonly started: Worker[] = [];
  /** Threads that hold the history, and have no trial under way. */
  private readonly idle: Worker[] = [];

  constructor(readonly lanes: number) {}

  async run(history: History, trial: Trial): Promise<TrialResult> {
    const informed = this.idle.pop();
    const worker = informed ?? this.spawn();
    worker.postMessage([trial, informed ? undefined : history]);
    const [reply] = (await once(worker, "message")) as [Reply];
    this.idle.push(worker);
    if ("problems" in reply) throw new SafehedgeError("input", reply.problems);
    return reply;
  }

  async stop(): Promise<void> {
    await Promise.all(this.started.map((worker) => worker.terminate()));
  }

  private spawn(): Worker {
    // The bundle puts the worker beside this module. Rounds make little garbage, so a small nursery saves memory.
    const worker = new Worker(new URL("./worker.js", import.meta.url), {
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
      // The calling program's own flags, such as those for a script given as text, could keep it from starting.
      execArgv: [],
    });
    this.started.push(worker);
    return worker;
  }
}

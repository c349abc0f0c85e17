// A worker thread holds one history, and runs trials of a comparison on it.
import { parentPort } from "node:worker_threads";
import { type History, runTrial, type Trial, type TrialResult } from "../analysis/compare/trial.ts";
import { type Problem, SafehedgeError } from "../base/errors.ts";

/** A refusal loses its class between threads, so it is returned as its problems. */
export type Reply = TrialResult | { readonly problems: readonly Problem[] };

let history: History | undefined;

function answer(trial: Trial, given: History | undefined): Reply {
  history = given ?? history;
  try {
    return runTrial(history as History, trial);
  } catch (error) {
    if (error instanceof SafehedgeError) return { problems: error.problems };
    throw error;
  }
}

parentPort?.on("message", ([trial, given]: Parameters<typeof answer>) => parentPort?.postMessage(answer(trial, given)));

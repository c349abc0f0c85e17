import { shareRead } from "../formats/share-read.ts";
import { type CompareJob, type CompareSummary, compare as runCompare } from "../jobs/compare.ts";
import type { Outputs } from "../node/outputs.ts";
import { withThreads } from "../node/with-threads.ts";
import { commandOf } from "./command.ts";
import { reportDestination } from "./destinations.ts";
import type { Input, Tables } from "./input.ts";
import { type Caller, COMPARE, type CompareOptions, checkOptions, combiningOptions } from "./options.ts";
import { runJob } from "./run-job.ts";

/** Below this many bytes of input, threads take longer to start than they save. */
const WORTH_THREADS = 2_000_000;

export interface CompareResult {
  readonly summary: CompareSummary;
  /** One HTML document, with `report: true`. */
  readonly report?: string;
}

/** Runs every method and hindsight oracle on the same data. */
export async function compare(input: Input, options: CompareOptions = {}, caller: Caller = {}): Promise<CompareResult> {
  checkOptions(options, COMPARE);
  const rehearsal = (given: CompareOptions): CompareOptions => ({
    ...given,
    report: false,
    oracles: false,
    switches: undefined,
  });
  return runJob(input, options, rehearsal, (tables, given, outputs) => run(tables, given, caller, outputs));
}

async function run(tables: Tables, options: CompareOptions, caller: Caller, outputs: Outputs): Promise<CompareResult> {
  const report = await reportDestination(outputs, options.report);
  const { sources, dataset } = await tables.open(options, outputs);
  const job: CompareJob = {
    dataset,
    options: combiningOptions(options),
    progress: (stage, rounds, share = shareRead(sources)) => caller.progress?.(stage, share, rounds),
  };
  const summary = await withThreads(options, sources, WORTH_THREADS, (runner) => runCompare({ ...job, runner }));
  await report?.compared(summary, job, commandOf("compare", tables.names, options, caller));
  await outputs.publish();
  return { summary, report: report?.html };
}

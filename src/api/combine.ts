import { shareRead } from "../formats/share-read.ts";
import { type CombineJob, combine as runCombine } from "../jobs/combine.ts";
import type { Summary } from "../jobs/summary.ts";
import type { Outputs } from "../node/outputs.ts";
import { commandOf } from "./command.ts";
import { type ResultColumns, reportDestination, tableDestination } from "./destinations.ts";
import type { Input, Tables } from "./input.ts";
import { type Caller, COMBINE, type CombineOptions, checkOptions, combiningOptions, refuseIdle } from "./options.ts";
import { runJob } from "./run-job.ts";
import { AlertError } from "./strict.ts";
import { submissionDestination } from "./submission.ts";

const NO_OUTPUTS = { out: false, outFormat: undefined, weights: false, report: false, submission: false };

/** Beside the summary, it holds whatever was asked for and has no file. */
export interface CombineResult {
  readonly summary: Summary;
  /** The combined forecasts, in input order. */
  readonly forecasts?: ResultColumns;
  readonly weights?: ResultColumns;
  /** One HTML document. */
  readonly report?: string;
  /** For a hub: the latest round's submission, and the name that its file must have. */
  readonly submission?: { readonly name: string; readonly columns: ResultColumns };
}

/** The option that keeps each part of a result in memory. */
interface KeptBy {
  forecasts: { out?: true };
  weights: { weights: true };
  report: { report: true };
}

/** A result with the parts that these options are sure to keep in memory. */
export type ResultOf<O> = CombineResult & {
  readonly [Part in keyof KeptBy as O & { given: true } extends KeptBy[Part] & { given: true }
    ? Part
    : never]-?: NonNullable<CombineResult[Part]>;
};

/** Combines forecasts. With `state` it is one run of a daily job. Files appear whole, and only if the job succeeds. */
export async function combine<const O extends CombineOptions = Record<never, never>>(
  input: Input,
  options?: O & Record<Exclude<keyof O, keyof CombineOptions>, never>,
  caller?: Caller,
): Promise<ResultOf<O>>;
export async function combine(input: Input, options: CombineOptions = {}, caller: Caller = {}): Promise<CombineResult> {
  checkOptions(options, COMBINE);
  const rehearsal = (given: CombineOptions): CombineOptions => ({
    ...given,
    ...NO_OUTPUTS,
    strict: false,
    dryRun: given.state !== undefined,
  });
  return runJob(input, options, rehearsal, (tables, given, outputs) => run(tables, given, caller, outputs));
}

async function run(tables: Tables, options: CombineOptions, caller: Caller, outputs: Outputs): Promise<CombineResult> {
  const { state } = options;
  if (state === undefined) refuseIdle(options, ["dryRun", "rename"], "is for runs with a state");
  if (typeof options.out !== "string") refuseIdle(options, ["outFormat"], "is for forecasts that go to a file");
  const stateful =
    state === undefined ? undefined : await (await import("./state.ts")).StatefulRun.begin(state, options, outputs);
  const out = tableDestination(outputs, "out", options.out ?? true, options.outFormat);
  const weights = tableDestination(outputs, "weights", options.weights);
  const report = await reportDestination(outputs, options.report);
  const input = await tables.open({ ...options, ...stateful?.layout }, outputs, stateful?.recall);
  const { sources } = input;
  const submission = submissionDestination(outputs, input.submission, options.submission ?? true);
  const resume = stateful?.resume(input.dataset, weights !== undefined);
  const job: CombineJob = {
    dataset: resume?.dataset ?? input.dataset,
    options: combiningOptions(options),
    resume,
    out: out?.open,
    weights: weights?.open,
    issued: submission?.issued,
    watch: report?.watch,
    progress: (stage, rounds) => caller.progress?.(stage, shareRead(sources), rounds),
  };
  const plain = await runCombine(job);
  const found = stateful?.explain(plain, tables.names) ?? plain;
  if (options.strict && found.alerts.length > 0) throw new AlertError(found.alerts);
  const summary = { ...found, notes: [...found.notes, ...((await submission?.write()) ?? [])] };
  report?.combined(summary, commandOf("combine", tables.names, options, caller));
  if (stateful) summary.notes.push(...(await stateful.commit(sources, outputs)));
  else await outputs.publish();
  return {
    summary,
    forecasts: out?.columns(),
    weights: weights?.columns(),
    report: report?.html,
    submission: submission?.kept(),
  };
}

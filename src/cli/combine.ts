import { type Command, Option } from "commander";
import { SafehedgeError } from "../base/errors.ts";
import { shareRead } from "../formats/share-read.ts";
import type { OutputFormat } from "../formats/table.ts";
import { type CombineJob, combine } from "../jobs/combine.ts";
import { methods } from "../methods/table.ts";
import { Outputs } from "../node/outputs.ts";
import { summaryText } from "./combine-text.ts";
import { addMethodFlags, type Flags } from "./flags.ts";
import { addLayoutFlags } from "./input-flags.ts";
import { addHubFlags } from "./open-input.ts";
import { Progress } from "./progress.ts";
import { REPORT_FLAG, reportOutput } from "./report.ts";
import type { StatefulRun } from "./state.ts";
import { submissionOutput } from "./submission.ts";
import { tableOutput } from "./table-output.ts";
import { print } from "./terminal.ts";
import { addThreadsFlag, withThreads } from "./threads.ts";

/** Below this many bytes of input, threads take longer to start than they save. */
const WORTH_THREADS = 16_000_000;

interface CombineFlags extends Flags {
  out?: string;
  outFormat?: OutputFormat;
  weights?: string;
  report?: string;
  submission?: string | false;
  state?: string;
  dryRun?: boolean;
  threads?: number;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("<files...>", "tables of forecasts and outcomes, a hub's folder, or - for standard input")
    .optionsGroup("Results:")
    .option("--out <file>", "write the combined forecasts (.csv, .parquet, .jsonl, or - for standard output)")
    .addOption(
      new Option("--out-format <format>", "the format of --out, whatever its name").choices([
        "csv",
        "jsonl",
        "parquet",
      ]),
    )
    .option("--weights <file>", "write the weights played in each round")
    .option(...REPORT_FLAG)
    .option("--state <file>", "continue from this file, and store the state there for the next run")
    .option("--dry-run", "with --state: show the forecast, and leave the state as it is")
    .option("--json", "print the summary as JSON");
  const optionsOf = addMethodFlags(command, { methods, method: "auto" });
  const layoutOf = addLayoutFlags(command);
  const openInput = addHubFlags(command, { submits: true });
  addThreadsFlag(command);

  command.action(async (files: string[], flags: CombineFlags) => {
    const outputs = new Outputs(files);
    const out = tableOutput(outputs, flags.out, "--out", flags.outFormat);
    const weights = tableOutput(outputs, flags.weights, "--weights");
    const report = await reportOutput(outputs, flags.report);
    const stateful = await openState(flags, outputs);
    const layout = { ...layoutOf(flags), ...stateful?.layout };
    const input = await openInput(files, layout, flags, outputs);
    const { sources } = input;
    const submission = submissionOutput(outputs, input, flags.submission);
    const resume = stateful?.resume(input.dataset, weights !== undefined);
    const bar = new Progress();
    const job: CombineJob = {
      dataset: resume?.dataset ?? input.dataset,
      options: optionsOf(flags),
      resume,
      out,
      weights,
      issued: submission?.issued,
      watch: report?.watch,
      progress: (stage, rounds) => bar.update(stage, shareRead(sources), rounds),
    };
    const result = await withThreads(flags.threads, sources, WORTH_THREADS, (crew) =>
      combine({ ...job, crew }),
    ).finally(() => bar.stop());
    const summary = { ...result, notes: [...result.notes, ...((await submission?.write()) ?? [])] };
    report?.combined(summary);
    if (stateful) summary.notes.push(...(await stateful.commit(sources, outputs)));
    else await outputs.publish();
    print(summary, () => summaryText(summary), flags);
  });
}

async function openState({ state, dryRun = false }: CombineFlags, outputs: Outputs): Promise<StatefulRun | undefined> {
  if (state !== undefined) return (await import("./state.ts")).StatefulRun.begin(state, dryRun, outputs);
  if (dryRun) throw new SafehedgeError("option", "--dry-run protects a state. Give --state, or leave it out.");
  return undefined;
}

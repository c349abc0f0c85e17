import { type Command, Option } from "commander";
import { shareRead } from "../formats/share-read.ts";
import type { OutputFormat } from "../formats/table.ts";
import { combine } from "../jobs/combine.ts";
import { methods } from "../methods/table.ts";
import { Outputs } from "../node/outputs.ts";
import { summaryText } from "./combine-text.ts";
import { addMethodFlags, type Flags } from "./flags.ts";
import { addHubFlags, submissionOutput } from "./hub.ts";
import { addLayoutFlags } from "./input.ts";
import { Progress } from "./progress.ts";
import { REPORT_FLAG, reportOutput } from "./report.ts";
import { tableOutput } from "./table-output.ts";
import { print } from "./terminal.ts";

interface CombineFlags extends Flags {
  out?: string;
  outFormat?: OutputFormat;
  weights?: string;
  report?: string;
  submission?: string | false;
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
    .option("--json", "print the summary as JSON");
  const optionsOf = addMethodFlags(command, { methods, method: "auto" });
  const layoutOf = addLayoutFlags(command);
  const openInput = addHubFlags(command, { submits: true });

  command.action(async (files: string[], flags: CombineFlags) => {
    const outputs = new Outputs(files);
    const out = tableOutput(outputs, flags.out, "--out", flags.outFormat);
    const weights = tableOutput(outputs, flags.weights, "--weights");
    const report = await reportOutput(outputs, flags.report);
    const input = await openInput(files, layoutOf(flags), flags, outputs);
    const { sources, dataset } = input;
    const submission = submissionOutput(outputs, input, flags.submission);
    const bar = new Progress();
    const progress = (stage: string, rounds: number): Promise<void> => bar.update(stage, shareRead(sources), rounds);
    const result = await combine({
      dataset,
      options: optionsOf(flags),
      out,
      weights,
      issued: submission?.issued,
      progress,
      watch: report?.watch,
    }).finally(() => bar.stop());
    const summary = { ...result, notes: [...result.notes, ...((await submission?.write()) ?? [])] };
    report?.combined(summary);
    await outputs.publish();
    print(summary, () => summaryText(summary), flags);
  });
}

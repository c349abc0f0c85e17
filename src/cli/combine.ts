import { type Command, Option } from "commander";
import { combine } from "../api/combine.ts";
import type { CombineOptions } from "../api/options.ts";
import { methods } from "../methods/table.ts";
import { looksLikeHub } from "../node/paths.ts";
import { summaryText } from "./combine-text.ts";
import { addMethodFlags, parseRenames } from "./flags.ts";
import { addLayoutFlags } from "./input-flags.ts";
import { addHubFlags, addThreadsFlag, asCaller, FILES, REPORT_FLAG } from "./job-flags.ts";
import { print } from "./terminal.ts";

export function define(command: Command): void {
  command
    .argument(...FILES)
    .optionsGroup("Results:")
    .option("--out <file>", "write the combined forecasts (.csv, .parquet, .arrow, .jsonl, or - for standard output)")
    .addOption(
      new Option("--out-format <format>", "the format of --out, whatever its name").choices([
        "csv",
        "jsonl",
        "arrow",
        "parquet",
      ]),
    )
    .option("--weights <file>", "write the weights played in each round")
    .option(...REPORT_FLAG)
    .option("--state <file>", "continue from this file, and store the state there for the next run")
    .option("--dry-run", "with --state: show the forecast, and leave the state as it is")
    .option("--rename <old=new>", "with --state: an expert keeps its record under a new name", parseRenames)
    .option("--strict", "if there is any alert, exit 3 and write nothing")
    .option("--json", "print the summary as JSON");
  addMethodFlags(command, { methods, method: "auto" });
  addLayoutFlags(command);
  addHubFlags(command, { submits: true });
  addThreadsFlag(command);

  command.action(async (files: string[], { json, ...flags }: CombineOptions & { json?: boolean }) => {
    // A program gets these in memory by default.
    const defaults = { out: false, submission: looksLikeHub(files[0]) && "." };
    const { summary } = await asCaller((caller) => combine(files, { ...defaults, ...flags }, caller));
    await print(summary, () => summaryText(summary), { json, ...flags });
  });
}

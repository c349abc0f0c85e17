import type { Command } from "commander";
import { SWITCHES } from "../analysis/compare/contest.ts";
import { compare } from "../api/compare.ts";
import type { CompareOptions } from "../api/options.ts";
import { methods } from "../methods/table.ts";
import { comparisonText } from "./compare-text.ts";
import { addMethodFlags, addParameter, parseList } from "./flags.ts";
import { addLayoutFlags } from "./input-flags.ts";
import { addHubFlags, addThreadsFlag, asCaller, FILES, REPORT_FLAG } from "./job-flags.ts";
import { print } from "./terminal.ts";

export function define(command: Command): void {
  command
    .argument(...FILES)
    .optionsGroup("Results:")
    .option(...REPORT_FLAG)
    .option("--json", "print the comparison as JSON")
    .optionsGroup("Comparing:")
    .option("--methods <names>", "compare only these methods, such as auto,mlpol (default: all)", parseList)
    .option("--no-oracles", "leave the hindsight oracles out");
  addParameter(command, "switches", SWITCHES, "Comparing:");
  addMethodFlags(command, { methods });
  addLayoutFlags(command);
  addHubFlags(command, { submits: false });
  addThreadsFlag(command);

  command.action(async (files: string[], { json, ...flags }: CompareOptions & { json?: boolean }) => {
    const { summary } = await asCaller((caller) => compare(files, flags, caller));
    await print(summary, () => comparisonText(summary), { json, ...flags });
  });
}

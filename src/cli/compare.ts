import type { Command } from "commander";
import { SWITCHES } from "../analysis/compare/contest.ts";
import { shareRead } from "../formats/share-read.ts";
import { compare } from "../jobs/compare.ts";
import { methods } from "../methods/table.ts";
import { Outputs } from "../node/outputs.ts";
import { comparisonText } from "./compare-text.ts";
import { addMethodFlags, addParameter, type Flags, parseList } from "./flags.ts";
import { addLayoutFlags } from "./input-flags.ts";
import { addHubFlags } from "./open-input.ts";
import { Progress } from "./progress.ts";
import { REPORT_FLAG, reportOutput } from "./report.ts";
import { print } from "./terminal.ts";
import { addThreadsFlag, withThreads } from "./threads.ts";

/** Below this many bytes of input, threads take longer to start than they save. */
const WORTH_THREADS = 2_000_000;

interface CompareFlags extends Flags {
  methods?: string[];
  oracles: boolean;
  switches?: number;
  report?: string;
  threads?: number;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("<files...>", "tables of forecasts and outcomes, a hub's folder, or - for standard input")
    .optionsGroup("Results:")
    .option(...REPORT_FLAG)
    .option("--json", "print the comparison as JSON")
    .optionsGroup("Comparing:")
    .option("--methods <names>", "compare only these methods, such as auto,mlpol (default: all)", parseList)
    .option("--no-oracles", "leave the hindsight oracles out");
  addParameter(command, "switches", SWITCHES, "Comparing:");
  const optionsOf = addMethodFlags(command, { methods });
  const layoutOf = addLayoutFlags(command);
  const openInput = addHubFlags(command, { submits: false });
  addThreadsFlag(command);

  command.action(async (files: string[], flags: CompareFlags) => {
    const outputs = new Outputs(files);
    const report = await reportOutput(outputs, flags.report);
    const { sources, dataset } = await openInput(files, layoutOf(flags), flags, outputs);
    const options = { ...optionsOf(flags), methods: flags.methods, oracles: flags.oracles, switches: flags.switches };
    const bar = new Progress();
    const progress = (stage: string, rounds: number, share = shareRead(sources)): Promise<void> =>
      bar.update(stage, share, rounds);
    const summary = await withThreads(flags.threads, sources, WORTH_THREADS, (runner) =>
      compare({ dataset, options, progress, runner }),
    ).finally(() => bar.stop());
    await report?.compared(summary, { dataset, options });
    await outputs.publish();
    print(summary, () => comparisonText(summary), flags);
  });
}

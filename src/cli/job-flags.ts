import { type Command, Option } from "commander";
import type { Caller } from "../api/options.ts";
import { USUAL_THREADS } from "../node/with-threads.ts";
import { commandLine } from "../report/command.ts";
import { parseNumber } from "./flags.ts";
import { Progress } from "./progress.ts";

export const FILES = [
  "<files...>",
  "tables of forecasts and outcomes, a hub's folder, or - for standard input",
] as const;

export const REPORT_FLAG = ["--report <file>", "write a report with charts, as one HTML file"] as const;

/** Adds the flags for hubs, with those for a submission if the command makes one. */
export function addHubFlags(command: Command, { submits }: { submits: boolean }): void {
  const options = [
    new Option("--model-id <team-model>", "our id in the hub (default: safehedge-ensemble)"),
    new Option("--min-teams <number>", "combine a task only if this many models forecast it (default: 1)").argParser(
      parseNumber,
    ),
    new Option("--round <id>", "stop at this round (default: the latest)"),
  ];
  if (submits) {
    options.push(
      new Option("--submission <folder>", "where to write the round's submission (default: the current folder)"),
      new Option("--no-submission", "write no submission"),
    );
  }
  for (const option of options) command.addOption(option.helpGroup("Hubs (give the hub's folder):"));
}

export function addThreadsFlag(command: Command): void {
  const help = `threads that compare uses (default: for large inputs, the cores up to ${USUAL_THREADS})`;
  command.optionsGroup("Speed:").option("--threads <number>", help, parseNumber);
}

/** Runs a job under a progress bar, and under the name of this command line. */
export function asCaller<T>(job: (caller: Required<Caller>) => Promise<T>): Promise<T> {
  const bar = new Progress();
  return job({ progress: bar.update.bind(bar), command: commandLine(process.argv.slice(2)) }).finally(() => bar.stop());
}

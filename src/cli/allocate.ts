import type { Command } from "commander";
import { reportDestination, tableDestination } from "../api/destinations.ts";
import type { Caller } from "../api/options.ts";
import { figure } from "../base/text.ts";
import { rangeOf } from "../engine/game.ts";
import { shareRead } from "../formats/share-read.ts";
import { type AllocateJob, type AllocationSummary, allocate } from "../jobs/allocate.ts";
import {
  allocationPromise,
  allocationVerdict,
  allocatorText,
  REGRET_MEANING,
  regretRows,
  regretText,
} from "../jobs/allocate-words.ts";
import { openGainTable } from "../layouts/gain-table.ts";
import { Outputs } from "../node/outputs.ts";
import { openSources } from "../node/sources.ts";
import { paragraph, readingText, shortTable } from "./combine-text.ts";
import { type Flags, parseList } from "./flags.ts";
import { addGainFlags } from "./gain-flags.ts";
import { addFormatFlags } from "./input-flags.ts";
import { asCaller, REPORT_FLAG } from "./job-flags.ts";
import { table } from "./table.ts";
import { print } from "./terminal.ts";

interface AllocateFlags extends Flags {
  losses?: boolean;
  time?: string;
  experts?: string[];
  exclude?: string[];
  out?: string;
  weights?: string;
  report?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("<file>", "a table with one row per round and one column per expert, or - for standard input")
    .optionsGroup("Input:")
    .option("--losses", "the numbers are losses, so lower is better (default: gains)")
    .option("--time <column>", "the time of each round (usual names are recognised)")
    .option("--experts <names>", "use only these columns", parseList)
    .option("--exclude <names>", "leave these columns out", parseList)
    .optionsGroup("Results:")
    .option("--weights <file>", "write the weights played in each round (.csv, .parquet, .jsonl, or -)")
    .option("--out <file>", "write what those weights and the baseline made in each round")
    .option(...REPORT_FLAG)
    .option("--json", "print the summary as JSON");
  const help = {
    range: "bounds LO,HI on every gain or loss (default: 0,1)",
    rounds: "the horizon, for methods that need one (default: the table's rows)",
  };
  const optionsOf = addGainFlags(command, { help });
  const formatOf = addFormatFlags(command);

  command.action(async (file: string, flags: AllocateFlags) => {
    const { time, experts, exclude, losses } = flags;
    const run = async (outputs: Outputs, caller: Required<Caller>): Promise<AllocationSummary> => {
      const out = tableDestination(outputs, "out", flags.out)?.open;
      const weights = tableDestination(outputs, "weights", flags.weights)?.open;
      const report = await reportDestination(outputs, flags.report);
      const sources = await openSources([file]);
      const gains = await openGainTable(sources[0], { ...formatOf(flags), time, experts, exclude });
      const progress: AllocateJob["progress"] = (stage, rounds, share = shareRead(sources)) =>
        caller.progress(stage, share, rounds);
      const options = { ...optionsOf(flags), losses };
      const summary = await allocate({ table: gains, options, out, weights, progress, watch: report?.watch });
      report?.allocated(summary, caller.command);
      await outputs.publish();
      return summary;
    };
    const summary = await asCaller((caller) => Outputs.during([file], (outputs) => run(outputs, caller)));
    await print(summary, () => allocationText(summary), flags);
  });
}

function allocationText(summary: AllocationSummary): string {
  const { reading, settings, losses, experts, emptyRows, worstTrail, notes } = summary;
  const [low, high] = rangeOf(settings);
  const width = high - low;
  const bestFirst = experts.toSorted((a, b) => (losses ? a.total - b.total : b.total - a.total));
  const standings = bestFirst.map(({ name, total, weight }) => [name, figure(total), weight.toFixed(3)]);
  return [
    [
      readingText(reading),
      `${"Numbers".padEnd(10)}${losses ? "losses" : "gains"} from ${low} to ${high}`,
      `${"Method".padEnd(10)}${allocatorText(settings)}`,
    ].join("\n"),
    paragraph([allocationVerdict(summary)]),
    `${table([["regret to", "now", "proven limit"], ...regretRows(summary)])}\n${REGRET_MEANING}`,
    shortTable(["expert", losses ? "total loss" : "total gain", "next weight"], standings, 1, "experts (see --json)"),
    paragraph([
      allocationPromise(settings),
      `Worst trail: ${regretText(worstTrail * width, width)}.`,
      ...(emptyRows > 0 ? [`Empty rows, given weights but not scored: ${figure(emptyRows)}.`] : []),
      ...notes,
    ]),
  ].join("\n\n");
}

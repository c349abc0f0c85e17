import type { Command } from "commander";
import type { TradeOff } from "../analysis/paper/figure-1.ts";
import type { Finding } from "../analysis/paper/lab.ts";
import { PAPER_ROUNDS, type Reproduction, reproducePaper } from "../analysis/paper/reproduce.ts";
import { figure } from "../base/text.ts";
import { regretText } from "../jobs/allocate-words.ts";
import { Outputs } from "../node/outputs.ts";
import { parseNumber } from "./flags.ts";
import { Progress } from "./progress.ts";
import { table } from "./table.ts";
import { print } from "./terminal.ts";

interface PaperFlags {
  rounds?: number;
  plots?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .option("--rounds <number>", `the longest horizon (default: ${PAPER_ROUNDS.usual})`, parseNumber)
    .option("--plots <folder>", "write SVG plots of the trade-off into this folder")
    .option("--json", "print the findings as JSON");

  const run = async (flags: PaperFlags, outputs: Outputs): Promise<void> => {
    const draw = flags.plots === undefined ? undefined : await openPlots(flags.plots, outputs);
    const bar = new Progress();
    const progress = (share: number, rounds: number): Promise<void> => bar.update("measuring", share, rounds);
    const reproduction = await reproducePaper(flags.rounds, progress).finally(() => bar.stop());
    const plots = (await draw?.(reproduction.tradeOff)) ?? [];
    await print({ ...reproduction, plots }, () => paperText(reproduction, plots), flags);
  };
  command.action((flags: PaperFlags) => Outputs.during([], (outputs) => run(flags, outputs)));
}

/** Claims the files before the long part. Returns what draws them, which returns their paths. */
async function openPlots(folder: string, outputs: Outputs): Promise<(measured: TradeOff) => Promise<string[]>> {
  const [{ PAPER_PLOTS }, { parseHTML }] = await Promise.all([import("../report/paper-plots.ts"), import("linkedom")]);
  const files = Object.entries(PAPER_PLOTS).map(([name, draw]) => {
    const path = outputs.inFolder(folder, name);
    return { path, draw, draft: outputs.open(path, "plots") };
  });
  return async (measured) => {
    for (const { draw, draft } of files) draft.begin()(draw(parseHTML("<html></html>").document, measured));
    await outputs.publish();
    return files.map(({ path }) => path);
  };
}

function wrapped(text: string): string {
  return text.replace(/(.{1,110})(?: |$)/g, "$1\n").trimEnd();
}

function findingText({ title, claim, head, rows, holds, remark }: Finding): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "string" ? cell : regretText(cell))));
  const textColumns = rows[0].findIndex((cell) => typeof cell !== "string");
  const verdict = holds === null ? "" : holds ? "Confirmed. " : "NOT CONFIRMED. ";
  return [title, wrapped(`Claim: ${claim}`), table([head, ...cells], textColumns), wrapped(verdict + remark)].join(
    "\n",
  );
}

function paperText({ paper, findings, tradeOff: { horizons } }: Reproduction, plots: readonly string[]): string {
  const tested = findings.filter(({ holds }) => holds !== null);
  const introduction =
    `Regrets are the largest that the adversaries of "safehedge attack" forced, with gains from 0 to 1 and ` +
    `T = ${figure(horizons[2])} rounds unless stated. A power says how fast one grows with T, from T = ${figure(horizons[0])}.`;
  return [
    `${paper}\n${wrapped(introduction)}`,
    ...findings.map(findingText),
    `${tested.filter(({ holds }) => holds).length} of ${tested.length} claims confirmed. ` +
      (plots.length > 0 ? `Plots: ${plots.join(", ")}` : "For SVG plots of the trade-off, add --plots FOLDER."),
  ].join("\n\n");
}

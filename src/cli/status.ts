import type { Command } from "commander";
import { status } from "../api/status.ts";
import { counted, figure } from "../base/text.ts";
import type { PartStatus, RecentRound, SeriesStatus } from "../jobs/daily/status.ts";
import { baselineName, forecastText, largestWeights, rivalLines, verdict } from "../jobs/words.ts";
import { alertText, paragraph } from "./combine-text.ts";
import { asCaller, REPORT_FLAG } from "./job-flags.ts";
import { print } from "./terminal.ts";

const MOST_SERIES = 50;
const MOST_PENDING = 8;

function seriesLines(series: SeriesStatus, { settings }: PartStatus): string[] {
  const { name, scored, lead, cushion, badRound, givenUp, weights, offset, awaiting, next, recent } = series;
  const baseline = baselineName(settings);
  const rounds = figure(cushion / badRound, 3);
  const inRounds = badRound > 0 ? ` (${rounds} bad ${rounds === "1" ? "round" : "rounds"})` : "";
  const late = awaiting.length - next.length;
  return [
    `${name === "" ? "The series" : name}: ${counted(scored, "forecast")} scored${givenUp > 0 ? `, ${figure(givenUp)} given up` : ""}`,
    `  Pending   ${counted(awaiting.length, "forecast")}${late > 0 ? `, of which ${figure(late)} are overdue or superseded` : ""}`,
    ...next
      .slice(0, MOST_PENDING)
      .map(
        ({ time, combined, levels }) =>
          `            ${time === null ? "" : `${time}: `}${forecastText(combined, levels)}`,
      ),
    ...(next.length > MOST_PENDING ? [`            and ${figure(next.length - MOST_PENDING)} more (see --json)`] : []),
    `  Weights   ${largestWeights(weights, 8) || "-"}${offset === 0 ? "" : `; offset ${figure(offset)}`}`,
    ...recent.map((round, index) => `  ${(index === 0 ? "Lately" : "").padEnd(10)}${roundText(round, baseline)}`),
    `  Lead      ${figure(lead)} over ${baseline}`,
    `  Cushion   ${settings.net ? `${figure(cushion)}${inRounds} may still be lost` : "none: the net is off"}`,
  ];
}

function roundText({ time, rows, loss, baselineLoss }: RecentRound, baseline: string): string {
  const when = `${time ?? "a round"}${rows > 1 ? ` and ${figure(rows - 1)} more` : ""}`;
  return `${when}: loss ${figure(loss)}, where ${baseline} had ${figure(baselineLoss)}`;
}

function partText(part: PartStatus): string {
  const { method, loss, budget, net } = part.settings;
  const promise = net ? `a budget of ${counted(budget, "bad round")}` : "no net";
  const rest = part.series.length - MOST_SERIES;
  return [
    paragraph([
      `${figure(part.series.length)} series (${part.part}): ${method}, ${loss} loss, ${promise}.`,
      verdict(part),
      ...rivalLines(part),
    ]),
    ...part.series.slice(0, MOST_SERIES).map((series) => paragraph(seriesLines(series, part))),
    ...(rest > 0 ? [`And ${figure(rest)} more series (see --json).`] : []),
  ].join("\n\n");
}

export function define(command: Command): void {
  command
    .argument("<state>", "a file made by combine --state")
    .option(...REPORT_FLAG)
    .option("--json", "print the status as JSON")
    .action(async (path: string, flags: { json?: boolean; report?: string }) => {
      const { summary } = await asCaller((caller) => status(path, { report: flags.report }, caller));
      await print(
        summary,
        () => [alertText(summary), ...[summary, ...summary.otherParts].map(partText)].filter(Boolean).join("\n\n"),
        flags,
      );
    });
}

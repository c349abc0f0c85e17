import { figure } from "../base/text.ts";
import type { CompareSummary } from "../jobs/compare.ts";
import { choiceLines, findingLines, legendLines, pValueText, skippedLines } from "../jobs/compare-words.ts";
import { baselineName, relative, timingTexts } from "../jobs/words.ts";
import { paragraph, readingText } from "./combine-text.ts";
import { table } from "./table.ts";

function ranking({ entries, settings }: CompareSummary, manySeries: boolean): string {
  const head = ["", "", `mean ${settings.loss} loss`, `vs ${baselineName(settings)}`];
  let rank = 0;
  const rows = entries.map((entry) => [
    entry.hindsight ? "" : String(++rank),
    entry.hindsight ? `${entry.name} (hindsight)` : entry.name,
    figure(entry.loss),
    relative(entry.relativeLoss),
    ...(manySeries ? [relative(entry.typicalRelativeLoss)] : []),
    entry.worstTrail.toFixed(2),
    pValueText(entry),
  ]);
  return table([[...head, ...(manySeries ? ["series alike"] : []), "worst trail", "p"], ...rows], 2);
}

/** The summary of `compare` for a terminal. */
export function comparisonText(summary: CompareSummary): string {
  const { reading, settings, entries, notes } = summary;
  const how = ["each in turn", ...timingTexts(settings)].join("; ");
  const sections = [
    `${readingText(reading)}\n${"Methods".padEnd(10)}${how}`,
    paragraph(findingLines(summary)),
    ranking(summary, entries[0].series > 1),
    paragraph(entries.flatMap(choiceLines)),
    paragraph(legendLines(summary)),
    paragraph([...skippedLines(summary), ...notes]),
  ];
  return sections.filter(Boolean).join("\n\n");
}

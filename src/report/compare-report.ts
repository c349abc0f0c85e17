import type { Entry } from "../analysis/compare/contest.ts";
import { figure } from "../base/text.ts";
import type { CompareSummary } from "../jobs/compare.ts";
import { choiceLines, findingLines, legendLines, pValueText, skippedLines } from "../jobs/compare-words.ts";
import { baselineName, relative } from "../jobs/words.ts";
import { edgeOf, ranking } from "./ranking.ts";
import type { Ranked, Report } from "./report.ts";

/** The method whose run a comparison's report draws: the default if it took part, else the best. */
export function featuredMethod({ entries, verdict }: CompareSummary): string {
  return entries.some(({ name }) => name === "auto") ? "auto" : verdict.best;
}

/** The report of `compare`: its ranking, and then the report of the featured method. */
export function compareReport(summary: CompareSummary, featured: Report): Report {
  const { entries, settings, notes } = summary;
  const method = featuredMethod(summary);
  const kindOf = ({ name, hindsight }: Entry): Ranked["kind"] =>
    hindsight ? "hindsight" : name === method ? "ours" : name === settings.baseline ? "baseline" : "method";
  const rows = entries.map((entry) => ({
    name: entry.name,
    kind: kindOf(entry),
    edge: edgeOf(entry.relativeLoss),
    cells: [relative(entry.relativeLoss), figure(entry.loss), entry.worstTrail.toFixed(2), pValueText(entry)],
  }));
  const about = `Loss as a multiple of the loss of ${baselineName(settings)}, so below 1 is better.`;
  const head = ["Relative loss", `Mean ${settings.loss} loss`, "Worst trail", "p"];
  const [verdict, ...sentences] = findingLines(summary);
  const [headline] = featured.chapters;
  const remarks = [...legendLines(summary), ...entries.flatMap(choiceLines), ...skippedLines(summary)];
  const rankings = [{ ...ranking("Every method on the same data", about, head, rows), remarks }];
  return {
    ...featured,
    chapters: [
      { verdict, sentences, terms: headline.terms, rankings, tables: [], details: [] },
      {
        ...headline,
        heading: `A closer look at ${method === "auto" ? "the default method" : "the best method"}, ${method}`,
      },
    ],
    reading: [...featured.reading, ...notes.map((note) => ["Note", note] as const)],
  };
}

import { counted, figure } from "../base/text.ts";
import { rangeOf } from "../engine/game.ts";
import type { AllocationSummary } from "../jobs/allocate.ts";
import {
  allocationPromise,
  allocationVerdict,
  allocatorText,
  REGRET_MEANING,
  regretRows,
  regretText,
} from "../jobs/allocate-words.ts";
import type { HistoryRecorder } from "../jobs/history/recorder.ts";
import { baselineName } from "../jobs/words.ts";
import { axesOf, originOf } from "./origin.ts";
import { ranking } from "./ranking.ts";
import type { Chapter, Ranked, Ranking, Report } from "./report.ts";
import { resolutionFor } from "./series.ts";

const SUBJECT = "the allocation";

function totalsRanking(summary: AllocationSummary, recorder: HistoryRecorder, measure: string): Ranking {
  const { settings, losses, baselineTotal } = summary;
  const means = recorder.meanWeights();
  const row = (name: string, kind: Ranked["kind"], total: number, weights = ["", ""]): Ranked => ({
    name,
    kind,
    edge: losses ? baselineTotal - total : total - baselineTotal,
    cells: [figure(total), ...weights],
  });
  const about = `The bars measure from ${baselineName(settings)}.`;
  return ranking(
    losses ? "Who lost least" : "Who gained most",
    about,
    [`Total ${measure}`, "Mean weight", "Next weight"],
    [
      row(SUBJECT, "ours", summary.total),
      row(baselineName(settings), "baseline", baselineTotal),
      ...summary.experts.map(({ name, total, weight }) =>
        row(name, "expert", total, [means.get(name)?.toFixed(3) ?? "-", weight.toFixed(3)]),
      ),
    ],
  );
}

/** The report of `allocate`. It uses the recorder up. */
export function allocateReport(summary: AllocationSummary, recorder: HistoryRecorder, command: string): Report {
  const { reading, settings, losses, emptyRows, worstTrail } = summary;
  const [low, high] = rangeOf(settings);
  const unit = high - low;
  const measure = losses ? "loss" : "gain";
  const history = recorder.historyOf("", resolutionFor(1));
  const chapter: Chapter = {
    verdict: allocationVerdict(summary),
    sentences: [allocationPromise(settings), `Worst trail: ${regretText(worstTrail * unit, unit)}.`],
    terms: {
      shape: "gains",
      subject: SUBJECT,
      baseline: baselineName(settings),
      measure,
      unit,
      budget: settings.net ? settings.budget : null,
      ...axesOf(reading),
    },
    rankings: [totalsRanking(summary, recorder, measure)],
    tables: [
      { title: "Regrets", head: ["Regret to", "Now", "Proven limit"], rows: regretRows(summary), note: REGRET_MEANING },
    ],
    details: history ? [{ name: "", ...history }] : [],
  };
  const notes = [
    `Each ${measure} lies from ${low} to ${high}.`,
    ...(emptyRows > 0 ? [`Given weights but not scored: ${counted(emptyRows, "empty row")}.`] : []),
    ...summary.notes,
  ];
  return { ...originOf(reading, allocatorText(settings), notes), chapters: [chapter], command };
}

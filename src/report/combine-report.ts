import { figure, percent } from "../base/text.ts";
import type { HistoryRecorder, Recording } from "../jobs/history/recorder.ts";
import type { PartSummary, Summary } from "../jobs/summary.ts";
import {
  alertLines,
  baselineName,
  dailyNotes,
  methodText,
  promiseLines,
  relative,
  rivalLines,
  roundNotes,
  verdict,
} from "../jobs/words.ts";
import type { Reading } from "../layouts/dataset.ts";
import { axesOf, originOf } from "./origin.ts";
import { edgeOf, ranking } from "./ranking.ts";
import type { Chapter, Listing, Ranked, Ranking, Report, Terms } from "./report.ts";
import { describeSeries } from "./series.ts";

function expertRanking(part: PartSummary, recorder: HistoryRecorder): Ranking {
  const { settings, rounds, experts } = part;
  const baseline = baselineName(settings);
  const weights = recorder.meanWeights();
  const row = (name: string, kind: Ranked["kind"], loss: number | null, ratio: number | null, count: number) => ({
    name,
    kind,
    edge: edgeOf(ratio),
    cells: [
      relative(ratio),
      figure(loss),
      figure(count),
      kind === "expert" ? (weights.get(name)?.toFixed(3) ?? "-") : "",
    ],
  });
  const partial = experts.some((expert) => expert.rounds < rounds.scored);
  return ranking(
    "Who forecast best",
    `Loss as a multiple of the loss of ${baseline}, so below 1 is better.${
      partial ? " Each expert is measured on its own rounds only, so a few rounds can flatter it." : ""
    }`,
    ["Relative loss", `Mean ${settings.loss} loss`, "Forecasts", "Mean weight"],
    [
      row("the combined forecast", "ours", part.loss, part.relativeLoss, rounds.scored),
      row(baseline, "baseline", part.baselineLoss, part.baselineLoss ? 1 : null, rounds.scored),
      ...experts.map((one) => row(one.name, "expert", one.loss, one.relativeLoss, one.rounds)),
    ],
  );
}

function intervalScores({ quantiles, settings }: PartSummary): Listing[] {
  if (!quantiles) return [];
  return [
    {
      title: "Scores of the intervals",
      head: ["Score", "Combined", baselineName(settings)],
      rows: [
        ["Weighted interval score (lower is better)", figure(quantiles.wis), figure(quantiles.baselineWis)],
        ...quantiles.coverage.map(({ nominal, combined, baseline }) => [
          `Outcomes inside the ${figure(100 * nominal)}% interval`,
          percent(combined),
          percent(baseline),
        ]),
      ],
    },
  ];
}

function termsOf({ shape, settings }: PartSummary, reading: Reading): Terms {
  return {
    shape,
    subject: "the combined forecast",
    baseline: baselineName(settings),
    measure: `${settings.loss} loss`,
    unit: 1,
    budget: settings.net ? settings.budget : null,
    ...axesOf(reading),
  };
}

function chapterOf(part: PartSummary, reading: Reading, recorder: HistoryRecorder, share: number): Chapter {
  return {
    verdict: verdict(part),
    sentences: [...rivalLines(part), ...promiseLines(part)],
    terms: termsOf(part, reading),
    rankings: part.rounds.scored > 0 ? [expertRanking(part, recorder)] : [],
    tables: intervalScores(part),
    calibration: recorder.calibration?.result(),
    coverage: part.quantiles?.coverage,
    ...describeSeries(part, recorder, share),
  };
}

/** The report of `combine`. It uses the recording up. */
export function combineReport(summary: Summary, recording: Recording, command: string): Report {
  const { reading, daily } = summary;
  const parts = [summary, ...summary.otherParts]
    .map((part, index) => ({ part, index }))
    .filter(({ part, index }) => index === 0 || part.series.length > 0);
  const notes = [
    ...roundNotes(summary),
    ...(daily
      ? [...dailyNotes(daily), "The charts show this run, and the rounds before it that can still be revised."]
      : []),
    ...summary.notes,
  ];
  return {
    ...originOf(reading, methodText(summary), notes),
    alerts: alertLines(summary.alerts),
    chapters: parts.map(({ part, index }) => ({
      heading: index > 0 ? `Also combined, under its own promise: ${part.part}` : undefined,
      ...chapterOf(part, reading, recording.parts[index], 1 / parts.length),
    })),
    command,
  };
}

import { counted } from "../base/text.ts";
import type { HistoryRecorder, Resolution } from "../jobs/history/recorder.ts";
import { type PartSummary, relativeLossOf, type SeriesSummary, worstFirst } from "../jobs/summary.ts";
import { baselineName, forecastText, promiseLines, verdict } from "../jobs/words.ts";
import { takeWithin } from "./packing.ts";
import type { Chapter, Detail, Listing, Overview, SeriesRow } from "./report.ts";

// The byte limits keep a usual report under 2 MB, and any report under 5 MB.
const OVERVIEW_BYTES = 1_800_000;
const DETAIL_BYTES = 1_000_000;
const DETAIL_BYTES_OF_MANY = 1_800_000;
const MANY_SERIES = 100;
const MOST_BARS = 200;
const MOST_NEXT = 12;

function rowOf(one: SeriesSummary): SeriesRow {
  const short = (value: number): number => Number(value.toPrecision(5));
  const [favourite] = Object.entries(one.weights).reduce((a, b) => (b[1] > a[1] ? b : a), ["", -Infinity]);
  const lead = one.badRound > 0 ? one.lead / one.badRound : 0;
  return [
    one.name,
    one.scored,
    short(relativeLossOf(one) ?? Number.NaN),
    short(lead),
    short(one.worstTrail),
    favourite,
  ];
}

function overviewOf(ordered: readonly SeriesSummary[], bytes: number): Overview {
  const ratios = ordered.flatMap((one) => relativeLossOf(one) ?? []);
  const bars = Math.min(ratios.length, MOST_BARS);
  const rankOf = (bar: number): number => Math.round((bar * (ratios.length - 1)) / Math.max(1, bars - 1));
  return {
    count: ordered.length,
    rows: takeWithin(ordered.map(rowOf), bytes),
    savings: Array.from({ length: bars }, (_, bar) => 1 - ratios[rankOf(bar)]),
    ranked: ratios.length,
  };
}

/** Who gets charts while there is room: the deepest trail, then four of the worst for each one of the best. */
function byInterest(ordered: readonly SeriesSummary[]): Set<SeriesSummary> {
  const chosen = new Set([ordered[0], ordered.reduce((a, b) => (b.worstTrail > a.worstTrail ? b : a))]);
  const best = ordered.filter(({ baselineLoss }) => baselineLoss > 0);
  ordered.forEach((one, rank) => {
    chosen.add(one);
    if (rank % 4 === 0) chosen.add(best.pop() ?? one);
  });
  return chosen;
}

export function resolutionFor(series: number): Resolution {
  if (series <= 4) return { points: 2000, stretches: 180, experts: 12 };
  return series <= 20 ? { points: 600, stretches: 120, experts: 8 } : { points: 240, stretches: 90, experts: 6 };
}

function nextOf({ next }: SeriesSummary, baseline: string): Listing | undefined {
  if (next.length === 0) return undefined;
  return {
    title: next.length === 1 ? "The next forecast" : "The next forecasts",
    head: ["Time", "Combined", baseline],
    rows: next
      .slice(0, MOST_NEXT)
      .map(({ time, combined, baseline: value, levels }) => [
        time ?? "next",
        forecastText(combined, levels),
        forecastText(value, levels),
      ]),
    note: next.length > MOST_NEXT ? `And ${counted(next.length - MOST_NEXT, "more forecast")}.` : undefined,
  };
}

/** The sentences of the whole, said of one series. */
function sentenceOf(part: PartSummary, one: SeriesSummary): string {
  const alone: PartSummary = {
    ...part,
    series: [one],
    lead: one.lead,
    worstTrail: one.worstTrail,
    relativeLoss: one.baselineLoss > 0 ? (relativeLossOf(one) ?? Number.NaN) : null,
    rounds: { ...part.rounds, scored: one.scored },
  };
  return [verdict(alone), ...promiseLines(alone).slice(1)].join(" ");
}

/** The overview of a part's series, and charts of as many as fit in this share of the report. */
export function describeSeries(
  part: PartSummary,
  recorder: HistoryRecorder,
  share: number,
): Pick<Chapter, "overview" | "details"> {
  const ordered = worstFirst(part.series);
  if (ordered.length === 0) return { details: [] };
  const several = ordered.length > 1;
  const isEvents = recorder.calibration?.result() !== undefined;
  function* candidates(): Generator<Detail> {
    for (const one of byInterest(ordered)) {
      const history = recorder.historyOf(one.name, resolutionFor(ordered.length));
      const sentence = several ? sentenceOf(part, one) : undefined;
      if (!history) continue;
      // Many outcomes of 0 and 1 are only noise to the eye. The chapter's calibration chart takes their place.
      const forecasts = isEvents && history.forecasts?.latest ? undefined : history.forecasts;
      yield { name: one.name, sentence, next: nextOf(one, baselineName(part.settings)), ...history, forecasts };
    }
  }
  const bytes = ordered.length > MANY_SERIES ? DETAIL_BYTES_OF_MANY : DETAIL_BYTES;
  const kept = new Map(takeWithin(candidates(), share * bytes).map((detail) => [detail.name, detail]));
  return {
    overview: several ? overviewOf(ordered, share * OVERVIEW_BYTES) : undefined,
    details: ordered.flatMap(({ name }) => kept.get(name) ?? []),
  };
}

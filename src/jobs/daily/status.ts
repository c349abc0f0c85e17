import { EMPTY } from "../../base/vectors.ts";
import type { Alert } from "../../engine/alerts.ts";
import type { Plan } from "../../engine/settings.ts";
import type { Dataset } from "../../layouts/dataset.ts";
import { combine } from "../combine.ts";
import type { Watch } from "../run.ts";
import { describePending, pendingRows } from "../summarise.ts";
import type { PartSummary, PendingForecast, SeriesSummary, Summary } from "../summary.ts";
import { roundsOf } from "./alerts.ts";
import { Daily } from "./daily.ts";
import type { Journal } from "./journal.ts";
import type { State } from "./state-format.ts";

/** How many of a series' latest rounds are shown. */
const RECENT_ROUNDS = 5;

/** The scored rows of one round. */
export interface RecentRound {
  /** Of its first row, as the input spelled it. */
  readonly time: string | null;
  readonly rows: number;
  readonly loss: number;
  readonly baselineLoss: number;
}

export interface SeriesStatus extends SeriesSummary {
  /** Every forecast whose outcome has not come, in order of issue. */
  readonly awaiting: readonly PendingForecast[];
  /** The latest rounds that have outcomes, the latest last. */
  readonly recent: readonly RecentRound[];
}

export interface PartStatus extends Omit<PartSummary, "series"> {
  readonly series: readonly SeriesStatus[];
}

/** How a daily job stands: plain JSON, with the headline part at the top. */
export interface Status extends PartStatus {
  readonly format: number;
  /** Those of the latest run that changed anything. */
  readonly alerts: readonly Alert[];
  readonly otherParts: readonly PartStatus[];
}

/** An input without rows, keyed like those of the state. */
function noInput({ header: { keys, styles } }: State, name: string): Dataset {
  const columns = { series: keys.series ? ["series"] : undefined, time: keys.time === "none" ? undefined : "time" };
  const file = { name, format: "state", rows: 0, styles, dated: keys.time === "dates", leftOut: [] };
  return {
    parts: [],
    async *rows() {},
    output: () => [],
    describe: () => ({ layout: "state", files: [file], columns, experts: [], leftOut: [], notes: [] }),
  };
}

function recentRounds({ entries }: Journal, { context: { loss } }: Plan): RecentRound[] {
  const scored = entries.filter(({ stage, actual }) => stage === "recent" && !Number.isNaN(actual));
  return roundsOf(scored)
    .slice(-RECENT_ROUNDS)
    .map((round) => {
      const total = (half: number): number =>
        round.reduce((sum, { issued, levels, actual }) => {
          const width = issued.length / 2;
          const target = {
            width,
            levels: levels.length > 0 ? Float64Array.from(levels) : EMPTY,
            outcome: Float64Array.of(actual),
          };
          return sum + loss.value(Float64Array.from(issued), half * width, target);
        }, 0);
      return { time: round[0].label ?? null, rows: round.length, loss: total(0), baselineLoss: total(1) };
    });
}

/**
 * A status is a run that brings no input. As in any run, outcomes that have come but are not due yet count as scored.
 * `summary` is that run's, for a report of what `watch` saw: the rounds that can still be revised.
 */
export async function statusOf(
  state: State,
  what: string,
  watch?: Watch,
): Promise<{ status: Status; summary: Summary }> {
  const daily = new Daily(noInput(state, what), state, { what });
  const summary = await combine({ dataset: daily.dataset, options: {}, resume: daily, watch });
  const { reading: _reading, daily: _counts, notes: _notes, alerts, otherParts: others, ...first } = summary;
  const [headline, ...otherParts] = [first, ...others].map((part, index): PartStatus => {
    const { scheduler, journals } = daily.parts[index];
    const { plan } = scheduler;
    const series = [...scheduler.series.values()].map((one, at) => ({
      ...part.series[at],
      awaiting: pendingRows(one).map(([round, row]) => describePending(round, row, plan)),
      recent: recentRounds(journals.get(one) as Journal, plan),
    }));
    return { ...part, series };
  });
  return { status: { format: state.format, ...headline, alerts, otherParts }, summary };
}

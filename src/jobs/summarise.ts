// The one summary of a part's accounts, for every layout and interface.
import type { Round } from "../engine/round.ts";
import type { Scheduler } from "../engine/schedule/scheduler.ts";
import { CARD_WIDTH, hitsAt, type IntervalHits, type Scorecard } from "../engine/scorecard.ts";
import type { Series } from "../engine/series.ts";
import type { Plan } from "../engine/settings.ts";
import { standingOf, typicalRatio } from "../engine/standing.ts";
import type { Latest } from "./run.ts";
import type { ExpertSummary, PartSummary, PendingForecast, QuantileScores, Rival, SeriesSummary } from "./summary.ts";

const NO_FORECAST: Latest = { weights: {}, offset: 0, trust: null };

function ratio(top: number, bottom: number): number | null {
  return bottom > 0 ? top / bottom : null;
}

function sum<T>(items: readonly T[], term: (item: T) => number): number {
  return items.reduce((total, item) => total + term(item), 0);
}

/** Every series of a job keeps one. */
function cardOf({ scorecard }: Series): Scorecard {
  return scorecard as Scorecard;
}

/** Adds up the accounts, which must be finished. Experts keep the order of `inputOrder`. */
export function summarisePart(
  part: string,
  { plan, series: byName }: Scheduler,
  latest: (series: Series) => Latest | undefined,
  inputOrder: readonly string[],
): PartSummary {
  const all = [...byName.values()];
  const series = all.map(
    (one): SeriesSummary => ({
      name: one.name,
      ...standingOf(one, plan),
      ...(latest(one) ?? NO_FORECAST),
      next: nextForecasts(one, plan),
    }),
  );
  const total = (key: "scored" | "pending" | "givenUp" | "loss" | "baselineLoss" | "lead"): number =>
    sum(series, (one) => one[key]);
  const scored = total("scored");
  return {
    part,
    shape: plan.context.shape,
    settings: plan.settings,
    rounds: {
      scored,
      pending: total("pending"),
      givenUp: total("givenUp"),
      empty: sum(all, ({ emptyRows }) => emptyRows),
      repeatedTimes: sum(all, ({ repeatedTimes }) => repeatedTimes),
    },
    loss: ratio(total("loss"), scored),
    baselineLoss: ratio(total("baselineLoss"), scored),
    relativeLoss: ratio(total("loss"), total("baselineLoss")),
    typicalRelativeLoss: typicalRatio(series.map(({ loss, baselineLoss }) => [loss, baselineLoss])),
    lead: total("lead"),
    worstTrail: series.reduce((worst, { worstTrail }) => Math.max(worst, worstTrail), 0),
    rivals: [...plainRivals(all), ...bestExperts(all)],
    experts: summariseExperts(all, inputOrder),
    series,
    quantiles: quantileScores(all.map(cardOf)),
  };
}

/** `pairs` has our loss and the rival's in each series. */
export function rivalOf(
  who: Pick<Rival, "kind" | "name">,
  rounds: number,
  pairs: readonly [number, number][],
): Rival[] {
  if (rounds === 0) return [];
  const [ours, theirs] = [sum(pairs, (pair) => pair[0]), sum(pairs, (pair) => pair[1])];
  return [
    {
      ...who,
      rounds,
      loss: theirs / rounds,
      relativeLoss: ratio(ours, theirs),
      typicalRelativeLoss: typicalRatio(pairs),
    },
  ];
}

function plainRivals(all: readonly Series[]): Rival[] {
  const cards = all.map(cardOf);
  const rows = sum(cards, (card) => card.rows);
  return [
    ...rivalOf(
      { kind: "average" },
      rows,
      cards.map((card) => [card.loss, card.averageLoss]),
    ),
    ...rivalOf(
      { kind: "median" },
      rows,
      cards.map((card) => [card.loss, card.medianLoss]),
    ),
  ];
}

/** An expert's loss in a series, with the baseline standing in where it was absent. */
function lossOfExpert(series: Series, expert: number): number {
  const { experts } = cardOf(series);
  const excess = expert < 0 ? 0 : experts[expert * CARD_WIDTH + 1] - experts[expert * CARD_WIDTH + 2];
  return Math.max(0, series.totals.baselineLoss + excess);
}

/** The expert with the least total loss, and the one who does best with series counting alike, if that is another. */
function bestExperts(all: readonly Series[]): Rival[] {
  const excesses = new Map<string, { total: number; alike: number }>();
  for (const series of all) {
    const { loss, baselineLoss } = series.totals;
    const share = (theirs: number): number => theirs / (loss + theirs) || 0;
    series.roster.names.forEach((name, i) => {
      if (cardOf(series).experts[i * CARD_WIDTH] === 0) return;
      const { total = 0, alike = 0 } = excesses.get(name) ?? {};
      const theirs = lossOfExpert(series, i);
      excesses.set(name, { total: total + theirs - baselineLoss, alike: alike + share(theirs) - share(baselineLoss) });
    });
  }
  if (excesses.size === 0) return [];
  const best = (by: "total" | "alike"): string => [...excesses].reduce((a, b) => (b[1][by] < a[1][by] ? b : a))[0];
  return [...new Set([best("total"), best("alike")])].flatMap((name) =>
    rivalOf(
      { kind: "expert", name },
      sum(all, ({ totals }) => totals.rows),
      all.map((series) => [series.totals.loss, lossOfExpert(series, series.roster.names.indexOf(name))]),
    ),
  );
}

function summariseExperts(all: readonly Series[], inputOrder: readonly string[]): ExpertSummary[] {
  const totals = new Map(inputOrder.map((name) => [name, [0, 0, 0]]));
  for (const series of all) {
    series.roster.names.forEach((name, i) => {
      const sums = totals.get(name) ?? [0, 0, 0];
      for (let k = 0; k < CARD_WIDTH; k++) sums[k] += cardOf(series).experts[i * CARD_WIDTH + k];
      totals.set(name, sums);
    });
  }
  return [...totals].map(([name, [rounds, loss, baseline]]) => ({
    name,
    rounds,
    loss: ratio(loss, rounds),
    relativeLoss: ratio(loss, baseline),
  }));
}

function quantileScores(all: readonly Scorecard[]): QuantileScores | undefined {
  const cards = all.filter(({ intervals }) => intervals !== undefined);
  if (cards.length === 0) return undefined;
  const intervals: IntervalHits[] = [];
  for (const hits of cards.flatMap((card) => card.intervals ?? [])) {
    const total = hitsAt(intervals, hits.nominal);
    for (const key of ["rows", "combined", "baseline"] as const) total[key] += hits[key];
  }
  const rounds = sum(cards, (card) => card.rows);
  return {
    rounds,
    wis: sum(cards, (card) => card.intervalScore) / rounds,
    baselineWis: sum(cards, (card) => card.baselineIntervalScore) / rounds,
    coverage: intervals
      .map(({ nominal, rows, combined, baseline }) => ({
        nominal,
        combined: combined / rows,
        baseline: baseline / rows,
      }))
      .sort((a, b) => a.nominal - b.nominal),
  };
}

/** A series' pending rows, in order of issue. */
export function pendingRows({ pending }: Series): [Round, number][] {
  return pending
    .all()
    .flatMap((round) =>
      Array.from({ length: round.length }, (_, row): [Round, number] => [round, row]).filter(
        ([, row]) => round.pending[row] === 1,
      ),
    );
}

/** The newest forecast of each time that comes after the last known outcome. */
function nextForecasts(series: Series, plan: Plan): PendingForecast[] {
  const ahead = pendingRows(series).filter(
    ([round, row]) => round.firstRow + row > series.latestScoredRow || round.time[row] > series.latestScoredTime,
  );
  const newest = new Map(ahead.map(([round, row]) => [round.time[row], round.moment]));
  return ahead
    .filter(([round, row]) => newest.get(round.time[row]) === round.moment)
    .sort(([a, i], [b, j]) => a.time[i] - b.time[j])
    .map(([round, row]) => describePending(round, row, plan));
}

export function describePending(round: Round, row: number, { context: { shape } }: Plan): PendingForecast {
  const { width, levels } = round.target(row);
  const time = round.labels?.[row] ?? null;
  const at = row * round.width;
  if (shape === "point" || shape === "event") return { time, combined: round.issued[at], baseline: round.baseline[at] };
  const vectors = {
    time,
    combined: [...round.issued.subarray(at, at + width)],
    baseline: [...round.baseline.subarray(at, at + width)],
  };
  return shape === "quantile" ? { ...vectors, levels: [...levels] } : vectors;
}

import { counted, figure, percent } from "../base/text.ts";
import type { Alert } from "../engine/alerts.ts";
import type { Settings } from "../engine/settings.ts";
import type { Reading } from "../layouts/dataset.ts";
import type { DailyCounts, PartSummary, PendingForecast, Rival } from "./summary.ts";

// The summary in sentences, shared by the terminal, the report and the page.

/** Such as `the average`, `arima` or `the baseline mix`. */
export function baselineName({ baseline }: Pick<Settings, "baseline">): string {
  if (typeof baseline === "string") return `the ${baseline}`;
  const names = Object.keys(baseline);
  return names.length === 1 ? names[0] : "the baseline mix";
}

/** A loss over the baseline's. */
export function relative(ratio: number | null): string {
  return ratio === null ? "-" : ratio < 1000 ? ratio.toFixed(3) : figure(ratio);
}

/** A point as it is; of quantiles, the outer and middle ones; of categories, all. */
export function forecastText(value: PendingForecast["combined"], levels: PendingForecast["levels"]): string {
  if (typeof value === "number") return figure(value, 5);
  if (!levels) return value.map((share) => share.toFixed(3)).join(" / ");
  const shown = new Set([0, value.length >> 1, value.length - 1]);
  return [...shown].map((k) => `${figure(value[k])} (${figure(100 * levels[k])}%)`).join(", ");
}

export function timingTexts({ block, delay }: Pick<Settings, "block" | "delay">): string[] {
  const rounds = typeof block === "string" ? `each ${block} is a round` : `rounds of ${counted(block, "row")}`;
  return [...(block === 1 ? [] : [rounds]), ...(delay > 0 ? [`outcomes delayed by ${delay}`] : [])];
}

export function methodText({ settings, series }: { settings: Settings; series: { length: number } }): string {
  const { method, net, pool } = settings;
  return [
    `${method}, ${net ? "inside the safety net" : "without the net"}`,
    ...timingTexts(settings),
    ...(pool && series.length > 1 ? ["series pooled"] : []),
  ].join("; ");
}

export function verdict({ relativeLoss, typicalRelativeLoss, rounds, settings, series }: PartSummary): string {
  if (rounds.scored === 0) return "No outcome is known yet, so nothing has been scored or learned.";
  const baseline = baselineName(settings);
  const over = `over ${counted(rounds.scored, "forecast")}`;
  if (relativeLoss === null) return `There was nothing to gain: ${baseline} had no loss ${over}.`;
  const gap = Math.abs(1 - relativeLoss);
  if (gap < TIE) return `The combined forecast matched ${baseline} in ${settings.loss} loss ${over}.`;
  const sided = (ratio: number): string => `${percent(Math.abs(1 - ratio))} ${ratio < 1 ? "less" : "more"}`;
  const alike =
    series.length > 1 && typicalRelativeLoss !== null
      ? ` With series counting alike, it had ${sided(typicalRelativeLoss)}.`
      : "";
  return `The combined forecast had ${sided(relativeLoss)} ${settings.loss} loss than ${baseline} ${over}.${alike}`;
}

export function rivalName({ kind, name }: Rival): string {
  return {
    average: "the plain average",
    median: "the plain median",
    expert: `the single expert ${name}`,
    published: `the hub's ${name}`,
  }[kind];
}

/** A smaller share of a loss is a tie. */
const TIE = 0.0005;

/** Says so where something simple did better than the combination, in total or with series counting alike. */
export function rivalLines({ rivals, series, settings }: PartSummary): string[] {
  const better = (ratio: number | null): string | undefined => {
    if (ratio === null) return "no loss at all";
    return ratio > 1 + TIE ? `${percent(1 - 1 / ratio)} less loss` : undefined;
  };
  const alike = series.length > 1;
  return rivals.flatMap((rival) => {
    if (series.every(({ loss }) => loss === 0) || (rival.kind === settings.baseline && !alike)) return [];
    const [total, typical] = [better(rival.relativeLoss), alike ? better(rival.typicalRelativeLoss) : undefined];
    const ways = [
      total && `${total}${alike ? " in total" : ""}`,
      typical && `${typical} with series counting alike`,
    ].filter(Boolean);
    const hindsight = rival.kind === "expert" ? ", though nobody could have picked it beforehand" : "";
    return ways.length > 0
      ? [`${rivalName(rival).replace("the", "The")} did better, with ${ways.join(" and ")}${hindsight}.`]
      : [];
  });
}

/** One line for each kind of alert. */
export function alertLines(alerts: readonly Alert[]): string[] {
  const kinds = [...new Set(alerts.map(({ kind }) => kind))].map((kind) =>
    alerts.filter((alert) => alert.kind === kind),
  );
  return kinds.flatMap((some) => {
    if (some.length <= 2) return some.map(({ message }) => message);
    // A long list ends in a count of those that it left out.
    const isCut =
      some.some(({ series, expert }) => series !== undefined || expert !== undefined) &&
      some.at(-1)?.message.startsWith("Further");
    return [
      `${some[0].message} There are ${isCut ? "over " : ""}${figure(some.length - (isCut ? 2 : 1))} more alerts of this kind.`,
    ];
  });
}

/** How the promise stands: the lead now, and the worst trail against the budget. */
export function promiseLines({ settings, series, lead, worstTrail, rounds }: PartSummary): string[] {
  const baseline = baselineName(settings);
  const lines = [
    settings.net
      ? `Promise: never behind ${baseline} by more than ${counted(settings.budget, "bad round")} (its own worst round so far), and half of every lead is kept.`
      : "No promise: the net is off.",
  ];
  if (rounds.scored === 0) return lines;
  if (series.length === 1) {
    const { badRound } = series[0];
    const inRounds = badRound > 0 ? `, or ${figure(Math.abs(lead) / badRound, 3)} bad rounds` : "";
    lines.push(`Now: ${lead < 0 ? "behind" : "ahead"} by ${figure(Math.abs(lead))} in total loss${inRounds}.`);
  } else {
    const ahead = series.filter((one) => one.lead > 0).length;
    const behind = series.filter((one) => one.lead < 0).length;
    lines.push(`Now: ahead in ${figure(ahead)} and behind in ${figure(behind)} of ${figure(series.length)} series.`);
  }
  const where = series.length > 1 ? " in any series" : "";
  const allowed = settings.net ? `, of ${figure(settings.budget)} allowed` : "";
  lines.push(`Worst trail${where}: ${figure(worstTrail, 3)} bad rounds${allowed}.`);
  return lines;
}

export function some(names: readonly string[], most: number): string {
  const rest = names.length - most;
  return rest > 0 ? `${names.slice(0, most).join(", ")} and ${figure(rest)} more` : names.join(", ");
}

/** How the input was read, as pairs of a heading and its text. */
export function readingLines({ layout, files, columns, experts, leftOut, notes }: Reading): [string, string][] {
  const shown = files.length > 4 ? files.slice(0, 3) : files;
  const named = (name: string | undefined): string | undefined => (name === "" ? "the unnamed column" : name);
  const roles = {
    Outcome: named(columns.actual),
    Time: named(columns.time) ?? "none, so rows are taken in order",
    Series: columns.series?.join(", ") || undefined,
    Cutoff: columns.cutoff,
    Window: columns.window,
    Horizon: columns.horizon,
    Pools: columns.poolBy,
    Model: columns.model,
    Value: columns.value,
    Quantile: columns.quantile,
    Experts: experts.length > 0 ? some(experts, 12) : undefined,
  };
  const lines: [string, string | undefined][] = [
    ...shown.map(({ name, format, rows }): [string, string] => [
      "File",
      `${name} (${format}; ${counted(rows, "row")})`,
    ]),
    ["", shown === files ? undefined : `and ${counted(files.length - shown.length, "more file")}`],
    ["Layout", layout],
    ...Object.entries(roles),
    ...[...files.flatMap((file) => file.leftOut), ...leftOut].map(({ what, reason }): [string, string] => [
      "Left out",
      `${what}: ${reason}`,
    ]),
    ...notes.map((note): [string, string] => ["Note", note]),
  ];
  const distinct = new Map(lines.map((line) => [line.join(), line]));
  return [...distinct.values()].filter((line): line is [string, string] => line[1] !== undefined);
}

function whenAny(cases: readonly [number, string][]): string[] {
  return cases.filter(([count]) => count > 0).map(([count, words]) => `${words}: ${figure(count)}.`);
}

/** Whatever was not simply forecast and scored. */
export function roundNotes({ rounds, settings }: PartSummary): string[] {
  return whenAny([
    [rounds.pending, "Forecasts still awaiting an outcome"],
    [
      rounds.givenUp,
      `Outcomes given up after a patience of ${counted(settings.patience, "round")}, never to be scored`,
    ],
    [rounds.empty, "Rows without any forecast, left empty"],
    [rounds.repeatedTimes, "Rows that repeat a time, forecast in one round with the others at that time"],
  ]);
}

export function dailyNotes(daily: DailyCounts): string[] {
  return [
    `This run issued ${counted(daily.issued, "new forecast")} and took in ${counted(daily.outcomes, "outcome")} for earlier ones.`,
    ...whenAny([
      [daily.repeated, "Forecasts issued earlier, repeated as they were"],
      [daily.changed, "Of those, rows whose experts changed their forecasts only once the time had passed"],
      [daily.replaced, "Pending forecasts that were issued anew, since the experts have changed theirs"],
      [daily.otherLevels, "Forecasts issued earlier at other quantile levels, left out of the outputs"],
      [daily.early, "Outcomes kept for times that have no forecast yet"],
      [daily.revised, "Revised outcomes, which count as revised"],
      [daily.revisedTooLate, "Revised outcomes that are too old, and still count as first given"],
      [daily.givenUp, "Outcomes given up in this run"],
      [daily.tooLate, "Outcomes that came too late, after they were given up, and are never scored"],
      [daily.unmatched, "Outcomes that match no forecast; check that series and times are spelled as in the forecasts"],
      [daily.older, "Rows older than the state remembers, or than forecasts already issued, left out of the outputs"],
    ]),
  ];
}

export function largestWeights(weights: Readonly<Record<string, number>>, most: number): string {
  const ranked = Object.entries(weights).sort((a, b) => b[1] - a[1]);
  return ranked
    .slice(0, most)
    .map(([name, weight]) => `${name} ${weight.toFixed(2)}`)
    .join(", ");
}

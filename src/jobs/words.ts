import { counted, figure, percent } from "../base/text.ts";
import type { Settings } from "../engine/settings.ts";
import type { Reading } from "../layouts/dataset.ts";
import type { DailyCounts, PartSummary, PendingForecast } from "./summary.ts";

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

export function methodText({ settings, series }: { settings: Settings; series: { length: number } }): string {
  const { method, net, block, delay, pool } = settings;
  const details = [
    net ? `${method}, inside the safety net` : `${method}, without the net`,
    block > 1 ? `blocks of ${counted(block, "row")}` : "",
    delay > 0 ? `outcomes delayed by ${delay}` : "",
    pool && series.length > 1 ? "series pooled" : "",
  ];
  return details.filter(Boolean).join("; ");
}

export function verdict({ relativeLoss, rounds, settings }: PartSummary): string {
  if (rounds.scored === 0) return "No outcome is known yet, so nothing has been scored or learned.";
  const baseline = baselineName(settings);
  const over = `over ${counted(rounds.scored, "round")}`;
  if (relativeLoss === null) return `There was nothing to gain: ${baseline} had no loss ${over}.`;
  const gap = Math.abs(1 - relativeLoss);
  if (gap < 0.0005) return `The combined forecast matched ${baseline} in ${settings.loss} loss ${over}.`;
  const side = relativeLoss < 1 ? "less" : "more";
  return `The combined forecast had ${percent(gap)} ${side} ${settings.loss} loss than ${baseline} ${over}.`;
}

/** How the promise stands: the lead now, and the worst trail against the budget. */
export function promiseLines({ settings, series, lead, worstTrail, rounds }: PartSummary): string[] {
  const baseline = baselineName(settings);
  const lines = [
    settings.net
      ? `Promise: never behind ${baseline} by more than ${counted(settings.budget, "bad round")} (its own worst round so far).`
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
    [rounds.givenUp, `Outcomes given up after ${counted(settings.patience, "round")} (--patience), never to be scored`],
    [rounds.empty, "Rows without any forecast, left empty"],
    [rounds.repeatedTimes, "Rows that repeat a time, forecast in one block with the others at that time"],
  ]);
}

export function dailyNotes(daily: DailyCounts): string[] {
  return [
    `This run issued ${counted(daily.issued, "new forecast")} and took in ${counted(daily.outcomes, "outcome")} for earlier ones.`,
    ...whenAny([
      [daily.repeated, "Forecasts issued earlier, repeated as they were"],
      [daily.changed, "Of those, rows whose experts have changed their forecasts since"],
      [daily.otherLevels, "Forecasts issued earlier at other quantile levels, left out of the outputs"],
      [daily.early, "Outcomes kept for times that have no forecast yet"],
      [daily.revised, "Revised outcomes, which still count as first given"],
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

import { figure, percent } from "../base/text.ts";
import { type PartSummary, relativeLossOf, type Summary, worstFirst } from "../jobs/summary.ts";
import {
  alertLines,
  baselineName,
  dailyNotes,
  forecastText,
  largestWeights,
  methodText,
  promiseLines,
  readingLines,
  relative,
  rivalLines,
  rivalName,
  roundNotes,
  verdict,
} from "../jobs/words.ts";
import { HUB_LAYOUT, type Reading } from "../layouts/dataset.ts";
import { table } from "./table.ts";
import { plain } from "./terminal.ts";

/** Longer lists are cut here; `--json` has them whole. */
const MOST_LINES = 15;

export function paragraph(lines: readonly string[]): string {
  return lines.map(plain).join("\n");
}

export function readingText(reading: Reading): string {
  return readingLines(reading)
    .map(([heading, text]) => `${heading.padEnd(10)}${plain(text)}`)
    .join("\n");
}

/** A table of the first rows, and a line for the rest. */
export function shortTable(
  head: readonly string[],
  rows: readonly string[][],
  textColumns: number,
  rest: string,
): string {
  if (rows.length <= MOST_LINES + 1) return table([head, ...rows], textColumns);
  return `${table([head, ...rows.slice(0, MOST_LINES)], textColumns)}\n  and ${figure(rows.length - MOST_LINES)} more ${rest}`;
}

function lossTable({ settings, loss, baselineLoss, relativeLoss, rounds, experts, series }: PartSummary): string {
  const latest = series.length === 1 && series[0].trust !== null ? series[0] : undefined;
  const weightOf = (name: string): string[] => {
    if (!latest) return [];
    return [Object.hasOwn(latest.weights, name) ? latest.weights[name].toFixed(3) : "absent"];
  };
  const blank = latest ? [""] : [];
  const baseline = baselineName(settings);
  const head = ["", `mean ${settings.loss} loss`, `vs ${baseline}`, "forecasts", ...(latest ? ["latest weight"] : [])];
  const rows = [
    ["combined", figure(loss), relative(relativeLoss), figure(rounds.scored), ...blank],
    [
      `${baseline} (baseline)`,
      figure(baselineLoss),
      relative(baselineLoss ? 1 : null),
      figure(rounds.scored),
      ...blank,
    ],
    ...experts
      .toSorted((a, b) => (a.relativeLoss ?? Infinity) - (b.relativeLoss ?? Infinity) || 0)
      .map((one) => [
        one.name,
        figure(one.loss),
        relative(one.relativeLoss),
        figure(one.rounds),
        ...weightOf(one.name),
      ]),
  ];
  const lines = [shortTable(head, rows, 1, "experts (see --json)")];
  if (latest && rows.length > MOST_LINES + 1)
    lines.push(plain(`Largest latest weights: ${largestWeights(latest.weights, 5)}.`));
  if (latest && latest.offset !== 0)
    lines.push(`The latest forecast adds an offset of ${figure(latest.offset)} to the weighted experts.`);
  return lines.join("\n");
}

function rivalTable({ rivals, series, rounds }: PartSummary): string {
  if (rivals.length === 0) return "";
  const alike = series.length > 1;
  const isPartial = rivals.some((rival) => rival.rounds !== rounds.scored);
  return table([
    [
      "our loss over that of",
      alike ? "in total" : "",
      ...(alike ? ["series alike"] : []),
      ...(isPartial ? ["forecasts"] : []),
    ],
    ...rivals.map((rival) => [
      rival.kind === "expert" ? `the best single expert (${rival.name})` : rivalName(rival),
      relative(rival.relativeLoss),
      ...(alike ? [relative(rival.typicalRelativeLoss)] : []),
      ...(isPartial ? [figure(rival.rounds)] : []),
    ]),
  ]);
}

export function alertText({ alerts }: Pick<Summary, "alerts">): string {
  return paragraph(alertLines(alerts).map((line) => `${"Alert".padEnd(10)}${line}`));
}

function seriesTable({ series, settings }: PartSummary): string {
  const rows = worstFirst(series).map((one, rank) =>
    rank > MOST_LINES
      ? []
      : [
          one.name,
          largestWeights(one.weights, 2),
          relative(relativeLossOf(one)),
          figure(one.lead),
          one.worstTrail.toFixed(2),
        ],
  );
  const head = ["series", "largest latest weights", `vs ${baselineName(settings)}`, "lead", "worst trail"];
  return `Series, worst first:\n${shortTable(head, rows, 2, "series (see --json)")}`;
}

function quantileText({ quantiles, settings, rounds }: PartSummary): string {
  if (!quantiles) return "";
  const usual = quantiles.coverage.filter(({ nominal }) => [0.5, 0.8, 0.9, 0.95].includes(nominal));
  const shown = quantiles.coverage.length > 5 && usual.length > 0 ? usual : quantiles.coverage;
  return table([
    [
      quantiles.rounds < rounds.scored ? `the latest ${figure(quantiles.rounds)} forecasts` : "",
      "weighted interval score",
      ...shown.map(({ nominal }) => `${figure(100 * nominal)}% coverage`),
    ],
    ["combined", figure(quantiles.wis), ...shown.map(({ combined }) => percent(combined))],
    [baselineName(settings), figure(quantiles.baselineWis), ...shown.map(({ baseline }) => percent(baseline))],
  ]);
}

function nextText({ series, settings }: PartSummary): string {
  const next = series.flatMap(({ name, next }) => next.map((forecast) => ({ name, ...forecast })));
  if (next.length === 0) return "";
  const baseline = baselineName(settings);
  if (next.length === 1) {
    const [{ name, time, combined, baseline: value, levels }] = next;
    const when = [series.length > 1 ? ` of ${name}` : "", time === null ? "" : ` for ${time}`].join("");
    return plain(
      `Next forecast${when}: ${forecastText(combined, levels)} (${baseline} says ${forecastText(value, levels)}).`,
    );
  }
  const keys = (name: string, time: string): string[] => (series.length > 1 ? [name, time] : [time]);
  const rows = next.map(({ name, time, combined, baseline: value, levels }, rank) =>
    rank > MOST_LINES ? [] : [...keys(name, time ?? "-"), forecastText(combined, levels), forecastText(value, levels)],
  );
  const head = keys("series", "time");
  return `Next forecasts:\n${shortTable([...head, "combined", baseline], rows, head.length, "(see --out)")}`;
}

function partText(part: PartSummary): string[] {
  return [
    paragraph([verdict(part), ...rivalLines(part)]),
    rivalTable(part),
    part.experts.length > 0 ? lossTable(part) : "",
    quantileText(part),
    part.series.length > 1 ? seriesTable(part) : "",
    paragraph([...promiseLines(part), ...roundNotes(part)]),
    nextText(part),
  ];
}

/** The summary of `combine` for a terminal. */
export function summaryText(summary: Summary): string {
  const others = summary.otherParts.filter(({ series }) => series.length > 0);
  const noNext = summary.reading.layout !== HUB_LAYOUT && summary.series.every(({ next }) => next.length === 0);
  const sections = [
    alertText(summary),
    `${readingText(summary.reading)}\n${"Method".padEnd(10)}${methodText(summary)}`,
    ...partText(summary),
    noNext ? "For the next forecast, add a row with the experts' forecasts and an empty outcome." : "",
    ...others.flatMap((part) => [
      paragraph([
        `Also combined, under its own promise: ${part.part}.`,
        verdict(part),
        ...rivalLines(part),
        ...promiseLines(part).slice(2),
      ]),
      quantileText(part),
    ]),
    paragraph([...(summary.daily ? dailyNotes(summary.daily) : []), ...summary.notes]),
  ];
  return sections.filter(Boolean).join("\n\n");
}

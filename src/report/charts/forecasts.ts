import * as Plot from "@observablehq/plot";
import { figure } from "../../base/text.ts";
import type { Band, ForecastHistory, ForecastLines } from "../../jobs/history/forecasts.ts";
import { spacingOf } from "../../jobs/history/spacing.ts";
import type { Terms } from "../report.ts";
import { colour, type Key, titled } from "../view/figure.ts";
import type { Surface } from "../view/surface.ts";
import { frame, outcomeUnits, timeAxis, timeText, valueAxis } from "./axes.ts";

/** A line this short gets a mark at each forecast, without which a lone one could not be seen. */
const FEW_ROWS = 15;

const PROBABILITIES: Partial<Record<Terms["shape"], string>> = {
  event: "Probability; the outcome is 1 or 0",
  category: "Probability given to what happened",
};

function bandName({ levels: [low, high] }: Band): string {
  const central = Math.abs(low + high - 1) < 1e-6;
  return central
    ? `${figure(100 * (high - low))}% interval`
    : `${figure(100 * low)}% to ${figure(100 * high)}% quantiles`;
}

/** The rows, with a break wherever time jumps, so that no line is drawn across a season without forecasts. */
function rowsWithBreaks({ time }: ForecastLines): number[] {
  const steps = time.slice(1).map((when, row) => when - time[row]);
  const { pause } = spacingOf(steps, time[time.length - 1] - time[0]);
  return time.flatMap((_, row) => (steps[row - 1] > pause ? [-1, row] : [row]));
}

function forecastChart(surface: Surface, lines: ForecastLines, terms: Terms, description: string): HTMLElement {
  const rows = rowsWithBreaks(lines);
  const of = (values: readonly number[]) => (row: number) => values[row] ?? Number.NaN;
  const [x, actual, combined, baseline] = [lines.time, lines.actual, lines.combined, lines.baseline].map(of);
  const title = (row: number): string =>
    [
      timeText(terms, x(row)),
      ...(Number.isNaN(actual(row)) ? [] : [`outcome: ${figure(actual(row), 5)}`]),
      `combined: ${figure(combined(row), 5)}`,
      `${terms.baseline}: ${figure(baseline(row), 5)}`,
      ...lines.bands.map((band) => `${bandName(band)}: ${figure(band.low[row])} to ${figure(band.high[row])}`),
    ].join("\n");
  const label = PROBABILITIES[terms.shape] ?? outcomeUnits(terms);
  return surface.chart(description, (width) => {
    const dense = rows.length > width / 3;
    const thickness = dense ? 1 : 1.8;
    // A path of round caps is a tenth of the size of as many circles.
    const dots = rows.flatMap((row) => [row, -1]);
    return {
      ...frame(width, 280),
      x: timeAxis(terms, width, lines.time),
      y: { ...valueAxis(label), nice: true },
      marks: [
        lines.bands.map(({ low, high }) =>
          Plot.areaY(rows, { x, y1: of(low), y2: of(high), fill: colour("ours"), fillOpacity: 0.2 }),
        ),
        Plot.line(rows, { x, y: baseline, stroke: colour("baseline"), strokeWidth: thickness, strokeDasharray: "4 3" }),
        Plot.line(rows, {
          x,
          y: combined,
          stroke: colour("ours"),
          strokeWidth: thickness,
          marker: rows.length < FEW_ROWS ? "circle" : null,
        }),
        Plot.line(dots, { x, y: actual, stroke: colour("ink"), strokeWidth: dense ? 2.2 : 4.5 }),
        surface.tooltip([...lines.time.keys()], { x, y: combined, title }),
      ],
    };
  });
}

/** Forecasts against outcomes: the whole run and, if that is too dense to follow, its end. */
export function forecastFigures(surface: Surface, history: ForecastHistory, terms: Terms): HTMLElement[] {
  const { whole, latest, thinned, level } = history;
  if (whole.time.length === 0) return [];
  const middle = level === undefined ? "" : level === 0.5 ? " (median)" : ` (${figure(100 * level)}% quantile)`;
  const keys: (Key | false)[] = [
    terms.shape !== "category" && { label: "outcome", colour: "ink", mark: "dots" },
    { label: terms.subject + middle, colour: "ours", mark: "line" },
    ...whole.bands.map((band, i): Key => ({ label: bandName(band), colour: "ours", mark: i === 0 ? "light" : "half" })),
    { label: terms.baseline + middle, colour: "baseline", mark: "dashes" },
  ];
  const title = "Forecasts against outcomes";
  const about = [
    "Each forecast was made before its outcome was known.",
    history.overlapping ? "Where a time was forecast more than once, the latest forecast is drawn." : "",
    thinned ? "Of each stretch, only the highest, the lowest and the worst miss are drawn." : "",
  ].join(" ");
  const figures = [titled(surface, { title, about, keys }, forecastChart(surface, whole, terms, title))];
  if (latest && latest.time.length > 1) {
    const closer = `The latest ${latest.time.length} forecasts, one by one`;
    const dates = `From ${timeText(terms, latest.time[0])} to ${timeText(terms, latest.time[latest.time.length - 1])}.`;
    figures.push(titled(surface, { title: closer, about: dates, keys }, forecastChart(surface, latest, terms, closer)));
  }
  return figures;
}

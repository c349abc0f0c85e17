import * as Plot from "@observablehq/plot";
import type { Bin, Calibration } from "../../jobs/history/calibration.ts";
import type { Coverage } from "../../jobs/summary.ts";
import type { Terms } from "../report.ts";
import { colour, type Key, titled } from "../view/figure.ts";
import type { Surface } from "../view/surface.ts";
import { frame, percentAxis } from "./axes.ts";

/** Shares that were claimed, each with the share that was seen. */
type Claims = readonly (readonly [number, number])[];

interface Check {
  readonly title: string;
  readonly about: string;
  readonly claimed: string;
  readonly seen: string;
  readonly combined: Claims;
  readonly baseline: Claims;
}

function claimsFigure(surface: Surface, terms: Terms, { title, about, claimed, seen, combined, baseline }: Check) {
  const chart = surface.chart(title, (width) => ({
    ...frame(width, 320),
    x: { ...percentAxis(claimed), domain: [0, 1] },
    y: { ...percentAxis(seen), domain: [0, 1] },
    marks: [
      Plot.line([0, 1], { x: Plot.identity, y: Plot.identity, strokeWidth: 1 }),
      Plot.line(baseline, { stroke: colour("baseline"), strokeDasharray: "4 3", marker: "circle-stroke" }),
      Plot.line(combined, { stroke: colour("ours"), strokeWidth: 2, marker: "circle" }),
    ],
  }));
  const keys: Key[] = [
    { label: terms.subject, colour: "ours", mark: "line" },
    { label: terms.baseline, colour: "baseline", mark: "dashes" },
    { label: "exactly as claimed", colour: "ink", mark: "line" },
  ];
  return titled(surface, { title, about, keys }, chart);
}

export function coverageFigure(surface: Surface, coverage: readonly Coverage[], terms: Terms): HTMLElement {
  return claimsFigure(surface, terms, {
    title: "Did the intervals hold the outcomes?",
    about:
      "A 90% interval should hold 90% of the outcomes. Under the diagonal the intervals are too narrow; over it, too wide.",
    claimed: "What the interval claims",
    seen: "Outcomes that fell inside",
    combined: coverage.map(({ nominal, combined }) => [nominal, combined]),
    baseline: coverage.map(({ nominal, baseline }) => [nominal, baseline]),
  });
}

export function calibrationFigure(surface: Surface, { combined, baseline }: Calibration, terms: Terms): HTMLElement {
  const claims = (bins: readonly Bin[]): Claims => bins.map(({ said, happened }) => [said, happened]);
  return claimsFigure(surface, terms, {
    title: "Did events happen as often as forecast?",
    about:
      "Of the events given a 70% chance, 70% should happen. Each point is the forecasts within one tenth of the scale; a point of few forecasts can stray by chance.",
    claimed: "The probability that was forecast",
    seen: "Events that happened",
    combined: claims(combined),
    baseline: claims(baseline),
  });
}

import { calibrationFigure, coverageFigure } from "../charts/coverage.ts";
import { forecastFigures } from "../charts/forecasts.ts";
import { allLeadsFigure, leadFigure } from "../charts/lead.ts";
import { savingsFigure } from "../charts/savings.ts";
import { offsetFigure, trustFigure } from "../charts/steps.ts";
import { weightsFigure } from "../charts/weights.ts";
import type { Chapter, Detail, Overview, Report, Terms } from "../report.ts";
import { overviewFigure } from "./overview.ts";
import type { Child, Surface } from "./surface.ts";
import { listingFigure, rankingFigure } from "./tables.ts";

const LOSS_MEANINGS = new Map([
  ["square loss", "the error, squared"],
  ["absolute loss", "the size of the error"],
  ["percentage loss", "the error as a share of the outcome"],
  ["pinball loss", "the error, weighted by the side of the quantile that the outcome fell on"],
  ["log loss", "large when what happened was given a small probability"],
  ["brier loss", "the squared error of the probabilities"],
]);

function seriesFigures(surface: Surface, { lead, forecasts, weights, next }: Detail, terms: Terms): Child[] {
  return [
    leadFigure(surface, lead, terms),
    ...(forecasts ? forecastFigures(surface, forecasts, terms) : []),
    next && listingFigure(surface, next),
    weightsFigure(surface, weights, terms),
    offsetFigure(surface, weights, terms),
    trustFigure(surface, weights, terms),
  ];
}

/** The overview of many series, and a section that shows the chosen one. */
function manySeries(surface: Surface, overview: Overview, { details, terms }: Chapter): Child[] {
  const choice = surface.element("select", {}, ...details.map(({ name }) => surface.element("option", {}, name)));
  const heading = surface.element("h2", { tabindex: "-1" });
  const shown = surface.element("div");
  const show = (detail: Detail): void => {
    heading.textContent = `One series: ${detail.name}`;
    const sentence = surface.element("p", {}, detail.sentence);
    shown.replaceChildren(surface.element("div", {}, sentence, ...seriesFigures(surface, detail, terms)));
  };
  const open = (series: string): void => {
    choice.selectedIndex = details.findIndex(({ name }) => name === series);
    show(details[choice.selectedIndex]);
    heading.scrollIntoView();
    heading.focus();
  };
  choice.addEventListener("change", () => show(details[choice.selectedIndex]));
  if (details.length > 0) show(details[0]);
  const chooser = surface.live && surface.element("label", { class: "control" }, "Series, the worst first ", choice);
  return [
    surface.element("h2", {}, "All series"),
    allLeadsFigure(surface, details, overview.count, terms),
    savingsFigure(surface, overview, terms),
    overviewFigure(surface, overview, terms, { charted: new Set(details.map(({ name }) => name)), open }),
    details.length > 0 && surface.element("section", { class: "series" }, heading, chooser, shown),
  ];
}

/** For a reader who was only sent the report. */
function glossary({ shape, baseline, measure }: Terms): string {
  if (shape === "gains") return "In each round, weight is split between the experts before their results are known.";
  const plain = /^the (average|median)$/.test(baseline) ? `, and ${baseline} is that of their forecasts` : "";
  const loss = LOSS_MEANINGS.get(measure);
  return `The experts are the forecasters being combined${plain}. A round is all that a series forecasts at one moment. A forecast's ${measure} is ${loss}.`;
}

function chapterView(surface: Surface, chapter: Chapter, title: Child, level: "h1" | "h2"): HTMLElement {
  const { terms, overview, details, calibration, coverage, rankings, tables } = chapter;
  const header = surface.element(
    "header",
    {},
    surface.element("p", { class: "eyebrow" }, chapter.heading ?? title),
    surface.element(chapter.heading ? "h2" : level, { class: "verdict" }, chapter.verdict),
    chapter.sentences.length > 0 &&
      surface.element("ul", { class: "promise" }, ...chapter.sentences.map((text) => surface.element("li", {}, text))),
    !chapter.heading && surface.element("p", { class: "note" }, glossary(terms)),
  );
  const scores = [
    calibration && calibrationFigure(surface, calibration, terms),
    coverage && coverage.length > 0 && coverageFigure(surface, coverage, terms),
    ...tables.map((listing) => listingFigure(surface, listing)),
    ...rankings.map((ranking) => rankingFigure(surface, ranking)),
  ];
  const series = overview
    ? manySeries(surface, overview, chapter)
    : [
        details.length > 0 && surface.element("h2", {}, "Round by round"),
        ...details.flatMap((one) => seriesFigures(surface, one, terms)),
      ];
  const overall =
    scores.some(Boolean) &&
    series.some(Boolean) &&
    surface.element("h2", {}, overview ? "Scores over all series" : "Scores");
  return surface.element("section", { class: "chapter" }, header, ...series, overall, ...scores);
}

export function readingList(surface: Surface, lines: Report["reading"]): HTMLElement {
  const items = lines.flatMap(([term, text]) => [surface.element("dt", {}, term), surface.element("dd", {}, text)]);
  return surface.element("dl", {}, ...items);
}

/** The whole report. Inside the page, whose own title comes first, the verdict is a heading of the second level. */
export function reportView(surface: Surface, report: Report, level: "h1" | "h2" = "h1"): HTMLElement {
  const { alerts = [] } = report;
  return surface.element(
    "article",
    { class: "report" },
    alerts.length > 0 &&
      surface.element(
        "section",
        { class: "alerts", "aria-label": "Alerts" },
        surface.element("ul", {}, ...alerts.map((text) => surface.element("li", {}, text))),
      ),
    ...report.chapters.map((chapter) => chapterView(surface, chapter, `safehedge report: ${report.title}`, level)),
    surface.element(
      "section",
      { class: "origin" },
      surface.element("h2", {}, "How the input was read"),
      readingList(surface, report.reading),
      surface.element("h2", {}, "The command behind this report"),
      surface.element("pre", {}, surface.element("code", {}, report.command)),
    ),
  );
}

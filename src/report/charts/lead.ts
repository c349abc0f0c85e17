import * as Plot from "@observablehq/plot";
import { counted, figure } from "../../base/text.ts";
import type { LeadHistory } from "../../jobs/history/lead.ts";
import type { Detail, Terms } from "../report.ts";
import { colour, type Key, titled } from "../view/figure.ts";
import type { Surface } from "../view/surface.ts";
import { extent, frame, HALO, timeAxis, timeText, valueAxis } from "./axes.ts";

/** More lines than this cannot be told apart. */
const MOST_LINES = 60;

interface Point {
  readonly time: number;
  readonly lead: number;
  readonly floor: number;
  /** The lead less what is kept of the best one. */
  readonly inBadRounds: number;
}

function pointsOf({ time, lead, badRound, kept }: LeadHistory, { unit, budget }: Terms): Point[] {
  return time.map((when, i) => ({
    time: when,
    lead: unit * lead[i],
    floor: unit * (kept[i] - (budget ?? 0) * badRound[i]),
    inBadRounds: badRound[i] > 0 ? (lead[i] - kept[i]) / badRound[i] : 0,
  }));
}

function deepest(points: readonly Point[]): Point {
  return points.reduce((a, b) => (b.inBadRounds < a.inBadRounds ? b : a));
}

/** The point of the worst trail, if there was any. */
function worstTrail(points: readonly Point[]): Point[] {
  return [deepest(points)].filter(({ inBadRounds }) => inBadRounds < 0);
}

/** Holds zero and the floor, with room under it for its label. A floor that would flatten the line is left out. */
export function leadDomain(leads: readonly number[], floor: number): [number, number] {
  const [least, high] = extent([0, ...leads]);
  const low = high > least && -floor > 50 * (high - least) ? least : Math.min(least, floor);
  const span = high - low || 1;
  return [low - 0.12 * span, high + 0.1 * span];
}

/** The floor, and the region under it that the net never enters. */
export function floorMarks(points: readonly Pick<Point, "time" | "floor">[], bottom: number): Plot.Markish[] {
  const floor = colour("floor");
  const seen = points.map(({ time, floor }) => ({ time, floor: Math.max(floor, bottom) }));
  if (seen.every((point) => point.floor === bottom)) return [];
  return [
    Plot.areaY(seen, { x: "time", y1: () => bottom, y2: "floor", fill: floor, fillOpacity: 0.12 }),
    Plot.line(seen, { x: "time", y: "floor", stroke: floor, strokeWidth: 2, strokeDasharray: "6 4" }),
    Plot.text(seen.slice(-1), {
      x: "time",
      y: "floor",
      text: () => "the promised floor",
      textAnchor: "end",
      dx: -4,
      dy: 13,
      fill: floor,
      fontWeight: 600,
    }),
  ];
}

export function leadKeys({ baseline, budget, shape }: Pick<Terms, "baseline" | "budget" | "shape">): (Key | false)[] {
  return [
    { label: `level with ${baseline}`, colour: "ink", mark: "line" },
    budget !== null && {
      label: `promised floor: ${counted(budget, "bad round")} ${shape === "gains" ? "behind" : "below half of the best lead"}`,
      colour: "floor",
      mark: "dashes",
    },
  ];
}

/** The signature picture: the running lead over the baseline, above the floor that the net promises. */
export function leadPlot(surface: Surface, history: LeadHistory, terms: Terms, width: number): Plot.PlotOptions {
  const points = pointsOf(history, terms);
  const last = points[points.length - 1];
  const domain = leadDomain(
    points.map(({ lead }) => lead),
    last.floor,
  );
  const at = { x: "time", y: "lead" };
  const ours = colour("ours");
  // The closing label goes above whatever part of the line lies under it.
  const labelStart = last.time - (140 / width) * (last.time - points[0].time);
  const [, clear] = extent(points.filter(({ time }) => time >= labelStart).map(({ lead }) => lead));
  const standing = ({ lead }: Point): string => `${lead < 0 ? "behind" : "ahead"} by ${figure(Math.abs(lead))}`;
  return {
    ...frame(width, 340),
    x: timeAxis(terms, width, history.time),
    y: { ...valueAxis(`Lead in total ${terms.measure} (up is better)`), domain },
    marks: [
      terms.budget === null ? null : floorMarks(points, domain[0]),
      Plot.areaY(points, { x: "time", y1: 0, y2: "lead", fill: ours, fillOpacity: 0.1 }),
      Plot.ruleY([0]),
      Plot.line(points, { ...at, stroke: ours, strokeWidth: 2 }),
      Plot.dot([last], { ...at, fill: ours, r: 4 }),
      Plot.text([last], {
        ...HALO,
        x: "time",
        y: () => clear,
        text: standing,
        fill: ours,
        fontWeight: 600,
        textAnchor: "end",
        dy: -12,
      }),
      Plot.dot(worstTrail(points), { ...at, r: 4.5, fill: colour("paper"), stroke: colour("ink") }),
      surface.tooltip(points, {
        ...at,
        title: (point: Point) => `${timeText(terms, point.time)}\n${standing(point)}`,
      }),
    ],
  };
}

export function leadFigure(surface: Surface, history: LeadHistory, terms: Terms): HTMLElement | undefined {
  if (history.time.length === 0) return undefined;
  const { subject, baseline, budget, shape } = terms;
  const title = `The running lead over ${baseline}`;
  const badRound =
    shape === "gains"
      ? "the most that can be gained or lost in one round"
      : `the worst single round of ${baseline} so far`;
  const about = [
    `Above zero, ${subject} has done better in total than ${baseline}.`,
    budget === null ? "The net is off, so there is no floor." : "The safety net never lets it cross the floor.",
    `A bad round is ${badRound}.`,
    history.thinned ? "The line is thinned, and keeps its highest and lowest points." : "",
  ].join(" ");
  const trail: Key | false = history.worstTrail > 0 && {
    label: `worst trail: ${figure(history.worstTrail, 3)} bad rounds`,
    colour: "ink",
    mark: "ring",
  };
  return titled(
    surface,
    { title, about, keys: [{ label: subject, colour: "ours", mark: "line" }, ...leadKeys(terms), trail] },
    surface.chart(title, (width) => leadPlot(surface, history, terms, width)),
  );
}

/** Many series on one scale: each in its own bad rounds, so that all share one floor. */
export function allLeadsFigure(
  surface: Surface,
  details: readonly Detail[],
  count: number,
  terms: Terms,
): HTMLElement | undefined {
  const lines = details
    .filter(({ lead }) => lead.time.length > 0)
    .map(({ name, lead }) => pointsOf(lead, terms).map((point) => ({ ...point, name })))
    .sort((a, b) => deepest(a).inBadRounds - deepest(b).inBadRounds);
  if (lines.length === 0) return undefined;
  const drawn = Math.min(lines.length, MOST_LINES);
  const points = Array.from({ length: drawn }, (_, i) => lines[Math.floor((i * lines.length) / drawn)]).flat();
  const floor = -(terms.budget ?? 0);
  const domain = leadDomain(
    points.map(({ inBadRounds }) => inBadRounds),
    floor,
  );
  const span = extent(points.map(({ time }) => time));
  const trailed = worstTrail(lines[0]).length > 0;
  const ends = span.map((time) => ({ time, floor }));
  const at = { x: "time", y: "inBadRounds" };
  const title = "The distance from the floor, series by series";
  const about = [
    `Each line is a series' lead over ${terms.baseline}, less half of its best lead so far.`,
    `Each series is measured in its own bad rounds: the worst single round of ${terms.baseline} there so far.`,
    drawn < count ? `${figure(drawn)} of ${figure(count)} series are drawn, mostly the worst.` : "",
  ].join(" ");
  const keys: (Key | false)[] = [
    { label: "one series", colour: "ours", mark: "line" },
    trailed && { label: `the deepest trail: ${lines[0][0].name}`, colour: "baseline", mark: "line" },
    ...leadKeys({ ...terms, baseline: "half of the best lead" }),
  ];
  const chart = surface.chart(title, (width) => ({
    ...frame(width, 360),
    x: timeAxis(terms, width, span),
    y: { ...valueAxis("Bad rounds (up is better)"), domain },
    marks: [
      terms.budget === null ? null : floorMarks(ends, domain[0]),
      Plot.line(points, {
        ...at,
        z: "name",
        stroke: colour("ours"),
        strokeOpacity: drawn > 10 ? 0.4 : 0.8,
        strokeWidth: 1.2,
      }),
      Plot.ruleY([0]),
      Plot.line(trailed ? lines[0] : [], { ...at, stroke: colour("baseline"), strokeWidth: 2.5 }),
      surface.tooltip(points, {
        ...at,
        title: (point) => `${point.name}, ${timeText(terms, point.time)}\n${figure(point.inBadRounds, 3)} bad rounds`,
      }),
    ],
  }));
  return titled(surface, { title, about, keys }, chart);
}

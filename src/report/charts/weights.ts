import * as Plot from "@observablehq/plot";
import { counted, figure, percent } from "../../base/text.ts";
import type { WeightHistory, WeightLine } from "../../jobs/history/weights.ts";
import type { Terms } from "../report.ts";
import { colour, type Key, titled } from "../view/figure.ts";
import type { Surface } from "../view/surface.ts";
import { extent, frame, percentAxis, timeAxis, timeText, valueAxis } from "./axes.ts";

const STRIP_HEIGHT = 58;
/** The id of the pattern that marks absence. */
const HATCH = "absent-hatch";

interface Step {
  readonly time: number;
  readonly value: number;
}

/** Both ends of each stretch, so that a lone stretch between two gaps keeps its width. */
function stepsOf({ starts, ends }: WeightHistory, values: readonly number[]): Step[] {
  return values.flatMap((value, i) => [
    { time: starts[i], value },
    { time: ends[i], value },
    ...(ends[i] < starts[i + 1] ? [{ time: ends[i], value: Number.NaN }] : []),
  ]);
}

/** Runs of stretches that an expert missed entirely (1) or in part (less). */
function absences({ starts, ends }: WeightHistory, { absent = [] }: WeightLine) {
  const runs: { from: number; to: number; strength: number }[] = [];
  absent.forEach((share, i) => {
    if (share === 0) return;
    const strength = share === 1 ? 1 : 0.35;
    const previous = runs.at(-1);
    if (previous?.to === starts[i] && previous.strength === strength) previous.to = ends[i];
    else runs.push({ from: starts[i], to: ends[i], strength });
  });
  return runs;
}

const hatchPattern: Plot.RenderFunction = (_index, _scales, _values, _dimensions, { document }) => {
  const create = (tag: string, attributes: Record<string, string>): SVGElement => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  const size = { width: "5", height: "5" };
  const pattern = create("pattern", {
    id: HATCH,
    ...size,
    patternUnits: "userSpaceOnUse",
    patternTransform: "rotate(45)",
  });
  pattern.append(create("rect", { ...size, width: "1.2", fill: colour("muted") }));
  return pattern;
};

function averaging({ stretch }: WeightHistory): string {
  return stretch > 1 ? ` Each step is a mean over up to ${counted(stretch, "round")}.` : "";
}

/** A strip for each expert, all on one scale. Unlike a stack, it can show weights below zero and absence. */
export function weightsFigure(surface: Surface, history: WeightHistory, terms: Terms): HTMLElement | undefined {
  const { experts, others } = history;
  if (experts.length === 0) return undefined;
  const strips: WeightLine[] = [...experts];
  if (others) strips.push({ name: `the other ${figure(others.count)} experts together`, weight: others.weight });
  const [low, high] = extent([0, ...experts.flatMap(({ weight }) => weight)]);
  const steps = strips.flatMap(({ weight }, strip) => stepsOf(history, weight).map((step) => ({ ...step, strip })));
  // The others' total often dwarfs each expert, so it gets the strip's height to itself, and says so.
  const [othersLow, othersHigh] = extent([0, ...(others?.weight ?? [])]);
  const squeeze = Math.max(1, othersHigh / high || 1, low < 0 ? othersLow / low : 1);
  const drawn = ({ value, strip }: (typeof steps)[number]): number =>
    strip < experts.length ? value : Math.max(low, value / squeeze);
  const label = ({ name, weight }: WeightLine, strip: number): string => {
    const latest = weight[weight.length - 1];
    const scale = strip === experts.length && squeeze > 1 ? `, drawn at 1/${figure(squeeze, 2)} scale` : "";
    return `${name} (${Number.isNaN(latest) ? "absent at the end" : `ends at ${latest.toFixed(2)}`}${scale})`;
  };
  const missed = strips.flatMap((line, strip) => absences(history, line).map((run) => ({ ...run, strip })));
  const at = { x: "time", fy: "strip" };
  const title = "Whom it trusted";
  const about = `The weight of each expert over time, the most trusted first. A flat line is a weight of zero.${averaging(history)}`;
  const keys: (Key | false)[] = [
    { label: "weight", colour: "ours", mark: "area" },
    low < 0 && { label: "weight below zero: it corrects the others", colour: "baseline", mark: "area" },
    missed.some(({ strength }) => strength === 1) && { label: "absent: no forecast", colour: "muted", mark: "hatch" },
    missed.some(({ strength }) => strength < 1) && { label: "absent at times", colour: "muted", mark: "light hatch" },
  ];
  const chart = surface.chart(title, (width) => ({
    ...frame(width, 0),
    height: 60 + strips.length * STRIP_HEIGHT,
    x: timeAxis(terms, width),
    y: {
      domain: [low, high],
      ticks: low < -0.6 * high ? [low, high] : [0, high],
      tickSize: 3,
      tickFormat: ".2~f",
      label: null,
    },
    fy: { axis: null, padding: 0.38, paddingOuter: 0.05 },
    marks: [
      hatchPattern,
      Plot.frame({ fill: colour("wash") }),
      Plot.rect(missed, { x1: "from", x2: "to", fy: "strip", fill: `url(#${HATCH})`, opacity: "strength" }),
      Plot.areaY(steps, { ...at, y2: (step) => Math.max(0, drawn(step)), y1: 0, fill: colour("ours") }),
      low < 0
        ? Plot.areaY(steps, { ...at, y2: (step) => Math.min(0, drawn(step)), y1: 0, fill: colour("baseline") })
        : null,
      Plot.line(steps, { ...at, y: ({ value }) => 0 * value, stroke: colour("ink"), strokeWidth: 0.7 }),
      Plot.text(strips, {
        fy: (_line, strip) => strip,
        text: label,
        frameAnchor: "top-left",
        dy: -15,
        lineWidth: (width - 80) / 14,
        textOverflow: "ellipsis-middle",
      }),
      surface.tooltip(steps, {
        ...at,
        y: drawn,
        title: ({ time, value }: Step) => `${timeText(terms, time)}\nweight: ${figure(value, 3)}`,
      }),
    ],
    opacity: { type: "identity" },
  }));
  return titled(surface, { title, about, keys }, chart);
}

interface Strip {
  readonly title: string;
  readonly about: string;
  readonly values: readonly number[];
  readonly y: Plot.ScaleOptions;
  text(value: number): string;
}

function stripFigure(surface: Surface, history: WeightHistory, terms: Terms, strip: Strip): HTMLElement {
  const steps = stepsOf(history, strip.values);
  const at = { x: "time", y: "value" };
  const chart = surface.chart(strip.title, (width) => ({
    ...frame(width, 170),
    x: timeAxis(terms, width),
    y: { ...strip.y, ticks: 3 },
    marks: [
      Plot.areaY(steps, { x: "time", y1: 0, y2: "value", fill: colour("third"), fillOpacity: 0.25 }),
      Plot.line(steps, { ...at, stroke: colour("third") }),
      surface.tooltip(steps, {
        ...at,
        title: ({ time, value }: Step) => `${timeText(terms, time)}\n${strip.text(value)}`,
      }),
    ],
  }));
  return titled(surface, { title: strip.title, about: strip.about + averaging(history) }, chart);
}

export function trustFigure(surface: Surface, history: WeightHistory, terms: Terms): HTMLElement | undefined {
  if (terms.budget === null || history.trust.length === 0) return undefined;
  return stripFigure(surface, history, terms, {
    title: "How far the net trusted the learner",
    about: `At 100% the learner had its way. At 0% the net held to ${terms.baseline}, to keep the promise.`,
    values: history.trust,
    y: { ...percentAxis("Trust"), domain: [0, 1] },
    text: percent,
  });
}

export function offsetFigure(surface: Surface, history: WeightHistory, terms: Terms): HTMLElement | undefined {
  if (history.offset.every((offset) => offset === 0)) return undefined;
  return stripFigure(surface, history, terms, {
    title: "The offset",
    about: "What was added to the weighted experts, to correct a bias that they share.",
    values: history.offset,
    y: valueAxis(`In the units of ${terms.outcome}`),
    text: figure,
  });
}

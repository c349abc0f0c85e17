import * as Plot from "@observablehq/plot";
import { figure } from "../../base/text.ts";
import type { WeightHistory, WeightLine } from "../../jobs/history/weights.ts";
import type { Terms } from "../report.ts";
import { colour, type Key, titled } from "../view/figure.ts";
import type { Surface } from "../view/surface.ts";
import { extent, frame, timeAxis, timeText } from "./axes.ts";
import { averaging, type Step, stepsOf } from "./steps.ts";

/** The height of a strip, with the name above it. */
const STRIP_HEIGHT = 68;
const NAME_HEIGHT = 28;
/** Weights that are all tiny must look tiny. */
const LEAST_SCALE = 0.02;
/** The id of the pattern that marks absence. */
const HATCH = "absent-hatch";

interface Run {
  readonly from: number;
  to: number;
  readonly value: number;
}

/** Joins adjacent stretches of the same value, and drops those of 0. */
function runsOf({ starts, ends }: WeightHistory, values: readonly number[]): Run[] {
  const runs: Run[] = [];
  values.forEach((value, i) => {
    const previous = runs.at(-1);
    if (previous?.to === starts[i] && previous.value === value) previous.to = ends[i];
    else if (value !== 0) runs.push({ from: starts[i], to: ends[i], value });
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

/** Holds zero and nearly every weight. A brief spike, as when an expert is alone, must not flatten all the rest. */
function scaleOf(lines: readonly WeightLine[]): [number, number] {
  const weights = lines.flatMap(({ weight }) => weight).filter(Number.isFinite);
  const sizes = weights.map(Math.abs).sort((a, b) => a - b);
  const limit = Math.max(LEAST_SCALE, 1.5 * sizes[Math.floor(0.99 * sizes.length)]);
  const [low, high] = extent([0, ...weights]);
  return [Math.max(low, -limit), Math.max(LEAST_SCALE, Math.min(high, limit))];
}

function isBeyond(weight: number, [low, high]: readonly number[]): boolean {
  return weight < low || weight > high;
}

function nameOf({ name, weight }: WeightLine): string {
  const latest = weight[weight.length - 1];
  return `${name}: ${Number.isNaN(latest) ? "absent at the end" : `ends at ${latest.toFixed(2)}`}`;
}

/** A strip for each line, all on one scale. Unlike a stack, strips can show weights below zero, and absence. */
function strips(surface: Surface, history: WeightHistory, terms: Terms, lines: readonly WeightLine[], title: string) {
  const domain = scaleOf(lines);
  const [low, high] = domain;
  const each = <T>(make: (line: WeightLine) => T[]) =>
    lines.flatMap((line, strip) => make(line).map((item) => ({ ...item, strip })));
  const steps = each(({ weight }) => stepsOf(history, weight));
  const missed = each(({ absent = [] }) =>
    runsOf(
      history,
      absent.map((share) => (share > 0 && share < 1 ? 0.35 : share)),
    ),
  );
  const beyond = each(({ weight }) =>
    runsOf(
      history,
      weight.map((value) => (isBeyond(value, domain) ? Math.sign(value) : 0)),
    ),
  );
  const played = runsOf(
    history,
    history.starts.map(() => 1),
  );
  const at = { x: "time", fy: "strip" };
  const span = { x1: "from", x2: "to", fy: "strip" };
  const within = (from: number, to: number) => (step: Step) => Math.max(from, Math.min(to, step.value));
  return surface.chart(title, (width) => ({
    ...frame(width, 0),
    marginTop: NAME_HEIGHT,
    height: 40 + lines.length * STRIP_HEIGHT,
    x: timeAxis(terms, width, history.starts),
    y: { domain, ticks: low < -0.5 * high ? domain : [0, high], tickSize: 3, tickFormat: ".2~r", label: null },
    fy: { axis: null, paddingInner: NAME_HEIGHT / STRIP_HEIGHT, paddingOuter: 0 },
    opacity: { type: "identity" },
    marks: [
      hatchPattern,
      Plot.rect(played, { x1: "from", x2: "to", fill: colour("wash") }),
      Plot.rect(missed, { ...span, fill: `url(#${HATCH})`, opacity: "value" }),
      Plot.areaY(steps, { ...at, y1: 0, y2: within(0, high), fill: colour("ours") }),
      low < 0 ? Plot.areaY(steps, { ...at, y1: 0, y2: within(low, 0), fill: colour("baseline") }) : null,
      Plot.line(steps, { ...at, y: within(0, 0), stroke: colour("ink"), strokeWidth: 0.7 }),
      Plot.ruleY(beyond, {
        ...span,
        y: ({ value }) => (value > 0 ? high : low),
        stroke: colour("ink"),
        strokeWidth: 4,
      }),
      Plot.text(lines, {
        fy: (_line, strip) => strip,
        text: nameOf,
        frameAnchor: "top-left",
        dy: -15,
        fontWeight: 600,
        lineWidth: (width - 70) / 15,
        textOverflow: "ellipsis-middle",
      }),
      surface.tooltip(steps, {
        ...at,
        y: within(low, high),
        title: ({ time, value }: Step) => `${timeText(terms, time)}\nweight: ${figure(value, 3)}`,
      }),
    ],
  }));
}

export function weightsFigure(surface: Surface, history: WeightHistory, terms: Terms): HTMLElement | undefined {
  const { experts, others } = history;
  if (experts.length === 0) return undefined;
  // The others' total often dwarfs each expert, so it gets a scale of its own.
  const rest = others ? [{ name: `the other ${figure(others.count)} together`, weight: others.weight }] : [];
  const groups = [experts, rest].filter((lines) => lines.length > 0);
  const any = (test: (weight: number, domain: readonly number[]) => boolean): boolean =>
    groups.some((lines) => {
      const domain = scaleOf(lines);
      return lines.some(({ weight }) => weight.some((value) => test(value, domain)));
    });
  const absences = experts.flatMap(({ absent = [] }) => absent);
  const title = "Whom it trusted";
  const about = `The weight of each expert over time, the most trusted first. A thin flat line is a weight of zero.${averaging(history)}`;
  const keys: (Key | false)[] = [
    { label: "weight", colour: "ours", mark: "area" },
    any((weight) => weight < 0) && {
      label: "weight below zero, to correct the others",
      colour: "baseline",
      mark: "area",
    },
    absences.includes(1) && { label: "absent: gave no forecast", colour: "muted", mark: "hatch" },
    absences.some((share) => share > 0 && share < 1) && {
      label: "absent at times",
      colour: "muted",
      mark: "half hatch",
    },
    any(isBeyond) && { label: "off the scale", colour: "ink", mark: "line" },
  ];
  const charts = groups.map((lines, i) =>
    strips(surface, history, terms, lines, i === 0 ? title : "The other experts"),
  );
  return titled(surface, { title, about, keys }, ...charts);
}

import * as Plot from "@observablehq/plot";
import { counted, figure, percent } from "../../base/text.ts";
import type { WeightHistory } from "../../jobs/history/weights.ts";
import type { Terms } from "../report.ts";
import { colour, titled } from "../view/figure.ts";
import type { Surface } from "../view/surface.ts";
import { frame, outcomeUnits, percentAxis, timeAxis, timeText, valueAxis } from "./axes.ts";

export interface Step {
  readonly time: number;
  readonly value: number;
}

/** Both ends of each stretch, so that a lone stretch between two gaps keeps its width. A pause is a gap. */
export function stepsOf({ starts, ends }: WeightHistory, values: readonly number[]): Step[] {
  return values.flatMap((value, i) => [
    { time: starts[i], value },
    { time: ends[i], value },
    ...(ends[i] < starts[i + 1] ? [{ time: ends[i], value: Number.NaN }] : []),
  ]);
}

export function averaging({ stretch }: WeightHistory): string {
  return stretch > 1 ? ` Each step is a mean over up to ${counted(stretch, "round")}.` : "";
}

interface Quantity {
  readonly title: string;
  readonly about: string;
  readonly values: readonly number[];
  readonly y: Plot.ScaleOptions;
  text(value: number): string;
}

function stepFigure(surface: Surface, history: WeightHistory, terms: Terms, quantity: Quantity): HTMLElement {
  const { title, about, values, y, text } = quantity;
  const steps = stepsOf(history, values);
  const at = { x: "time", y: "value" };
  const chart = surface.chart(title, (width) => ({
    ...frame(width, 170),
    x: timeAxis(terms, width, history.starts),
    y: { ...y, ticks: 3 },
    marks: [
      Plot.areaY(steps, { x: "time", y1: 0, y2: "value", fill: colour("third"), fillOpacity: 0.25 }),
      Plot.line(steps, { ...at, stroke: colour("third") }),
      surface.tooltip(steps, { ...at, title: ({ time, value }: Step) => `${timeText(terms, time)}\n${text(value)}` }),
    ],
  }));
  return titled(surface, { title, about: about + averaging(history) }, chart);
}

export function trustFigure(surface: Surface, history: WeightHistory, terms: Terms): HTMLElement | undefined {
  if (terms.budget === null || history.trust.length === 0) return undefined;
  return stepFigure(surface, history, terms, {
    title: "How far the net trusted the learner",
    about: `A learner proposes the weights, and the safety net follows it only as far as the promise allows. At 100% the learner had its way; at 0% the net held to ${terms.baseline}.`,
    values: history.trust,
    y: { ...percentAxis("Trust"), domain: [0, 1] },
    text: (trust) => percent(trust),
  });
}

export function offsetFigure(surface: Surface, history: WeightHistory, terms: Terms): HTMLElement | undefined {
  if (history.offset.every((offset) => offset === 0)) return undefined;
  return stepFigure(surface, history, terms, {
    title: "The offset",
    about:
      terms.shape === "quantile"
        ? "How far the quantiles were moved from those of the weighted experts, as a mean over the levels."
        : "What was added to the weighted experts, to correct a bias that they share.",
    values: history.offset,
    y: valueAxis(outcomeUnits(terms)),
    text: (offset) => figure(offset),
  });
}

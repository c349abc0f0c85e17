import * as Plot from "@observablehq/plot";
import type { Coverage } from "../../jobs/summary.ts";
import type { Terms } from "../report.ts";
import { colour, titled } from "../view/figure.ts";
import type { Surface } from "../view/surface.ts";
import { frame, percentAxis } from "./axes.ts";

export function coverageFigure(surface: Surface, coverage: readonly Coverage[], terms: Terms): HTMLElement {
  const title = "Did the intervals hold the outcomes?";
  const x = "nominal";
  const chart = surface.chart(title, (width) => ({
    ...frame(width, 320),
    x: { ...percentAxis("What the interval claims"), domain: [0, 1] },
    y: { ...percentAxis("Outcomes that fell inside"), domain: [0, 1] },
    marks: [
      Plot.line([0, 1], { x: Plot.identity, y: Plot.identity, strokeWidth: 1 }),
      Plot.line(coverage, {
        x,
        y: "baseline",
        stroke: colour("baseline"),
        strokeDasharray: "4 3",
        marker: "circle-stroke",
      }),
      Plot.line(coverage, { x, y: "combined", stroke: colour("ours"), strokeWidth: 2, marker: "circle" }),
    ],
  }));
  return titled(
    surface,
    {
      title,
      about:
        "A 90% interval should hold 90% of the outcomes. Under the diagonal the intervals are too narrow; over it, too wide.",
      keys: [
        { label: terms.subject, colour: "ours", mark: "line" },
        { label: terms.baseline, colour: "baseline", mark: "dashes" },
        { label: "exactly as claimed", colour: "ink", mark: "line" },
      ],
    },
    chart,
  );
}

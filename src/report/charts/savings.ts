import * as Plot from "@observablehq/plot";
import { figure } from "../../base/text.ts";
import type { Overview, Terms } from "../report.ts";
import { colour, titled } from "../view/figure.ts";
import type { Surface } from "../view/surface.ts";
import { frame, percentAxis } from "./axes.ts";

/** Fewer are read more easily from the table. */
const LEAST_SERIES = 8;

/** Every series' result at a glance, from the worst to the best. */
export function savingsFigure(surface: Surface, { savings, ranked }: Overview, terms: Terms): HTMLElement | undefined {
  if (savings.length < LEAST_SERIES) return undefined;
  const title = "How much each series gained";
  const span = ranked / savings.length;
  const chart = surface.chart(title, (width) => ({
    ...frame(width, 230),
    x: {
      label: "series, from the worst to the best",
      ticks: Math.min(ranked, width / 120),
      tickFormat: (rank: number) => (Number.isInteger(rank) ? figure(rank) : ""),
    },
    y: { ...percentAxis("Loss saved (up is better)"), nice: true },
    marks: [
      Plot.rectY(savings, {
        x1: (_saving, bar) => 0.5 + span * (bar + 0.08),
        x2: (_saving, bar) => 0.5 + span * (bar + 0.92),
        y1: 0,
        y2: Plot.identity,
        fill: (saving) => colour(saving < 0 ? "floor" : "ours"),
      }),
      Plot.ruleY([0]),
    ],
    color: { type: "identity" },
  }));
  const about =
    span > 1 ? "The bars are evenly spaced in rank, and include the worst and the best." : "Each bar is a series.";
  return titled(
    surface,
    {
      title,
      about,
      keys: [
        { label: `more loss than ${terms.baseline}`, colour: "floor", mark: "area" },
        { label: `less loss than ${terms.baseline}`, colour: "ours", mark: "area" },
      ],
    },
    chart,
  );
}

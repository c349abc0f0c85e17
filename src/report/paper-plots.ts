import * as Plot from "@observablehq/plot";
import type { Family, TradeOff } from "../analysis/paper/figure-1.ts";
import { figure } from "../base/text.ts";

const COLOURS: Record<Family, string> = { paper: "#b45309", later: "#475569", safehedge: "#1d4ed8" };
const LIMIT = "#15803d";
const HALO = { stroke: "white", strokeWidth: 4 } as const;
const TO_BEST = "Largest regret to the best expert";
const TO_AVERAGE = "Largest regret to the average";

function logAxis(label: string): Plot.ScaleOptions {
  const atRoundNumbers = (value: number): string => (/^[13]\.0/.test(value.toExponential(1)) ? figure(value) : "");
  return {
    type: "log",
    label,
    labelArrow: "none",
    labelAnchor: "center",
    grid: true,
    inset: 14,
    tickFormat: atRoundNumbers,
  };
}

/** A chart that stands alone as a file, so its title and background are inside the SVG. */
function standalone(document: Document, title: string, options: Plot.PlotOptions): string {
  const heading = Plot.text([title], { frameAnchor: "top-left", dx: -64, dy: -32, fontSize: 15, fontWeight: 600 });
  const svg = Plot.plot({
    ...{ document, width: 760, height: 500, marginTop: 44, marginLeft: 76, marginBottom: 46, marginRight: 140 },
    ...options,
    ariaLabel: title,
    marks: [options.marks, heading],
  });
  svg.setAttribute("style", "background: white; color: #111827; font-size: 12px");
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  return `${svg.outerHTML}\n`;
}

/** Moves labels up until they are this factor apart, so that lines that end together stay legible. */
function spread<T extends { y: number }>(labels: readonly T[], factor: number): T[] {
  let floor = 0;
  return labels
    .toSorted((a, b) => a.y - b.y)
    .map((label) => {
      floor = Math.max(label.y, floor * factor);
      return { ...label, y: floor };
    });
}

function tradeOffPlot(document: Document, { horizons, algorithms, exponentialWeights, limit }: TradeOff): string {
  const axes = { x: "average", y: "best" };
  const points = algorithms.map(({ name, family, forced }) => ({ name, colour: COLOURS[family], ...forced[2] }));
  const label = { ...axes, ...HALO, textAnchor: "start", dx: 9 } as const;
  return standalone(
    document,
    `The trade-off for two experts and ${figure(horizons[2])} rounds (lower left is better)`,
    {
      x: logAxis(TO_AVERAGE),
      y: logAxis(TO_BEST),
      marks: [
        Plot.line(limit, { ...axes, stroke: LIMIT, strokeWidth: 2 }),
        Plot.text([limit[0]], { ...label, text: () => "Exact limit for any method", fill: LIMIT, dx: 0, dy: 26 }),
        Plot.line(exponentialWeights, { ...axes, stroke: COLOURS.paper, strokeDasharray: "4 3" }),
        Plot.text(exponentialWeights.slice(-1), { ...label, text: () => "EW, alpha 0.5", fill: COLOURS.paper, dy: -8 }),
        Plot.dot(points, { ...axes, fill: "colour", r: 4.5 }),
        Plot.text(points, { ...label, text: "name", fill: "colour" }),
      ],
    },
  );
}

function growthPlot(document: Document, { horizons, algorithms }: TradeOff, regret: "best" | "average"): string {
  const points = algorithms.flatMap(({ name, family, forced }) =>
    forced.map((point, i) => ({ name, colour: COLOURS[family], x: horizons[i], y: point[regret] })),
  );
  const values = points.map(({ y }) => y);
  const lineHeight = (Math.max(...values) / Math.min(...values)) ** (1 / 26);
  const ends = spread(
    points.filter(({ x }) => x === horizons[2]),
    lineHeight,
  );
  const axes = { x: "x", y: "y" };
  return standalone(document, `How regret to the ${regret} grows with the horizon, for two experts`, {
    x: logAxis("Rounds"),
    y: logAxis(regret === "best" ? TO_BEST : TO_AVERAGE),
    marks: [
      Plot.line(points, { ...axes, z: "name", stroke: "colour", marker: "dot" }),
      Plot.text(ends, { ...axes, ...HALO, text: "name", fill: "colour", textAnchor: "start", dx: 9 }),
    ],
  });
}

/** What draws each SVG file, by its name. */
export const PAPER_PLOTS: Readonly<Record<string, (document: Document, measured: TradeOff) => string>> = {
  "trade-off.svg": tradeOffPlot,
  "regret-to-best.svg": (document, measured) => growthPlot(document, measured, "best"),
  "regret-to-average.svg": (document, measured) => growthPlot(document, measured, "average"),
};

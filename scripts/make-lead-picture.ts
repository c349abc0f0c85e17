// Makes docs/images/lead.svg: the report's first chart, for examples/seattle.csv.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { combine } from "../src/jobs/combine.ts";
import { Recording } from "../src/jobs/history/recorder.ts";
import { openDataset } from "../src/layouts/open-dataset.ts";
import { fileSource } from "../src/node/sources.ts";
import { leadPlot } from "../src/report/charts/lead.ts";
import { combineReport } from "../src/report/combine-report.ts";
import { colour } from "../src/report/view/figure.ts";
import { STATIC_WIDTH, Surface } from "../src/report/view/surface.ts";

const recording = new Recording();
const dataset = await openDataset([await fileSource("examples/seattle.csv")], {});
const summary = await combine({ dataset, options: {}, watch: recording.watch });
const [{ verdict, details, terms }] = combineReport(summary, recording, "").chapters;

const surface = new Surface(parseHTML("<!doctype html><html></html>").document, false);
const chart = leadPlot(surface, details[0].lead, terms, STATIC_WIDTH);
const heading = { frameAnchor: "top-left", dx: -48 } as const;
const about =
  "Five forecasts of Seattle's daily high. The lead can never cross the dashed floor; the ring marks its closest call.";
const svg = surface.plot(verdict, {
  ...chart,
  width: STATIC_WIDTH,
  height: 400,
  marginTop: 92,
  marginLeft: 64,
  style: { background: colour("paper"), color: colour("ink"), fontSize: "12px" },
  y: { ...chart.y, label: null },
  marks: [
    chart.marks,
    Plot.text([verdict], { ...heading, dy: -76, fontSize: 15, fontWeight: 700 }),
    Plot.text([about], { ...heading, dy: -53, fontSize: 13, fill: colour("muted") }),
    Plot.text([chart.y?.label], { ...heading, dy: -20 }),
  ],
});
svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");

// Not every viewer of pictures knows CSS variables, so the light theme's colours are written out.
const styles = readFileSync("src/report/colours.css", "utf8");
const written = svg.outerHTML.replace(/var\((--\w+)\)/g, (_, name) => styles.split(`${name}: `)[1].split(";")[0]);
mkdirSync("docs/images", { recursive: true });
writeFileSync("docs/images/lead.svg", `${written}\n`);

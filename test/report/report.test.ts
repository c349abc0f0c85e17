import { parseHTML } from "linkedom";
import { describe, expect, it } from "vitest";
import { verdict } from "../../src/jobs/words.ts";
import { tickText, timeText } from "../../src/report/charts/axes.ts";
import { commandLine } from "../../src/report/command.ts";
import { reportHtml } from "../../src/report/html.ts";
import { pack, unpack } from "../../src/report/packing.ts";
import { panel, recorded } from "../support/recorded.ts";

const HOSTILE = ["</script><img src=x onerror=alert(1)>", "<!--<script>", "__proto__", `"'&amp;$&`];
/** The room that the built script and style may take; the browser tests check whole files. */
const ASSET_BYTES = 400_000;

function saved(report) {
  const html = reportHtml(report, { style: "", script: "", hash: "" }, parseHTML("<html></html>").document);
  const { document } = parseHTML(html);
  const texts = (selector) => [...document.querySelectorAll(selector)].map(({ textContent }) => textContent);
  return { html, texts, bytes: Buffer.byteLength(html) + ASSET_BYTES };
}

describe("a saved report", () => {
  it("opens with the verdict, and holds its charts before any script runs", async () => {
    const { summary, report } = await recorded(panel(1, 100), { method: "mlpol" });
    const { texts } = saved(report());
    expect(texts("h1")).toEqual([verdict(summary)]);
    expect(texts("figure:has(svg) h3")).toEqual([
      "The running lead over the average",
      "Forecasts against outcomes",
      "Whom it trusted",
      "How far the net trusted the learner",
    ]);
    expect(texts(".ranking tbody tr")).toHaveLength(5);
    expect(texts("button, input, select")).toEqual([]);
  });

  it("draws no floor without the net", async () => {
    const { texts } = saved((await recorded(panel(1, 30), { net: false })).report());
    expect(texts("main").join()).not.toContain("promised floor");
  });

  it.each([
    ["one row", { experts: ["a"], forecasts: [1], actual: [2] }],
    ["no outcome yet", { experts: ["a", "b"], forecasts: [1, 2], actual: [Number.NaN] }],
    ["no loss at all", { experts: ["a", "b"], forecasts: [1, 1, 1, 1], actual: [1, 1] }],
    ["a series without forecasts", { experts: ["a"], forecasts: [1, Number.NaN], actual: [2, 2], series: ["x", "y"] }],
    ["a wild expert", { experts: ["a", "b"], forecasts: [1, 1e50, 1, 2, 1, 2], actual: [1, 2, 1] }],
  ])("shows only real numbers for %s", async (_, data) => {
    const { html, texts } = saved((await recorded(data)).report());
    expect(texts("h1")).toHaveLength(1);
    expect(html).not.toMatch(/NaN|Infinity|undefined/);
  });

  it("checks probabilities of an event against how often it happened, and nothing else", async () => {
    const actual = Array.from({ length: 400 }, (_, row) => Number(row % 2 === 0 ? row % 8 === 0 : row % 8 !== 1));
    const data = { experts: ["a"], forecasts: actual.map((_, row) => (row % 2 === 0 ? 0.25 : 0.5)), actual };
    const made = (await recorded(data, { method: "average" })).report();
    expect(made.chapters[0].calibration.combined).toEqual([
      { said: 0.25, happened: 0.25, rounds: 200 },
      { said: 0.5, happened: 0.75, rounds: 200 },
    ]);
    expect(saved(made).texts("h3")).toContain("Did events happen as often as forecast?");
    expect((await recorded({ ...data, actual: actual.with(399, 2) })).report().chapters[0].calibration).toBeUndefined();
  });

  it("keeps names as text", async () => {
    const data = { ...panel(4, 20, (index) => HOSTILE[index]), experts: HOSTILE.slice(0, 3) };
    const report = { ...(await recorded(data)).report(), title: `</title>${HOSTILE[0]}`, command: HOSTILE[0] };
    const { html, texts } = saved(report);
    expect(html.match(/<script|<\/script|<img|<!--|<\/title/g)).toEqual([
      "</title",
      "<script",
      "</script",
      "<script",
      "</script",
    ]);
    expect(texts(".overview tbody th").sort()).toEqual(HOSTILE.toSorted());
    expect(unpack(texts("#report-data")[0]).title).toBe(report.title);
  });

  it("lists 10,000 series worst first, charts the worst, the best and the deepest trail, and stays small", async () => {
    const nameOf = (index) => `store-and-product-with-a-long-id-${index}`;
    const { summary, report } = await recorded(panel(10_000, 12, nameOf), { method: "mlpol" });
    const made = report();
    const [{ overview, details }] = made.chapters;
    const ratios = overview.rows.map((row) => row[2]);
    expect(ratios).toHaveLength(10_000);
    expect(ratios).toEqual(ratios.toSorted((a, b) => b - a));
    const deepest = summary.series.find(({ worstTrail }) => worstTrail === summary.worstTrail).name;
    const wanted = [overview.rows[0][0], overview.rows.at(-1)[0], deepest];
    expect(details.map(({ name }) => name)).toEqual(expect.arrayContaining(wanted));
    expect([overview.savings[0], overview.savings.at(-1)]).toEqual(
      [ratios[0], ratios.at(-1)].map((ratio) => expect.closeTo(1 - ratio, 4)),
    );
    expect(saved(made).bytes).toBeLessThan(5e6);
  });
});

describe("packing", () => {
  it("keeps times exact, gaps as gaps, and small movements on a high level", () => {
    const data = {
      time: [1_700_000_000_001],
      line: [1e9 + 0.25, Number.NaN, 1e9 + 0.5],
      short: [2 / 3, 0],
      none: null,
    };
    expect(unpack(pack(data))).toEqual({ ...data, short: [0.66667, 0] });
  });
});

it("writes ticks and times for people", () => {
  expect([0.25, 1500, 20_000, -1_500_000, 2e9, 1e15].map(tickText)).toEqual([
    "0.25",
    "1,500",
    "20k",
    "-1.5M",
    "2bn",
    "1.0e+15",
  ]);
  const dates = [Date.UTC(2024, 0, 2), Date.UTC(2024, 0, 2, 13, 30)];
  expect(dates.map((value) => timeText({ time: "ds", dated: true }, value))).toEqual([
    "2024-01-02",
    "2024-01-02 13:30",
  ]);
  expect(timeText({ time: "year", dated: false }, 2024)).toBe("year 2024");
});

it("quotes the command for a shell", () => {
  expect(commandLine(["combine", "it's mine.csv", "--baseline", "a=0.7,b=0.3"])).toBe(
    `safehedge combine 'it'\\''s mine.csv' --baseline a=0.7,b=0.3`,
  );
});

import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { EXAMPLE, HOSTILE, PHONE, panelCsv, sidewaysOverflow, useBrowser, useFolder } from "./harness.ts";

const { cli, path, write } = useFolder();
const open = useBrowser();

/** The charts that draw outside their own box. */
function strayMarks() {
  const spills = (svg) => {
    const box = svg.getBoundingClientRect();
    const marks = [...svg.querySelectorAll("path, rect, circle")].filter((mark) => !mark.closest("pattern, marker"));
    return marks
      .map((mark) => mark.getBoundingClientRect())
      .some(({ top, bottom }) => top < box.top || bottom > box.bottom);
  };
  return [...document.querySelectorAll(".chart svg")].filter(spills).map(({ ariaLabel }) => ariaLabel);
}

/** Runs a command with `--report`, and opens the file with the network off. */
async function report(args, options = {}) {
  const printed = cli(...args, "--report", "report.html");
  const page = await open(pathToFileURL(path("report.html")).href, { offline: true, ...options });
  await page.locator(".chart svg").first().waitFor();
  expect(await page.evaluate(strayMarks)).toEqual([]);
  return { page, printed, bytes: statSync(path("report.html")).size };
}

it("opens with the terminal's verdict, draws real dates, and names its command", async () => {
  const { page, printed, bytes } = await report(["combine", EXAMPLE]);
  expect(printed).toContain(await page.locator("h1").innerText());
  for (const sentence of await page.locator(".promise li").allInnerTexts()) expect(printed).toContain(sentence);
  const lead = page.getByRole("img", { name: "The running lead over the average" });
  expect(await lead.textContent()).toMatch(/2014.*the promised floor/s);
  expect(await page.locator("pre").innerText()).toMatch(/^safehedge combine .*seattle.csv'? --report report.html$/);
  expect(bytes).toBeLessThan(2e6);

  await lead.hover();
  await lead
    .getByText(/^\W*201\d-\d\d-\d\d/)
    .first()
    .waitFor();
});

it("reads the same without scripts", async () => {
  const headings = async (javaScriptEnabled) =>
    (await report(["combine", EXAMPLE], { javaScriptEnabled })).page.locator("h1, figure:has(svg) h3").allInnerTexts();
  expect(await headings(false)).toEqual(await headings(true));
});

it("fits a phone, follows the dark theme, and prints in black on white", async () => {
  const { page } = await report(["combine", EXAMPLE], { ...PHONE, colorScheme: "dark" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await sidewaysOverflow(page)).toBe(0);
  expect(await page.locator(".chart svg").first().getAttribute("width")).toBe("328");
  expect(await background()).toBe("rgb(18, 22, 27)");
  await page.emulateMedia({ media: "print" });
  expect(await background()).toBe("rgb(255, 255, 255)");
});

it("lists series worst first, sorts and searches them, and opens one by keyboard", async () => {
  const names = Array.from({ length: 40 }, (_, i) => `shop ${i + 1}`);
  const { page, printed } = await report(["combine", write("shops.csv", panelCsv(names, 30)), "--json"]);
  const worstFirst = JSON.parse(printed).series.sort((a, b) => b.loss / b.baselineLoss - a.loss / a.baselineLoss);
  const listed = () => page.locator(".overview tbody th").allInnerTexts();
  expect(await listed()).toEqual(worstFirst.slice(0, 15).map(({ name }) => name));
  expect(await page.locator(".series h2").innerText()).toBe(`One series: ${worstFirst[0].name}`);

  await page.getByRole("button", { name: "Series" }).press("Enter");
  await page.getByRole("button", { name: "Show more" }).press("Enter");
  expect(await listed()).toEqual(names);
  await page.getByLabel("Find a series").fill("p 27");
  expect(await listed()).toEqual(["shop 27"]);
  await page.getByRole("button", { name: "shop 27" }).press("Enter");
  expect(await page.locator(":focus").innerText()).toBe("One series: shop 27");
  await page.locator(".series").getByRole("img", { name: "Whom it trusted" }).waitFor();
});

it("draws quantiles as a fan, with their coverage", async () => {
  const lines = ["series,cutoff,time,model,quantile,value,actual"];
  for (let time = 1; time <= 30; time++) {
    for (const [model, spread] of Object.entries({ narrow: 1, wide: 6 })) {
      for (const level of [0.025, 0.25, 0.5, 0.75, 0.975]) {
        lines.push(["x", time - 1, time, model, level, 10 + spread * (level - 0.5), 10 + Math.sin(time)].join());
        lines.push(["x", time - 2, time, model, level, 10 + 2 * spread * (level - 0.5), 10 + Math.sin(time)].join());
      }
    }
  }
  const { page } = await report(["combine", write("quantiles.csv", lines.join("\n"))]);
  const fan = page.locator("figure", { hasText: "Forecasts against outcomes" });
  expect(await fan.locator(".legend").innerText()).toMatch(/95% interval.*50% interval/s);
  expect(await fan.locator('[aria-label="area"] path').count()).toBe(2);
  await page.getByRole("img", { name: "Did the intervals hold the outcomes?" }).waitFor();
});

it("ranks the methods and oracles of a comparison as the terminal does", async () => {
  const { page, printed } = await report(["compare", EXAMPLE, "--methods", "auto,average,mlpol", "--json"]);
  const rows = await page.locator(".ranking").first().locator("tbody tr").allInnerTexts();
  expect(rows).toEqual(
    JSON.parse(printed).entries.map(({ name, hindsight, relativeLoss }) =>
      expect.stringMatching(`${name}${hindsight ? "\\s*hindsight" : ".*"}\\s+${relativeLoss.toFixed(3)}`),
    ),
  );
});

it("shows an allocation in the units of its losses", async () => {
  const rows = Array.from({ length: 200 }, (_, round) => `${round % 7},${3 + (round % 5)}`);
  const file = write("losses.csv", ["low,high", ...rows].join("\n"));
  const { page, printed } = await report(["allocate", file, "--losses", "--range", "0,10"]);
  const verdict = await page.locator("h1").innerText();
  expect(printed).toContain(verdict);
  const lead = await page.getByRole("img", { name: "The running lead over the average" }).textContent();
  expect(lead).toContain(`ahead by ${/([\d.]+) less/.exec(verdict)[1]}`);
  const ranked = await page.locator(".ranking tbody th").allInnerTexts();
  expect(ranked.join()).toMatch(/low.*the allocation.*the average.*high/s);
});

it("draws a hub with real dates, and a chapter for each kind of forecast", async () => {
  execFileSync(process.execPath, ["examples/make-hub.mjs", path("hub")]);
  const { page, printed } = await report(["combine", "hub", "--no-submission"]);
  const verdicts = await page.locator(".verdict").allInnerTexts();
  expect(verdicts.length).toBeGreaterThan(1);
  for (const verdict of verdicts) expect(printed).toContain(verdict);
  expect(await page.title()).toMatch(/^\d+ files in hub:/);
  expect(await page.locator(".chart").first().textContent()).toContain("Dec");
});

it("draws the new and the recent rounds of a daily job, under the totals of all its runs", async () => {
  const lines = readFileSync(EXAMPLE, "utf8").split("\n");
  cli("combine", write("daily.csv", lines.slice(0, 51).join("\n")), "--state", "state.json");
  const { page } = await report([
    "combine",
    write("daily.csv", lines.slice(0, 54).join("\n")),
    "--state",
    "state.json",
  ]);
  expect(await page.locator("h1").innerText()).toContain("53 forecasts");
  expect(await page.locator(".origin").innerText()).toContain("The charts show this run, and the rounds before it");
  const forecasts = page.getByRole("img", { name: "Forecasts against outcomes" }).locator('[aria-label="line"] path');
  expect((await forecasts.first().getAttribute("d")).match(/[ML]/g).length).toBeGreaterThanOrEqual(3 + 14);
});

it("keeps names as text", async () => {
  const file = write("<b>.csv", panelCsv([HOSTILE, "<!--<script>", "__proto__"], 20, [HOSTILE, "__proto__", "&lt;"]));
  for (const javaScriptEnabled of [true, false]) {
    const { page } = await report(["combine", file, "--baseline", "__proto__"], { javaScriptEnabled });
    expect(await page.locator("img, b").count()).toBe(0);
    expect(await page.title()).toBe("<b>.csv: safehedge report");
    expect(await page.locator(".overview tbody th").allInnerTexts()).toContain(HOSTILE);
    expect(await page.getByRole("img", { name: "Whom it trusted" }).textContent()).toContain(HOSTILE);
    expect(await page.locator(".ranking").innerText()).toContain("&lt;");
  }
});

it.each([
  ["a million rounds", 1, 1_000_000],
  ["10,000 series", 10_000, 50],
])("stays under 5 MB for %s", async (_, count, rounds) => {
  const names = Array.from({ length: count }, (_, i) => `store_${i % 10}_item_${i}`);
  const { page, bytes } = await report(["combine", write("large.csv", panelCsv(names, rounds)), "--delay", "0"]);
  expect(bytes).toBeLessThan(5e6);
  expect(await page.locator("h1").innerText()).toContain((count * rounds).toLocaleString("en"));
});

it("draws no line across a pause", async () => {
  const days = ["01-01", "01-02", "01-03", "01-04", "09-01", "09-02"].map((day, i) => `2024-${day},${i}.5,${i}.1,2.2`);
  const { page } = await report(["combine", write("pause.csv", ["date,actual,a,b", ...days].join("\n"))]);
  const line = page
    .getByRole("img", { name: "Forecasts against outcomes" })
    .locator('[aria-label="line"] path')
    .first();
  expect((await line.getAttribute("d")).match(/M/g)).toHaveLength(2);
});

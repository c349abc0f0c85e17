import { spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";
import { chromiumPath } from "../scripts/chromium.ts";
import { inputFile } from "./inputs.ts";
import { best, CLI, type Measure, type Suite, timeNode } from "./measure.ts";

/** From pressing Run until the report is drawn. */
async function timePage(rounds: number): Promise<Measure> {
  const file = await inputFile({ rounds });
  const server = spawn(process.execPath, [CLI, "ui", "--port", "0"]);
  const address = String((await once(server.stdout, "data"))[0]).trim();
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  try {
    const page = await browser.newPage();
    const idle = (): Promise<void> =>
      page.locator('#combine-status[data-state="idle"]').waitFor({ state: "attached", timeout: 0 });
    await page.goto(address);
    await page.locator("#files").setInputFiles(file);
    await idle();
    const started = performance.now();
    await page.locator("#run").click();
    await idle();
    return { seconds: (performance.now() - started) / 1000 };
  } finally {
    server.kill();
    await browser.close();
  }
}

async function timeCommand(rounds: number): Promise<Measure> {
  const file = await inputFile({ rounds });
  return best(() =>
    timeNode([CLI, "combine", file, "--out", "out.csv", "--weights", "weights.csv", "--report", "report.html"]),
  );
}

export const pageSuite: Suite = {
  name: "page",
  title: "the page in Chromium, 10 experts, by rows",
  sizes: [1000, 100_000, 1_000_000],
  cases: [
    { name: "the command line, with the same outputs", run: timeCommand },
    ...(chromiumPath() ? [{ name: "the page", run: timePage }] : []),
  ],
};

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { chromiumPath } from "../../scripts/chromium.ts";
import { CLI } from "../support/command.ts";

export const EXAMPLE = resolve("examples/seattle.csv");
export const HOSTILE = "</script><img src=x onerror=alert(1)>";

/** A folder for a test file's inputs and outputs, in which the built command line runs. */
export function useFolder() {
  const folder = mkdtempSync(join(tmpdir(), "safehedge-browser-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name: string) => join(folder, name);
  return {
    path,
    read: (name: string) => readFileSync(path(name), "utf8"),
    write(name: string, content: string | Uint8Array) {
      writeFileSync(path(name), content);
      return path(name);
    },
    cli: (...args: string[]) =>
      execFileSync(process.execPath, [CLI, ...args], { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1e8 }),
  };
}

/** Starts `safehedge ui` on a free port. */
export function useServer() {
  const server = { address: "" };
  beforeAll(async () => {
    const child = spawn(process.execPath, [CLI, "ui", "--port", "0"]);
    server.address = String((await once(child.stdout, "data"))[0]).trim();
    return () => void child.kill();
  });
  return server;
}

/** Returns what opens an address. The test then fails on any console error, dialog, or request to anywhere else. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    const executablePath = chromiumPath();
    expect(executablePath, "These tests need Chromium on PATH, or its path in CHROMIUM.").toBeDefined();
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    return () => browser.close();
  });
  return async (address: string, options: BrowserContextOptions = {}) => {
    const context = await browser.newContext({ reducedMotion: "reduce", ...options });
    const own = address.startsWith("file:") ? address : new URL(".", address).href;
    const faults: string[] = [];
    context.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
    context.on("weberror", (fault) => faults.push(String(fault.error())));
    context.on("request", (request) => request.url().startsWith(own) || faults.push(`requested ${request.url()}`));
    context.on("dialog", (dialog) => {
      faults.push(`dialog ${dialog.message()}`);
      return dialog.dismiss();
    });
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(address);
    return page;
  };
}

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

export function sidewaysOverflow(page: Page) {
  return page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
}

/** Several series with made-up numbers, as CSV. */
export function panelCsv(series: readonly string[], rounds: number, experts = ["a", "b", "c"]) {
  const lines = [["series", "time", "actual", ...experts].join()];
  series.forEach((name, index) => {
    for (let time = 1; time <= rounds; time++) {
      const noise = (seed: number) => Math.sin((index + 1.3) * time * seed + seed);
      const forecasts = experts.map((_, i) => (50 + (1 + i) * noise(7.1 + i)).toFixed(2));
      lines.push([name, time, (50 + noise(3.7)).toFixed(2), ...forecasts].join());
    }
  });
  return `${lines.join("\n")}\n`;
}

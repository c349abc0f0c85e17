import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import sirv from "sirv";
import { describe, expect, it, onTestFinished } from "vitest";
import * as library from "../../src/index.ts";
import { simulate } from "../support/simulate.ts";
import { useBrowser, useFolder, useServer } from "./harness.ts";

const { cli } = useFolder();
const open = useBrowser();

/** A plain static host of the whole build, so that nothing is at the root. */
async function hostBuild() {
  const files = sirv("dist");
  const blank = '<!doctype html><link rel="icon" href="data:,">';
  const host = createServer((incoming, response) =>
    files(incoming, response, () =>
      response.writeHead(incoming.url === "/" ? 200 : 404, { "Content-Type": "text/html" }).end(blank),
    ),
  );
  await once(host.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void host.close());
  return `http://127.0.0.1:${host.address().port}/`;
}

it("runs the page from a folder of any static host", async () => {
  const page = await open(`${await hostBuild()}page/`);
  await page.getByRole("button", { name: "Use the example" }).click();
  await page.getByRole("button", { name: "Run" }).click();
  expect(await page.locator(".verdict").innerText()).toContain("1,095 forecasts");
});

it("runs the root import in the browser as it is built, without a bundler", async () => {
  const page = await open(await hostBuild());
  const data = simulate({ rounds: 100, asleep: 0.1 });
  function exercise({ backtest, createAllocator, createCombiner, restoreCombiner }, history) {
    const combiner = createCombiner({ experts: ["a", "b"] });
    combiner.observe(combiner.predict([1, 3]).id, 1);
    const resumed = restoreCombiner(JSON.parse(JSON.stringify(combiner.snapshot())));
    const allocator = createAllocator({ experts: ["a", "b"] });
    allocator.observe([1, 0]);
    return [...backtest(history).combined, resumed.predict([1, 3]).value, ...allocator.weights()];
  }
  const imported = await page.evaluateHandle('import("/lib/index.js").then((exports) => ({ ...exports }))');
  expect(await imported.evaluate(exercise, data)).toEqual(
    exercise(library, data).map((value) => expect.closeTo(value, 9)),
  );
});

describe("safehedge ui", () => {
  const server = useServer();

  /** Unlike `fetch`, this sends the path as it is written. */
  async function statusOf(path, method = "GET") {
    const { hostname, port } = new URL(server.address);
    const [response] = await once(request({ hostname, port, path, method }).end(), "response");
    response.resume();
    return response.statusCode;
  }

  it("serves the built page on loopback", async () => {
    expect(server.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    expect(await (await fetch(server.address)).text()).toBe(readFileSync("dist/page/index.html", "utf8"));
  });

  it.each([
    "/package.json",
    "/../bin/safehedge.js",
    "/../../package.json",
    "/%2e%2e/%2e%2e/package.json",
    "/..%2f..%2fpackage.json",
    "/..\\..\\package.json",
    "/index.html%00",
    "/%",
    "/__proto__",
    "constructor",
  ])("gives out nothing for %s", async (path) => {
    expect([400, 404]).toContain(await statusOf(path));
    expect(await statusOf("/")).toBe(200);
  });

  it("takes no uploads", async () => {
    expect(await statusOf("/", "POST")).toBe(405);
  });

  it("refuses a port that is taken", () => {
    expect(() => cli("ui", "--port", new URL(server.address).port)).toThrow(/another program is using it.*--port/);
  });
});

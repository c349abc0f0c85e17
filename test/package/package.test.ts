import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { publint } from "publint";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { install } from "./installed.ts";

const installed = install("tarball");
afterAll(installed.remove);

const EXAMPLE = "node_modules/safehedge/examples/seattle.csv";

test("publint finds nothing", async () =>
  expect((await publint({ level: "warning", pack: "npm" })).messages).toEqual([]));

test.each(["tarball", "git"] as const)("installed from a %s, it runs the main job", (from) => {
  const { run, remove } = from === "git" ? install(from) : installed;
  if (from === "git") onTestFinished(remove);
  expect(run("safehedge", ["combine", EXAMPLE, "--report", "report.html"])).toContain("Next forecast for 2016-01-01");
  expect(run("safehedge", ["compare", EXAMPLE, "--threads", "2"])).toContain("mlpol");
});

test("safehedge/jobs gives the command line's summaries, with reports and on threads", () => {
  const program = `
    import { SafehedgeError } from "safehedge";
    import { combine, compare } from "safehedge/jobs";
    const { summary, report } = await combine("${EXAMPLE}", { report: true });
    const compared = await compare("${EXAMPLE}", { threads: 2 });
    const refused = await combine("none.csv").catch((error) => error instanceof SafehedgeError);
    console.log(JSON.stringify([summary, compared.summary, report.slice(0, 15), refused]));`;
  const printed = ["combine", "compare"].map((job) => JSON.parse(installed.run("safehedge", [job, EXAMPLE, "--json"])));
  const found = JSON.parse(installed.run("node", ["--input-type=module", "--eval", program]));
  expect(found).toEqual([...printed, "<!doctype html>", true]);
});

test("its declarations type-check a user's program", () => {
  const program = `
    import { backtest, createCombiner } from "safehedge";
    import { combine, compare, status } from "safehedge/jobs";
    import { readForecasts, blobSource } from "safehedge/readers";
    const value: number = createCombiner({ experts: ["a"] }).predict({ a: 1 }).value;
    const combined: Float64Array = backtest(await readForecasts(await blobSource(new Blob([String(value)])))).combined;
    const { forecasts, weights, summary } = await combine({ actual: combined, a: [1, null] }, { weights: true, exclude: ["b"] });
    const kept: [unknown, unknown, number | null] = [forecasts.combined[0], weights.a[0], summary.loss];
    const ranked: string = (await compare(["a.csv", "b.csv"], { oracles: false })).summary.entries[0].name;
    const lead: number = (await status("state")).summary.series[0].lead;
    (await combine("a.csv")).forecasts.combined;
    // @ts-expect-error
    (await combine("a.csv", { out: "out.csv" })).forecasts.combined;
    // @ts-expect-error
    await combine("a.csv", { budget: 1, dry_run: true });
    // @ts-expect-error
    backtest({ experts: ["a"], forecasts: [[1]], actual: combined }, { loss: "cubic" });`;
  writeFileSync(join(installed.folder, "program.ts"), program);
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2023", "program.ts"];
  expect(installed.run(resolve("node_modules/.bin/tsc"), flags)).toBe("");
});

/** How to run each language of the manual's code blocks. */
const RUNNERS = { sh: ["bash", "-euo", "pipefail"], js: ["node"], python: ["python3"], r: ["Rscript"] };

describe.each([
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
])("%s", (page) => {
  const text = readFileSync(page, "utf8");
  // Blocks that call npm set the project up, which continuous integration does itself.
  const blocks = [...text.matchAll(/^```(sh|js|python|r)\n(.*?)^```$/gms)].filter(([, , code]) => !/^npm /m.test(code));

  if (blocks.length > 0)
    test("has examples that run", () => {
      const folder = join(installed.folder, page.replace(/\W/g, "-"));
      mkdirSync(folder);
      for (const shipped of ["examples", "spark"])
        cpSync(join(installed.folder, "node_modules/safehedge", shipped), join(folder, shipped), { recursive: true });
      // A reader pastes a page's commands into one shell, which keeps their variables.
      let variables = "";
      for (const [, language, code] of blocks) {
        const [command, ...flags] = RUNNERS[language];
        writeFileSync(join(folder, `example.${language}`), language === "sh" ? variables + code : code);
        if (language === "sh") variables += code.match(/^\w+=\S*\n/gm)?.join("") ?? "";
        expect(() => installed.run(command, [...flags, `example.${language}`], folder), code).not.toThrow();
      }
    });

  test("links only to files that exist", () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => resolve(page, "..", target));
    expect(targets.filter((target) => !existsSync(target))).toEqual([]);
  });
});

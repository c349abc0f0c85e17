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

test("its declarations type-check a user's program", () => {
  const program = `
    import { backtest, createCombiner } from "safehedge";
    import { readForecasts, blobSource } from "safehedge/readers";
    const value: number = createCombiner({ experts: ["a"] }).predict({ a: 1 }).value;
    const combined: Float64Array = backtest(await readForecasts(await blobSource(new Blob([String(value)])))).combined;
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
      for (const [, language, code] of blocks) {
        const [command, ...flags] = RUNNERS[language];
        writeFileSync(join(folder, `example.${language}`), code);
        expect(() => installed.run(command, [...flags, `example.${language}`], folder), code).not.toThrow();
      }
    });

  test("links only to files that exist", () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => resolve(page, "..", target));
    expect(targets.filter((target) => !existsSync(target))).toEqual([]);
  });
});

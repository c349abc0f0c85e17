import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const LAYERS = [
  "base",
  "losses",
  "rules",
  "forecasters",
  "learners",
  "auto",
  "net",
  "methods",
  "engine",
  "analysis",
  "index.ts",
  "formats",
  "layouts",
  "readers.ts",
  "jobs",
  "report",
  "node",
  "api",
  "cli",
  "page",
];
const rank = (path) => LAYERS.indexOf(path.split("/")[0]);

const imports = readdirSync("src", { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts"))
  .flatMap((from) =>
    [...readFileSync(`src/${from}`, "utf8").matchAll(/(?:from |import\(?\s*)"([^"\s]+)"/g)].map(([, name]) => ({
      from,
      to: name.startsWith(".") ? posix.join(posix.dirname(from), name) : name,
      own: name.startsWith("."),
    })),
  );

test("imports run one way through the layers", () => {
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(({ from, to, own }) => rank(from) < 0 || (own && rank(to) > rank(from)))).toEqual([]);
});

test("the root import reaches no package", () => {
  expect(imports.filter(({ from, own }) => !own && rank(from) <= rank("index.ts"))).toEqual([]);
});

test("only node and cli use Node's own modules", () => {
  expect(imports.filter(({ from, to }) => to.startsWith("node:") && !/^(?:node|cli)\//.test(from))).toEqual([]);
});

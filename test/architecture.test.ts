import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import ts from "typescript";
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

const files = readdirSync("src", { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts"));

const imports = files.flatMap((from) =>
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

/** The text of every string and template in a file. */
function stringsIn(file: string): string[] {
  const found: string[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) found.push(node.text);
    node.forEachChild(visit);
  };
  visit(ts.createSourceFile(file, readFileSync(`src/${file}`, "utf8"), ts.ScriptTarget.Latest));
  return found;
}

test("only cli spells a flag, and report/command.ts for the command that a report shows", () => {
  // A style's own properties start with two dashes too.
  const spelling = files.filter((file) => stringsIn(file).some((text) => /(?<!var\(|-)--(?:[a-z]|$)/.test(text)));
  expect(spelling).toContain("cli/combine.ts");
  expect(spelling.filter((file) => !file.startsWith("cli/"))).toEqual(["report/command.ts"]);
  const users = imports.filter(({ from, to }) => to === "report/command.ts" && !from.startsWith("cli/"));
  expect(users.map(({ from }) => from).sort()).toEqual(["api/command.ts", "page/combine/request.ts"]);
});

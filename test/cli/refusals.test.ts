import { spawnSync } from "node:child_process";
import { Command } from "commander";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { allQuestions, triedAlternatives } from "../../src/api/questions.ts";
import type { Problem } from "../../src/base/errors.ts";
import { UNPRINTABLE } from "../../src/base/unprintable.ts";
import { define } from "../../src/cli/combine.ts";
import { refusalText } from "../../src/cli/refusal.ts";
import { commandsIn, workspace } from "../support/command.ts";

const SMALL = "time,actual,a,b\n1,1,1,3\n2,1,1,3\n3,,1,3\n";

/** The command `combine` once it has parsed these arguments, without running. */
function parsed(args: readonly string[]): Command {
  const command = new Command("combine").exitOverride();
  define(command);
  return command.action(() => undefined).parse(args.slice(1), { from: "user" });
}

function commands(line: string, ...problems: Problem[]): string[] {
  const args = line.split(" ");
  return commandsIn(refusalText(problems, args, parsed(args)));
}

const asks = (...remedies: object[]): Problem => ({
  cause: "A question",
  remedies: remedies.map((remedy) => ({ advice: "An answer", ...remedy })),
});

describe("the command that settles a refusal", () => {
  test("has flags replaced, added, removed and merged", () => {
    const remedy = { set: { block: 24, net: false, exclude: ["c"], pool: true }, unset: ["dryRun", "time"] };
    expect(
      commands("combine --block=2 --exclude a in.csv --dry-run --time t --no-pool --exclude b", asks(remedy)),
    ).toEqual(["safehedge combine in.csv --block 24 --no-net --exclude a,b,c --pool"]);
  });

  test("keeps values and files that look like flags", () =>
    expect(commands("combine --actual --delay -- --delay", asks({ set: { delay: 0 } }))).toEqual([
      "safehedge combine --actual --delay --delay 0 -- --delay",
    ]));

  test("comes once for each answer, and answers every other question too", () => {
    const timing = asks({ set: { delay: 0 } }, { set: { block: 24 } });
    expect(commands("combine in.csv", asks({ set: { exclude: ["x"] } }), timing)).toEqual([
      "safehedge combine in.csv --exclude x --delay 0",
      "safehedge combine in.csv --exclude x --block 24",
    ]);
  });

  test("comes once for an answer that several questions share", () => {
    const about = (name: string) => asks({ set: { exclude: [name] } }, { set: { experts: ["x", "y"] } });
    expect(commands("combine in.csv", about("x"), about("y"))).toEqual([
      "safehedge combine in.csv --exclude x,y",
      "safehedge combine in.csv --experts x,y",
    ]);
  });

  test.each([[{}], [{ choose: { option: "actual" }, set: { delay: 0 } }], [{ set: { switches: 1 } }]])(
    "is not printed where the remedy %j leaves it incomplete",
    (remedy) => expect(commands("combine in.csv", asks({ set: { delay: 0 } }), asks(remedy))).toEqual([]),
  );

  test.skipIf(process.platform === "win32")("carries any name through the shell, and stays printable", () => {
    const pieces = [..."ab,,()[]'\"$`\\%!*;&=- \n\t\x1b\u009b\u202eé"];
    const name = fc
      .string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 5 })
      .map((text) => text.trim() || "x");
    const options = fc.record({ actual: name, exclude: fc.uniqueArray(name, { minLength: 1, maxLength: 3 }) });
    const samples = fc.sample(options, { seed: 5, numRuns: 150 });
    const lines = samples.map((set) => commands("combine in.csv", asks({ set }))[0]);
    expect(lines.join("")).not.toMatch(UNPRINTABLE);
    const script = `safehedge() { printf '%s\\0' "$@"; printf '\\1'; }\n${lines.join("\n")}`;
    const calls = spawnSync("sh", ["-c", script], { encoding: "utf8" }).stdout.split("\0\x01").slice(0, -1);
    expect(calls.map((call) => parsed(call.split("\0")).opts())).toMatchObject(samples);
  });
});

describe("rehearsing a refused job", () => {
  const columns = asks({ set: { exclude: ["x"] } }, { set: { window: "x" } }, { set: { model: "x" } });
  const timing = { ...asks({ set: { delay: 0 } }), cause: "Another" };

  test("gathers the questions that its answers would meet", async () => {
    const tried: object[] = [];
    const problems = await allQuestions([columns], async (remedies) => {
      tried.push(remedies.map(({ set }) => set));
      return remedies.length === 1 ? [timing] : [];
    });
    expect(problems).toEqual([columns, timing]);
    expect(tried).toEqual([[{ exclude: ["x"] }], [{ exclude: ["x"] }, { delay: 0 }]]);
  });

  test("leaves no command for an alternative that would be refused in turn", async () => {
    const problems = await triedAlternatives([columns, timing], async ([{ set }]) => (set.window ? [asks()] : []));
    expect(problems[0].remedies[1]).toEqual({ advice: "An answer", choose: { option: "window", among: ["x"] } });
    expect(commands("combine in.csv", ...problems)).toEqual([
      "safehedge combine in.csv --exclude x --delay 0",
      "safehedge combine in.csv --model x --delay 0",
    ]);
  });
});

test("each problem has its line, also when the input is a pipe", () => {
  const text = workspace().refused("combine - --dry-run --min-teams 2", { input: SMALL });
  expect(text).toMatch(
    /^safehedge: --dry-run .*\nsafehedge: --min-teams .*\n\nAs a command:\n {2}safehedge combine -\n$/,
  );
});

test.each([
  ["combine in.csv --json --dry-run", { option: "dryRun", remedies: [{ unset: ["dryRun"] }] }],
  ["combine in.csv --json --budgte 2", { cause: expect.stringContaining("--budgte") }],
])("%s is refused in JSON too", (line, problem) => {
  const { status, stdout } = workspace({ "in.csv": SMALL }).run(line);
  const error = { code: "option", message: expect.any(String), problems: [problem] };
  expect([status, JSON.parse(stdout)]).toMatchObject([2, { error }]);
});

test("no command lets a character that reorders or restyles text reach the terminal", () => {
  const name = "b\u202e\u009b31m\u2066";
  const job = workspace({ "in.csv": SMALL.replace(",b", `,${name}`), "gains.csv": `a,${name}\n1,0\n` });
  for (const line of [
    "combine in.csv --state state",
    "status state --json",
    "compare in.csv --methods mlpol",
    "allocate gains.csv",
    `attack --experts a,${name} --baseline ${name} --rounds 10`,
    `combine ${name}.csv --json`,
    `combine in.csv --${name}`,
  ]) {
    const { stdout, stderr } = job.run(line);
    expect(stdout + stderr, line).toContain("b\\u202e\\u009b31m\\u2066");
    expect((stdout + stderr).replaceAll("\n", ""), line).not.toMatch(UNPRINTABLE);
  }
});

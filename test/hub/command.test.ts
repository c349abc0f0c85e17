import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { writeHub } from "../../examples/make-hub.mjs";
import { combineHub } from "../support/combine-files.ts";
import { CLI } from "../support/command.ts";
import { LATEST, SERIES, smallHub } from "./small-hub.ts";

const folder = fs.mkdtempSync(join(tmpdir(), "safehedge-hub-"));
writeHub(join(folder, "hub"), smallHub());
afterAll(() => fs.rmSync(folder, { recursive: true }));

const run = (line) => spawnSync(process.execPath, [CLI, ...line.split(" ")], { cwd: folder, encoding: "utf8" });
const read = (path) => fs.readFileSync(join(folder, path), "utf8");
const expected = await (await combineHub(smallHub())).file.text();

describe("a hub's folder on the command line", () => {
  it("needs no flag to get its submission", () => {
    expect(run("combine hub").stdout).toContain(`Submission: ${LATEST}-safehedge-ensemble.csv (80 rows)`);
    expect(read(`${LATEST}-safehedge-ensemble.csv`)).toBe(expected);
  });

  it("can take the submission in, and gives the same one again", () => {
    const line = "combine hub --model-id us-mix --submission hub/model-output/us-mix";
    run(line);
    expect(run(line).stdout).toContain("model us-mix: our own output");
    expect(read(`hub/model-output/us-mix/${LATEST}-us-mix.csv`)).toBe(expected);
  });

  it("can be compared, and combined without a submission", () => {
    const before = fs.readdirSync(folder);
    expect(run("compare hub --methods auto,median --no-oracles --round 2024-11-30").stdout).toContain("vs the median");
    expect(run("combine hub --no-submission --round 2024-11-30").status).toBe(0);
    expect(fs.readdirSync(folder)).toEqual(before);
  });

  it.each([
    ["combine hub/model-output", "from its top folder"],
    [`combine hub --out hub/${SERIES}`, "would overwrite an input"],
    ["combine hub --submission ours.csv", "takes a folder"],
    [`combine hub/${SERIES} --min-teams 2`, "--min-teams is for hubs"],
  ])("refuses %s", (line, message) => {
    const { status, stderr } = run(line);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

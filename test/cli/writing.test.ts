import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { CLI, workspace } from "../support/command.ts";
import { simulate } from "../support/simulate.ts";
import { csv } from "../support/tables.ts";

// The output is larger than a pipe holds.
const { forecasts, actual } = simulate({ rounds: 4000, experts: 2 });
const INPUT = csv([["time", "actual", "a", "b"], ...forecasts.map((said, time) => [time, actual[time], ...said])]);
const OWN_MOUNTS = ["unshare", "--user", "--map-root-user", "--mount"];

/** Runs a script in which `job` combines the input, and then tells its exit code on standard error. */
function shell(script: string, wrapper: string[] = []) {
  const place = workspace({ "in.csv": INPUT });
  const job = `job() { "$NODE" "$CLI" combine in.csv --method average "$@"; echo "exit $?" >&2; }`;
  const [command, ...args] = [...wrapper, "sh", "-c", `${job}; ${script}`];
  const env = { ...process.env, NODE: process.execPath, CLI };
  return { ...spawnSync(command, args, { cwd: place.folder, env, encoding: "utf8" }), files: place.list() };
}

describe.skipIf(process.platform === "win32")("when the reader of standard output leaves early", () => {
  test("the files are still written", () => {
    const { stderr, files } = shell("job --out - --weights w.csv | head -1");
    expect([stderr, files]).toEqual([expect.stringMatching(/exit 0\n$/), ["in.csv", "w.csv"]]);
  });

  test("a daily job fails, and stores no forecast that nobody has read", () => {
    const { stderr, files } = shell("job --state s --out - --weights w.csv | head -1");
    expect([stderr, files]).toEqual([expect.stringMatching(/state was not stored.*\nexit 2\n$/), ["in.csv"]]);
  });

  test("a daily job that only loses its summary has written everything", () => {
    const { stderr, files } = shell("job --state s --out o.csv | true");
    expect([stderr, files]).toEqual(["exit 0\n", ["in.csv", "o.csv", "s"]]);
  });
});

describe("a full disk is named", () => {
  test.runIf(process.platform === "linux").each([
    ["--state s --out /dev/full", "/dev/full"],
    ["--state s --out - > /dev/full", "standard output"],
    ["> /dev/full", "standard output"],
  ])("with %s", (flags, name) => {
    const { stderr, files } = shell(`job ${flags}`);
    expect([stderr, files]).toEqual([expect.stringMatching(`${name}: the disk is full.*\nexit 2\n$`), ["in.csv"]]);
  });

  const canMount = spawnSync(OWN_MOUNTS[0], [...OWN_MOUNTS.slice(1), "true"]).status === 0;
  test.runIf(canMount).each([
    ["an output", "job --out small/o.csv --state s", "small/o.csv"],
    ["the state", "head -c 16384 /dev/zero > small/f; job --out o.csv --state small/s; rm small/f", "small/s"],
    ["standard output", "job --out - --state s > small/f; rm small/f", "standard output"],
    ["a temporary copy", "TMPDIR=small job --out - --state s", "a temporary copy of standard output in small"],
  ])("under %s, and nothing is written", (_, script, name) => {
    const small = "mkdir small; mount -t tmpfs -o size=16k none small";
    const { stdout, stderr, files } = shell(`${small}; ${script}; ls -A small`, OWN_MOUNTS);
    expect(stderr).toMatch(new RegExp(`${name}: the disk is full.*\nexit 2\n$`));
    expect([stdout, files]).toEqual(["", ["in.csv", "small"]]);
  });
});

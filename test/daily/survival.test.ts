import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, rmSync, statSync, symlinkSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { simulatedHub, writeHub } from "../../examples/make-hub.mjs";
import { CLI, workspace } from "../support/command.ts";
import { draws, simulate } from "../support/simulate.ts";
import { csv } from "../support/tables.ts";

/** Continuous integration kills the job 200 times. */
const KILLS = Number(process.env.KILLS ?? 8);
const JOB = "combine today.csv --state state --out out.csv --weights weights.csv";

function file(from, to) {
  const { forecasts, actual } = simulate({ rounds: to, experts: 3 });
  const rows = forecasts.flatMap((said, time) =>
    ["x", "y", "z"].map((series) => [series, time, actual[time], ...said]),
  );
  return csv([["series", "time", "actual", "a", "b", "c"], ...rows.slice(3 * from)]);
}

function afterFirstDay() {
  const job = workspace({ "today.csv": file(0, 200) });
  job.ok(JOB);
  job.write("today.csv", file(0, 400));
  return { ...job, contents: () => Object.fromEntries(job.list().map((name) => [name, job.read(name)])) };
}

test("killed at any moment and run again, the job ends as an undisturbed one does", { timeout: 900_000 }, async () => {
  const [job, saved] = [afterFirstDay(), workspace()];
  cpSync(job.folder, saved.folder, { recursive: true });
  const started = performance.now();
  job.ok(JOB);
  const duration = performance.now() - started;
  const undisturbed = job.contents();
  const { uniform } = draws(11);
  for (let kill = 0; kill < KILLS; kill++) {
    cpSync(saved.folder, job.folder, { recursive: true });
    const { child, ended } = job.start(JOB);
    // Most of the risk is in the later part, after Node has started.
    await pause(duration * 1.05 * Math.sqrt(uniform()));
    child.kill("SIGKILL");
    await ended;
    job.ok(JOB);
    expect(job.contents(), `kill ${kill}`).toEqual(undisturbed);
  }
});

test("a rerun and a dry run change nothing", () => {
  const job = afterFirstDay();
  const before = job.read("state");
  job.ok(`${JOB} --dry-run`);
  const rehearsed = job.read("out.csv");
  expect(job.read("state")).toBe(before);
  job.ok(JOB);
  const after = job.contents();
  job.ok(JOB);
  expect([job.contents(), rehearsed]).toEqual([after, after["out.csv"]]);
});

test("a rerun replaces a report that an earlier day left", () => {
  const job = afterFirstDay();
  job.write("report.html", "stale");
  job.ok(JOB);
  job.ok(`${JOB} --report report.html`);
  expect(job.read("report.html")).toContain("<html");
});

test.skipIf(process.platform === "win32")("a link to a state that is yet to be made stays a link", () => {
  const job = workspace({ "today.csv": file(0, 2) });
  symlinkSync("kept", job.path("state"));
  job.ok(JOB);
  expect(job.read("kept")).toBe(job.read("state"));
});

test("a growing hub gets the submission of a whole replay, and its revisions are not reported", () => {
  const job = workspace();
  for (const rounds of [3, 4]) {
    writeHub(job.path("hub"), simulatedHub({ rounds }));
    expect(JSON.parse(job.ok("combine hub --state state --json")).daily).toMatchObject({ revised: 0, changed: 0 });
  }
  job.ok("combine hub --submission whole");
  const name = "2024-11-23-safehedge-ensemble.csv";
  expect(job.read(name)).toBe(job.read(`whole/${name}`));
});

test("runs at once lose nothing", async () => {
  const job = workspace(
    Object.fromEntries(["p", "q", "r"].map((name) => [name, `series,time,actual,a,b\n${name},1,1,1,3\n`])),
  );
  const statuses = await Promise.all(["p", "q", "r"].map((name) => job.start(`combine ${name} --state state`).ended));
  const stored = JSON.parse(job.ok("status state --json"))
    .series.map(({ name }) => name)
    .sort();
  expect(stored).toEqual(["p", "q", "r"].filter((_, i) => statuses[i] === 0));
  expect(statuses.filter((status) => status !== 0 && status !== 2)).toEqual([]);
});

test.skipIf(process.platform === "win32")(
  "a failed write of the state leaves the old one, and a rerun mends it",
  () => {
    const job = afterFirstDay();
    const before = job.contents();
    const limited = spawnSync(
      "sh",
      ["-c", 'ulimit -f 4; exec "$@"', "sh", process.execPath, CLI, "combine", "today.csv", "--state", "state"],
      { cwd: job.folder, encoding: "utf8" },
    );
    expect([limited.status, limited.stderr]).toEqual([2, expect.stringContaining("Cannot write state")]);
    expect(job.contents()).toEqual(before);
    expect(job.ok(JOB)).toContain("600 new forecasts");
  },
);

test.skipIf(process.platform === "win32")("the state keeps its permissions", () => {
  const job = afterFirstDay();
  chmodSync(job.path("state"), 0o600);
  job.ok(JOB);
  expect(statSync(job.path("state")).mode & 0o777).toBe(0o600);
});

test("a run without its state says that it starts afresh", () => {
  const job = afterFirstDay();
  expect(job.ok(JOB)).not.toContain("afresh");
  rmSync(job.path("state"));
  expect(job.ok(JOB)).toContain("There was no state state, so this run starts afresh.");
});

test("a damaged state is refused and left as it is, with the outputs", () => {
  const job = afterFirstDay();
  job.write("state", job.read("state").slice(0, 900));
  const before = job.contents();
  expect(job.refused(JOB)).toMatch(/damaged.*backup/);
  expect(job.refused("status state")).toContain("damaged");
  expect(job.contents()).toEqual(before);
  rmSync(job.path("state"));
  expect(job.refused("status state")).toContain("no state");
});

test("status shows weights, lead, cushion and what is pending", () => {
  const job = workspace({ "in.csv": "time,actual,a,b\n2024-01-01,1,1,3\n2024-01-02,,1,3\n" });
  const [{ weights, lead, cushion, next }] = JSON.parse(job.ok("combine in.csv --state state --json")).series;
  expect(JSON.parse(job.ok("status state --json")).series).toMatchObject([{ weights, lead, cushion, awaiting: next }]);
  expect(job.ok("status state")).toMatch(
    /Pending.*2024-01-02.*Weights.*Lately +2024-01-01: loss 1, where the average had 1.*Lead.*Cushion/s,
  );
});

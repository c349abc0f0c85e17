import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { combine, status } from "../../src/api/index.ts";
import { CLI, workspace } from "../support/command.ts";

const day = (series: string) => `series,time,actual,a,b\n${series},1,1,1,3\n`;
const NAMESPACES = ["--user", "--map-root-user", "--pid", "--fork", "--kill-child", "--mount-proc"];
const hasContainers = spawnSync("unshare", [...NAMESPACES, "true"]).status === 0;

/** Starts a run that holds the lock, and has its drafts open, until its standard input ends. */
async function holder(job, wrapper: string[] = []) {
  const [command, ...args] = [...wrapper, process.execPath, CLI, ..."combine - --state state --out out.csv".split(" ")];
  const child = spawn(command, args, { cwd: job.folder, env: { ...process.env, TMPDIR: job.folder } });
  const ended = once(child, "exit");
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.on("error", () => undefined).write(day("first"));
  await vi.waitUntil(() => job.list().some((name) => name.startsWith(".out.csv")), { timeout: 30_000 });
  return { child, ended };
}

const stored = async (job) => (await status(job.path("state"))).summary.series.map(({ name }) => name).sort();

/** Has the waiting run's clock go fast, so that its seconds take little time. */
function hurry(times: number) {
  const now = performance.now.bind(performance);
  const spy = vi.spyOn(performance, "now").mockImplementation(() => times * now());
  onTestFinished(() => spy.mockRestore());
}

test("a run waits for the lock, and builds on the state that it then finds", async () => {
  const job = workspace({ "next.csv": day("second") });
  const { child, ended } = await holder(job);
  const waiting = combine(job.path("next.csv"), { state: job.path("state") });
  await pause(100);
  expect(existsSync(job.path("state"))).toBe(false);
  child.stdin.end();
  await Promise.all([waiting, ended]);
  expect(await stored(job)).toEqual(["first", "second"]);
  expect(job.list()).toEqual(["next.csv", "out.csv", "state"]);
});

test("many calls at once take turns, though their files are replaced while they wait", async () => {
  const names = [..."abcdefghijkl"];
  const job = workspace(Object.fromEntries(names.map((name) => [name, day(name)])));
  const run = (name: string) => combine(job.path(name), { state: job.path("state"), out: job.path("out.csv") });
  await run("a");
  hurry(1000);
  await Promise.all(names.map(run));
  expect(await stored(job)).toEqual(names);
});

describe.runIf(process.platform === "linux")("on one machine", () => {
  test("a stopped run keeps its lock for any time", async () => {
    const job = workspace({ "next.csv": day("second") });
    const { child, ended } = await holder(job);
    child.kill("SIGSTOP");
    hurry(1000);
    await expect(combine(job.path("next.csv"), { state: job.path("state") })).rejects.toThrow(
      `locked by another run (process ${child.pid})`,
    );
    child.kill("SIGCONT");
    child.stdin.end();
    expect(await ended).toEqual([0, null]);
  });

  test("a killed run's lock, drafts and copy of its input are gone after the next, even if nobody has reaped it", async () => {
    const job = workspace({ "next.csv": day("second") });
    await holder(job, ["sh", "-c", 'exec 3<&0; "$@" <&3 & echo $! > pid; exec sleep 60', "sh"]);
    process.kill(Number(job.read("pid")), "SIGKILL");
    job.ok("combine next.csv --state state --out out.csv");
    expect(job.list()).toEqual(["next.csv", "out.csv", "pid", "state"]);
  });

  test("an interrupted run leaves nothing", async () => {
    const job = workspace();
    const { child, ended } = await holder(job);
    child.kill("SIGTERM");
    expect([await ended, job.list()]).toEqual([[143, null], []]);
  });
});

test.runIf(hasContainers)("two containers with one host name and process id respect each other's lock", async () => {
  const job = workspace({ "next.csv": day("second") });
  const { child, ended } = await holder(job, ["unshare", ...NAMESPACES]);
  const args = [...NAMESPACES, process.execPath, CLI, "combine", "next.csv", "--state", "state"];
  const second = spawnSync("unshare", args, { cwd: job.folder, encoding: "utf8" });
  expect([second.status, second.stderr]).toEqual([2, expect.stringContaining("locked by another run (process 1,")]);
  child.stdin.end();
  expect([await ended, await stored(job)]).toEqual([[0, null], ["first"]]);
});

test("the lock of a run that cannot be seen is broken once it shows no life", async () => {
  const job = workspace({ "next.csv": day("second") });
  mkdirSync(job.path("state.lock"));
  job.write(`state.lock/elsewhere-${process.pid}-1-x`, "half a state");
  hurry(100);
  await combine(job.path("next.csv"), { state: job.path("state") });
  expect(job.list()).toEqual(["next.csv", "state"]);
});

test("a lock shows life while its run computes without a pause", async () => {
  const job = workspace({ "next.csv": day("second") });
  const stamps = new Set<number>();
  const progress = () => {
    const [draft] = readdirSync(job.path("state.lock"));
    for (let naps = 0; stamps.size < 2 && naps < 1000; naps++) {
      stamps.add(statSync(job.path(`state.lock/${draft}`)).mtimeMs);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  };
  await combine(job.path("next.csv"), { state: job.path("state") }, { progress });
  expect(stamps.size).toBe(2);
});

test("a run whose lock was broken writes nothing", async () => {
  const job = workspace({ "next.csv": day("second") });
  const progress = () => rmSync(job.path("state.lock"), { recursive: true, force: true });
  await expect(
    combine(job.path("next.csv"), { state: job.path("state"), out: job.path("out.csv") }, { progress }),
  ).rejects.toThrow("its draft was removed");
  expect(job.list()).toEqual(["next.csv"]);
});

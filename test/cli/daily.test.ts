import { expect, test } from "vitest";
import { AlertError, combine, status } from "../../src/api/index.ts";
import { parseRenames } from "../../src/cli/flags.ts";
import { argumentsOf } from "../../src/report/command.ts";
import { commandsIn, workspace } from "../support/command.ts";
import { simulate } from "../support/simulate.ts";
import { csv } from "../support/tables.ts";

const { forecasts, actual } = simulate({ rounds: 31, experts: 3 });
const rows = forecasts.map((said, time) => [time, actual[time], ...said]);
const HEADER = ["time", "actual", "a", "b", "c"];

/** A job after thirty days, with files for the next. */
async function afterHistory() {
  const job = workspace({
    "history.csv": csv([HEADER, ...rows.slice(0, 30)]),
    "usual.csv": csv([HEADER, rows[30]]),
    "absurd.csv": csv([HEADER, rows[30].with(2, 1e9)]),
    "renamed.csv": csv([["time", "actual", "x", "y", "c"], rows[30]]),
  });
  await combine(job.path("history.csv"), { state: job.path("state"), delay: 0 });
  return { ...job, contents: () => job.list().map((name) => [name, job.read(name)]) };
}

test("a strict run with an alert prints it, exits 3 and writes nothing", async () => {
  const job = await afterHistory();
  const before = job.contents();
  const { status, stdout, stderr } = job.run(
    "combine absurd.csv --state state --strict --out o.csv --report r.html --json",
  );
  const [alert] = JSON.parse(stdout).alerts;
  expect([status, alert.kind, alert.expert]).toEqual([3, "absurd-forecast", "a"]);
  expect(stderr).toContain(alert.message);
  expect(commandsIn(stderr)).toEqual(["safehedge combine absurd.csv --state state --out o.csv --report r.html --json"]);
  const error = await combine(job.path("absurd.csv"), { state: job.path("state"), strict: true }).catch((one) => one);
  expect(error).toBeInstanceOf(AlertError);
  expect(error).toMatchObject({
    code: "alert",
    alerts: [{ kind: alert.kind }],
    message: expect.stringContaining(alert.message),
  });
  expect(job.contents()).toEqual(before);
  job.ok("combine usual.csv --state state --strict");
});

test("renamed experts keep their records, and raise no alert", async () => {
  const job = await afterHistory();
  const usual = await combine(job.path("usual.csv"), { state: job.path("state"), dryRun: true });
  const out = job.ok("combine renamed.csv --state state --rename a=x --rename b=y --strict --out - --out-format jsonl");
  expect(JSON.parse(out).combined).toBeCloseTo(usual.forecasts.combined[0], 10);
  expect(job.refused("combine usual.csv --state state --rename nobody=a")).toContain('no expert "nobody"');
  expect(job.refused("combine usual.csv --rename a=x")).toContain("--rename is for runs with a state");
});

test("a rename carries any names, and refuses what is no pair", () => {
  const names = { "ETS(alpha=0.1,beta=0)": "a=b", "-x, y": "z" };
  const values = argumentsOf("rename", names).flatMap((word) => word.replace(/^--rename=?/, "") || []);
  expect(values.reduce((earlier, text) => parseRenames(text, earlier), {})).toEqual(names);
  expect(parseRenames("ETS(alpha=0.1)=ets,a=b")).toEqual({ "ETS(alpha=0.1)": "ets", a: "b" });
  for (const text of ["a", "a=", "a=b=c", "a=b,a=c"]) expect(() => parseRenames(text)).toThrow("one new name");
});

test("a status, and a second run of the day, draw the recent rounds and the open alerts", async () => {
  const job = await afterHistory();
  const options = { state: job.path("state") };
  const { summary } = await combine(job.path("absurd.csv"), options);
  const stored = job.read("state");
  job.ok("status state --report status.html");
  const again = await combine(job.path("absurd.csv"), { ...options, report: true });
  for (const html of [job.read("status.html"), (await status(options.state, { report: true })).report, again.report]) {
    const body = html.slice(html.indexOf("<main>"), html.indexOf("</main>"));
    expect(body.match(/<figure/g).length).toBeGreaterThanOrEqual(3);
    expect(body).toContain(summary.alerts[0].message);
  }
  expect(job.refused("status state --report state")).toContain("would overwrite an input");
  expect(job.read("state")).toBe(stored);
});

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

test("a later run reads its input as earlier ones did, where that fits", async () => {
  const job = workspace();
  const options = { state: job.path("state") };
  const table = (some: number[][]) => {
    const [step, sold, a, b, c] = HEADER.map((_, column) => some.map((row) => row[column]));
    return { stepNumber: step, sold, a, b, c };
  };
  const first = { time: "stepNumber", actual: "sold", exclude: ["c"], missing: -999, delay: 0 };
  await combine(table(rows.slice(0, 27)), { ...options, ...first });
  const experts = async (input: object, more = {}) =>
    Object.keys((await combine(input, { ...options, ...more })).summary.series[0].weights);

  const { summary } = await combine(table([rows[27].with(1, -999)]), options);
  expect([summary.reading.experts, summary.rounds.pending]).toEqual([["a", "b"], 1]);
  expect(summary.notes).toContain(
    'Read as in earlier runs: time "stepNumber", actual "sold", missing "-999", exclude "c".',
  );
  expect((await combine({ time: [27], sold: [rows[27][1]] }, options)).summary.rounds.pending).toBe(0);
  // An expert is left out only by the runs that say so, and naming one that was left out brings it back.
  expect(await experts(table([rows[28]]), { exclude: ["a"] })).toEqual(["b"]);
  expect(await experts(table([rows[29]]))).toEqual(["a", "b"]);
  expect(await experts(table([rows[30]]), { experts: ["a", "b", "c"] })).toEqual(["a", "b", "c"]);
});

test("the alert of an old revision has the command that rebuilds the state", async () => {
  const job = workspace({ "in.csv": csv([HEADER.with(1, "sold"), ...rows]) });
  const settings = { actual: "sold", method: "mlpol", loss: "absolute", budget: 2, baseline: "a", delay: 0 } as const;
  await combine(job.path("in.csv"), { ...settings, state: job.path("state") });
  job.write("in.csv", csv([HEADER.with(1, "sold"), rows[0].with(1, rows[0][1] + 1), ...rows.slice(1)]));
  const [{ kind, message }] = JSON.parse(job.ok("combine in.csv --state state --json")).alerts;
  expect(kind).toBe("old-revision");
  job.ok(/`safehedge (.*)`/.exec(message)[1]);
  const [rebuilt, fresh] = [await status(job.path("state.rebuilt")), await combine(job.path("in.csv"), settings)];
  expect([rebuilt.summary.settings, rebuilt.summary.loss]).toEqual([fresh.summary.settings, fresh.summary.loss]);
});

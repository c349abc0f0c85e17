import { expect, test } from "vitest";
import { blobSource } from "../../src/formats/blob-source.ts";
import { createWriter } from "../../src/formats/writers.ts";
import { createAllocator } from "../../src/index.ts";
import { allocate } from "../../src/jobs/allocate.ts";
import { openGainTable } from "../../src/layouts/gain-table.ts";
import { coins } from "../support/gains.ts";

async function run(csv, { time, experts, exclude, watch, ...options } = {}) {
  const table = await openGainTable(await blobSource(new Blob([csv]), "gains.csv"), { time, experts, exclude });
  const written = { out: "", weights: "" };
  const [out, weights] = ["out", "weights"].map(
    (name) => () => createWriter("csv", (piece) => (written[name] += piece)),
  );
  const summary = await allocate({ table, options, out, weights, watch });
  return { summary, out: written.out.trimEnd().split("\n"), weights: written.weights.trimEnd().split("\n") };
}

test("a long table gets the library's weights, whatever the order of its rows", async () => {
  const gains = coins(12_000, 3);
  const allocator = createAllocator({ experts: ["z", "y", "x"] });
  const played = gains.map((round, t) => {
    const weights = allocator.weights();
    allocator.observe(round);
    return `${t},${weights}`;
  });
  const rows = gains.map((round, t) => `${t},${round}`);
  const { summary, weights } = await run(["time,z,y,x", ...rows.toReversed()].join("\n"));
  expect(weights).toEqual(["time,z,y,x", ...played.toReversed()]);
  expect(summary.regret).toEqual(allocator.standing().regret);
  expect(summary.experts.map(({ weight }) => weight)).toEqual(allocator.weights());
});

test("losses are read in their own units, and an empty last row gets the next weights", async () => {
  const csv = "date,cheap,dear\n2024-01-01,2,10\n2024-01-02,2,10\n2024-01-03,,\n";
  const { summary, out, weights } = await run(csv, { losses: true, range: [0, 10], net: false });
  expect(summary).toMatchObject({ rounds: 2, emptyRows: 1, baselineTotal: expect.closeTo(12, 9) });
  expect(summary.experts[0].weight).toBeGreaterThan(0.9);
  expect([out[0], out[1], out[3]]).toEqual(["date,combined,baseline", "2024-01-01,6,6", "2024-01-03,,"]);
  expect(weights[3]).toBe(`2024-01-03,${summary.experts.map(({ weight }) => weight)}`);
});

test("the horizon defaults to the number of rows, and only where it is needed", async () => {
  const csv = "a,b\n1,0\n0,1\n1,0\n";
  expect((await run(csv, { method: "ew" })).summary.settings.rounds).toBe(3);
  expect((await run(csv)).summary.settings.rounds).toBeUndefined();
});

test("row numbers and text are left out with a reason, and an expert may be called y", async () => {
  const { summary } = await run(",note,x,y\n0,fine,1,0\n1,poor,0,1\n");
  expect(summary.reading.experts).toEqual(["x", "y"]);
  expect(summary.reading.leftOut.map(({ reason }) => reason)).toEqual(["a row number", "it holds text"]);
});

test("a watcher sees each round with its time", async () => {
  const seen = [];
  const watch = () => ({ scored: (round) => seen.push([round.time[0], round.owner.totals.rows]) });
  await run("time,a,b\n20,1,0\n10,0,1\n", { watch });
  expect(seen.flat()).toEqual([10, 1, 20, 2]);
});

test.each([
  ["a,b\n1,0\n0,1.5\n", {}, /gains.csv, row 3, expert "b": 1.5 is outside the range 0 to 1.*option range/],
  ["a,b\n1,0\n,1\n", {}, /row 3, expert "a": the number is missing/],
  ["a,b\n1,0\n0.5o,1\n", {}, /row 3.*"a"/],
  ["time,a,b\n1,1,0\n2,0,1\n1,0,1\n", {}, /rows 1 and 3 below the header have the same time/],
  ["time,a,b\n1,1,0\n,0,1\n", {}, /row 3, column "time": the time is missing/],
  ["series,a,b\nx,1,0\ny,0,1\n", {}, /several series/],
  ["a,a\n1,0\n", {}, /two columns are named "a"/],
  ["time,note\n1,fine\n", {}, /no column holds gains/],
  ["a,b\n1,0\n", { experts: ["a", "c"] }, /experts names "c", but there is no such column/],
  ["a,b\n1,0\n", { time: "day" }, /time names "day", but there is no such column/],
  ["a,b,c\n1,0,0\n", { method: "frontier" }, /at most 2 experts/],
])("%j with %j is refused", async (csv, options, message) => {
  await expect(run(csv, options)).rejects.toThrow(message);
});

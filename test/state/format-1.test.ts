import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { restoreAllocator, restoreCombiner } from "../../src/index.ts";
import { statusOf } from "../../src/jobs/daily/status.ts";
import { combineFiles, readLines } from "../support/tables.ts";

// Release 0.1.0 made these. What belongs to the user must open exactly. A learner must either go on exactly, or say that
// it has taken over and start from what was known: so none of this fails when a learner is retuned or its fields renamed.

const FOLDER = "test/fixtures/state-format-1";
const read = (file) => readFileSync(`${FOLDER}/${file}`, "utf8");
const linesOf = (file) => read(file).trim().split("\n");
const JOBS = readdirSync(FOLDER).flatMap((file) => /^(.*)\.state$/.exec(file)?.[1] ?? []);

function totalsOf({ scored, pending, givenUp, loss, baselineLoss, lead, badRound }) {
  const sums = Object.entries({ loss, baselineLoss, lead }).map(([key, sum]) => [key, Number(sum.toPrecision(12))]);
  return { scored, pending, givenUp, ...Object.fromEntries(sums), badRound };
}

const favourite = (weights) => Object.entries(weights).reduce((a, b) => (b[1] > a[1] ? b : a))[0];
const hasTakenOver = ({ notes }) => notes.some((note) => note.includes("starts from each expert's record"));

describe.each(JOBS)("the state %s", (name) => {
  const state = linesOf(`${name}.state`);
  const stored = JSON.parse(read(`${name}.json`));
  const layout = { experts: name === "points" || name === "quantiles" ? undefined : ["a", "b", "c"] };

  test("opens with its settings, totals and pending forecasts", async () => {
    const { status } = await statusOf(readLines(state), "It");
    expect(status.settings).toMatchObject(JSON.parse(state[0]).parts[0].settings);
    const parts = [status, ...status.otherParts].map(({ series }) => series);
    for (const [index, then] of [stored.status, ...(stored.otherParts ?? [])].entries()) {
      expect(parts[index].map(({ name, awaiting }) => [name, awaiting])).toEqual(
        then.map(({ name, awaiting }) => [name, awaiting]),
      );
      // Outcomes that wait in the latest block now make one round, which may be worse than any row was.
      const asThen = (one, at) => ({ ...totalsOf(one), badRound: Math.min(one.badRound, then[at].badRound) });
      expect(parts[index].map(asThen)).toEqual(then.map(totalsOf));
    }
  });

  test.runIf(stored.history)("repeats what it issued", async () => {
    const again = await combineFiles(stored.history, { state, layout });
    expect(again.rows.slice(-stored.issued.length)).toEqual(stored.issued);
    if (stored.weights) expect(again.weights.slice(-stored.weights.length)).toEqual(stored.weights);
    expect(again.summary.daily).toMatchObject({ issued: 0, replaced: 0, changed: 0, revised: 0 });
  });

  test("goes on from what was learned, in a state that opens again", async () => {
    const next = await combineFiles(stored.next, { ...stored.options, state, layout });
    if (stored.rounds)
      expect(next.summary.rounds).toMatchObject({ scored: stored.rounds.scored, pending: stored.rounds.pending });
    if (!hasTakenOver(next.summary))
      expect(next.combined).toEqual(stored.combined.map((value) => expect.closeTo(value, 9)));
    else if (stored.history && next.summary.shape === "point") {
      // Each such job has a far best expert or a shared bias, so that a learner who knew nothing would stay at the baseline.
      const distance = (pick) =>
        next.rows.reduce((total, row, at) => total + Math.abs(pick(row) - stored.combined[at]), 0);
      expect(distance((row) => row.combined)).toBeLessThan(0.3 * distance((row) => row.baseline));
    }
    const again = await combineFiles(stored.next, { state: next.state, layout });
    expect([again.state, again.rows, hasTakenOver(again.summary)]).toEqual([next.state, next.rows, false]);
  });
});

const combiners = linesOf("combiners.jsonl").map((line) => JSON.parse(line));

test.each(combiners)("the snapshot of $shape with $options opens whole", (stored) => {
  const combiner = restoreCombiner(stored.snapshot);
  expect([totalsOf(combiner.standing()), combiner.pending()]).toEqual([totalsOf(stored.standing), stored.pending]);
  for (const [at, id] of stored.pending.entries()) combiner.observe(id, stored.outcomes[at]);
  expect(totalsOf(combiner.standing())).toEqual(totalsOf(stored.settled));

  const { alerts, weights, trust, value } = combiner.predict(stored.forecasts);
  // An outcome that comes early now waits until it is due, and the net's trust follows new rules.
  const isComparable = stored.options.delay === undefined && trust === 1 && stored.next.trust === 1;
  if (alerts.length > 0) {
    expect(alerts).toMatchObject([{ kind: "learner-restarted" }]);
    if ((stored.options.method ?? "auto") === "auto") expect(favourite(weights)).toBe("a");
  } else if (isComparable)
    expect([value].flat()).toEqual([stored.next.value].flat().map((one) => expect.closeTo(one, 9)));
  else expect(favourite(weights)).toBe(favourite(stored.next.weights));
  expect(restoreCombiner(JSON.parse(JSON.stringify(combiner.snapshot()))).standing()).toEqual(combiner.standing());
});

test("the first stored snapshot opens whole", () => {
  const { snapshot, standing, pending } = JSON.parse(read("snapshot.json"));
  const combiner = restoreCombiner(snapshot);
  expect([totalsOf(combiner.standing()), combiner.pending()]).toEqual([totalsOf(standing), pending]);
});

test.each(linesOf("allocators.jsonl").map((line) => JSON.parse(line)))(
  "the allocator with $options opens whole",
  (stored) => {
    const allocator = restoreAllocator(stored.snapshot);
    expect([allocator.weights(), allocator.standing().totals]).toEqual([stored.weights, stored.standing.totals]);
    for (const gains of stored.gains) allocator.observe(gains);
    if (allocator.alerts.length === 0)
      expect(allocator.weights()).toEqual(stored.next.map((one) => expect.closeTo(one, 9)));
  },
);

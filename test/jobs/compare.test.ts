import { expect, test } from "vitest";
import { runTrial } from "../../src/analysis/compare/trial.ts";
import { comparisonText } from "../../src/cli/compare-text.ts";
import { compare as compareArrays } from "../../src/index.ts";
import { compare } from "../../src/jobs/compare.ts";
import { openDataset } from "../../src/layouts/open-dataset.ts";
import { csvOf, sourceOf } from "../support/combine-files.ts";
import { simulate } from "../support/simulate.ts";

const data = simulate({ rounds: 120, experts: 3 });
const records = data.forecasts.map(([e0, e1, e2], time) => ({ time, actual: data.actual[time], e0, e1, e2 }));

async function compareCsv(rows, options = {}, runner = undefined) {
  const dataset = await openDataset([await sourceOf(csvOf(rows), "input.csv")], { loss: options.loss });
  return compare({ dataset, options, runner });
}

test("a file, even newest first, gives the comparison that its arrays give", async () => {
  const { entries, verdict } = compareArrays(data, { delay: 1 });
  expect(await compareCsv(records.toReversed(), { delay: 1 })).toMatchObject({ entries, verdict });
});

test("trials may be copied to other threads, and finish in any order", async () => {
  let wait = 30;
  const run = async (history, trial) => {
    await new Promise((resolve) => setTimeout(resolve, Math.max(0, wait--)));
    return structuredClone(runTrial(structuredClone(history), structuredClone(trial)));
  };
  expect(await compareCsv(records, {}, { lanes: 3, run })).toEqual(await compareCsv(records));
});

test("a bad value is refused with its place", async () => {
  const broken = records.with(50, { ...records[50], actual: 0 });
  await expect(compareCsv(broken, { loss: "percentage" })).rejects.toThrow(/input.csv, row 52.*cannot divide/);
});

test("the text marks hindsight, and gives each reason for skipping once", async () => {
  const rows = records.flatMap(({ time, actual, ...experts }) =>
    Object.entries(experts).flatMap(([model, value]) =>
      [0.25, 0.75].map((quantile) => ({ time, model, quantile, value: value + 4 * quantile - 2, actual })),
    ),
  );
  const text = comparisonText(await compareCsv(rows, { pool: true }));
  expect(text).toMatch(/^ +best convex mix \(hindsight\)/m);
  expect(text).toMatch(/^ +\d+ +auto /m);
  expect(text).toMatch(/^Skipped prod, fpl, .*rounds to expect.*\.$/m);
  expect(text).toMatch(/^Skipped ridge: The method does not work on quantile forecasts\.$/m);
});

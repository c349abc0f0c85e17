import { type CompareOptions, type Comparison, Contest } from "../analysis/compare/contest.ts";
import { type History, runTrial, type Trial, type TrialResult } from "../analysis/compare/trial.ts";
import { SafehedgeError } from "../base/errors.ts";
import { figure } from "../base/text.ts";
import type { Chunk } from "../engine/chunk.ts";
import { groupBySeries, sortInTime } from "../engine/schedule/order.ts";
import { planFor, seriesKindOf } from "../engine/settings.ts";
import { RowValidator } from "../engine/validator.ts";
import type { Dataset, Reading } from "../layouts/dataset.ts";
import { auto } from "../methods/auto.ts";
import { toPiece } from "./pieces.ts";
import { withDefaults } from "./plans.ts";
import { TimingCheck } from "./timing/check.ts";

/** Every method replays the same rows, so they are held in memory, at 8 bytes a forecast; oracles copy them. */
const MOST_HELD_VALUES = 100_000_000;

/** Where trials run. Every call gets the same history. */
export interface TrialRunner {
  /** How many trials may be under way at once. */
  readonly lanes: number;
  run(history: History, trial: Trial): TrialResult | Promise<TrialResult>;
}

export interface CompareJob {
  readonly dataset: Dataset;
  readonly options: CompareOptions;
  /** Left out, trials run here, one after another. */
  readonly runner?: TrialRunner;
  /** Called with the rounds read and, once comparing, the share of the trials done. The job waits for it. */
  progress?(stage: "reading" | "comparing", rounds: number, share?: number): void | Promise<void>;
}

/** What `compare` found in a dataset's headline part: plain JSON. */
export interface CompareSummary extends Comparison {
  readonly reading: Reading;
  readonly notes: readonly string[];
}

export async function compare(job: CompareJob): Promise<CompareSummary> {
  const { dataset, options, runner = { lanes: 1, run: runTrial } } = job;
  const [part, ...others] = dataset.parts;
  const { name, shape } = part;
  const contest = new Contest(shape, withDefaults(part, options, dataset.describe()));
  const timing = new TimingCheck(dataset, options);
  const history = {
    shape,
    chunks: await readChunks({ ...job, dataset: timing.dataset }, new RowValidator(contest.plan)),
  };
  const reading = dataset.describe();
  contest.checkNames(reading.experts);

  const rounds = history.chunks.reduce((total, { length }) => total + length, 0);
  const results: TrialResult[] = [];
  const waiting = contest.trials.entries();
  let done = 0;
  const lane = async (): Promise<void> => {
    for (const [index, trial] of waiting) {
      results[index] = await runner.run(history, trial);
      await job.progress?.("comparing", rounds, ++done / contest.trials.length);
    }
  };
  await Promise.all(Array.from({ length: runner.lanes }, lane));
  const notes =
    others.length > 0 ? [`Compared: ${name}. Not compared: ${others.map((part) => part.name).join(", ")}.`] : [];
  const comparison = contest.rank(results);
  // The verdict rests on the best method and on the default.
  const ranked = comparison.entries.filter(({ hindsight }) => !hindsight);
  for (const entry of ranked.filter(({ name }, rank) => rank === 0 || name === auto.name)) {
    const trial = contest.trials.find(({ name }) => name === entry.name) as Trial;
    timing.ask(planFor(shape, trial.options, seriesKindOf(history.chunks[0])), entry);
  }
  return { reading, ...comparison, notes };
}

/** The headline part as plain data. Values and their order are checked here, while a message can still name their place. */
async function readChunks({ dataset, progress }: CompareJob, validator: RowValidator): Promise<Chunk[]> {
  const chunks: Chunk[] = [];
  let rounds = 0;
  let values = 0;
  for await (const rows of dataset.rows()) {
    const [chunk] = toPiece(rows, undefined).chunks;
    if (!chunk) continue;
    values += chunk.forecasts.length;
    if (values > MOST_HELD_VALUES) {
      throw new SafehedgeError("limit", {
        place: rows.place(0),
        cause: `a comparison holds at most ${figure(MOST_HELD_VALUES)} forecasts`,
        remedies: [{ advice: "Compare on fewer series or rows, or keep fewer experts", choose: { option: "experts" } }],
      });
    }
    validator.checkChunk(chunk);
    chunks.push(chunk);
    rounds += chunk.length;
    await progress?.("reading", rounds);
  }
  sortInTime(chunks, groupBySeries(chunks));
  return chunks.map((chunk) => ({ ...chunk, place: undefined }));
}

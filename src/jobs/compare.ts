import { type CompareOptions, type Comparison, Contest } from "../analysis/compare/contest.ts";
import { type History, runTrial, type Trial, type TrialResult } from "../analysis/compare/trial.ts";
import { SafehedgeError } from "../base/errors.ts";
import { figure } from "../base/text.ts";
import type { Chunk } from "../engine/chunk.ts";
import { Intake } from "../engine/intake.ts";
import type { Options } from "../engine/options.ts";
import type { Dataset, Reading } from "../layouts/dataset.ts";
import { toPiece, withoutText } from "./pieces.ts";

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
  const [{ name, shape, defaults }, ...others] = dataset.parts;
  const contest = new Contest(shape, {
    ...options,
    loss: options.loss ?? (defaults?.loss as Options["loss"]),
    baseline: options.baseline ?? defaults?.baseline,
  });
  const history = { shape, chunks: await readChunks(job, new Intake(contest.plan)) };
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
  return { reading, ...contest.rank(results), notes };
}

/** The headline part as plain data. Values are checked here, while a message can still name their place. */
async function readChunks({ dataset, progress }: CompareJob, intake: Intake): Promise<Chunk[]> {
  const chunks: Chunk[] = [];
  const seriesNames = new Map<string, string>();
  let rounds = 0;
  let values = 0;
  for await (const rows of dataset.rows()) {
    const piece = toPiece(rows, undefined);
    const [chunk] = piece.chunks;
    if (!chunk) continue;
    values += chunk.forecasts.length;
    if (values > MOST_HELD_VALUES) {
      const cause = `${rows.place(0)}: compare holds at most ${figure(MOST_HELD_VALUES)} forecasts`;
      throw new SafehedgeError("limit", `${cause}. Compare on fewer series, rows or --experts.`);
    }
    intake.checkChunk(chunk);
    chunks.push({ ...(withoutText(piece, seriesNames).chunks[0] as Chunk), label: undefined });
    rounds += chunk.length;
    await progress?.("reading", rounds);
  }
  return chunks;
}

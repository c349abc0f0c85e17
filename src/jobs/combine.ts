import { SafehedgeError } from "../base/errors.ts";
import { figure } from "../base/text.ts";
import type { Options } from "../engine/options.ts";
import { countRows, OutOfOrder } from "../engine/schedule/order.ts";
import { checkNames, type Plan } from "../engine/settings.ts";
import type { Dataset } from "../layouts/dataset.ts";
import { sizeOf, toPiece } from "./pieces.ts";
import { optionsOfPart, planPart } from "./plans.ts";
import { PublishedTally } from "./published.ts";
import { type Destinations, NewExpert, Results } from "./results.ts";
import { Backtest, type Run, type Watch } from "./run.ts";
import { summarisePart } from "./summarise.ts";
import type { DailyCounts, Rival, Summary } from "./summary.ts";
import { TimingCheck } from "./timing/check.ts";

/** The most numbers held for sorting, at 8 bytes each. */
const MOST_HELD_VALUES = 700_000_000;

/** What a daily job puts in place of a backtest. */
export interface Resumption {
  /** Whether there was a state before this run. */
  readonly continues: boolean;
  readonly counts: DailyCounts;
  readonly notes: readonly string[];
  start(options: Options, watch: Watch | undefined): Run;
}

export interface CombineJob extends Destinations {
  readonly dataset: Dataset;
  readonly options: Options;
  readonly resume?: Resumption;
  readonly watch?: Watch;
  /** Called often with the rows handled so far in this stage. The job waits for it. */
  progress?(stage: "reading" | "combining" | "writing", rows: number): void | Promise<void>;
}

interface Passed {
  readonly run: Run;
  readonly notes: readonly string[];
  /** By part. */
  readonly published: readonly Rival[][];
}

/**
 * Combines a dataset. Rows stream through while they come in the order in which they were forecast. Otherwise the job
 * starts again, opening its destinations and calling `watch` anew, and sorts them first.
 */
export async function combine(given: CombineJob): Promise<Summary> {
  const timing = new TimingCheck(given.dataset, given.options, given.resume?.continues);
  const job = { ...given, dataset: timing.dataset };
  const { dataset, resume } = job;
  const { run, notes, published } = resume
    ? await pass(job, resume.start(job.options, job.watch))
    : await backtest(job);
  const reading = dataset.describe();
  const [headline, ...otherParts] = run.schedulers.map((scheduler, index) => {
    const part = summarisePart(
      dataset.parts[index].name,
      scheduler,
      (series) => run.latest(series),
      index === 0 ? reading.experts : [],
    );
    // A daily job's input need not cover the span of its totals.
    return { ...part, rivals: [...part.rivals, ...(resume ? [] : published[index])] };
  });
  // A daily file need not hold every expert, but the state then does.
  checkNames(
    run.schedulers[0].plan,
    headline.experts.map(({ name }) => name),
  );
  timing.ask(run.schedulers[0].plan, headline);
  return {
    reading,
    ...headline,
    otherParts,
    alerts: run.alerts(),
    daily: resume?.counts,
    notes: [...(resume?.notes ?? []), ...notes],
  };
}

async function backtest(job: CombineJob): Promise<Passed> {
  const { dataset, options, watch } = job;
  const { parts } = dataset;
  const plans: Plan[] = [];
  for (const [index, part] of parts.entries()) {
    plans.push(
      planPart(part, { pool: plans[0]?.settings.pool, ...optionsOfPart(parts, index, options) }, dataset.describe()),
    );
  }
  const counts = new Map<string, number>();
  if (plans.some(({ needsRounds }) => needsRounds)) for await (const rows of dataset.rows()) countRows(counts, rows);
  const start = (streams: boolean): Run =>
    new Backtest(parts, plans, { weights: job.weights !== undefined, streams, counts, watch });
  try {
    return await pass(job, start(true));
  } catch (error) {
    if (error instanceof OutOfOrder || error instanceof NewExpert) return pass(job, start(false));
    throw error;
  }
}

async function pass(job: CombineJob, run: Run): Promise<Passed> {
  const { dataset } = job;
  const [{ method, context }] = run.schedulers.map(({ plan }) => plan);
  const tallies = run.schedulers.map(({ plan }) => new PublishedTally(plan.context.loss));
  const done = { reading: 0, combining: 0, writing: 0 };
  const report = (stage: keyof typeof done, rows: number): void | Promise<void> => {
    done[stage] += rows;
    return job.progress?.(stage, done[stage]);
  };
  let results: Results | undefined;
  let held = 0;
  const flush = async (isEnd: boolean): Promise<Results> => {
    for (const rows of run.flush(isEnd)) await report("combining", rows);
    results ??= await Results.open(dataset, job, method.hasOffset?.(context) ?? false);
    for (const piece of run.takeComplete()) {
      results.write(piece);
      piece.chunks.forEach((chunk, part) => {
        const issued = piece.issued[part];
        if (chunk && issued) tallies[part].add(chunk, issued);
      });
      held -= sizeOf(piece);
      if (isEnd) await report("writing", piece.rows.length);
    }
    return results;
  };

  const timeColumn = dataset.describe().columns.time;
  for await (const rows of dataset.rows()) {
    const piece = toPiece(rows, timeColumn);
    held += sizeOf(piece);
    if (held > MOST_HELD_VALUES) {
      const cause = `more than ${figure(MOST_HELD_VALUES)} numbers would have to be held in memory`;
      throw new SafehedgeError("limit", {
        place: rows.place(0),
        cause,
        remedies: [{ advice: "Sort the file by time, or split it by series" }],
      });
    }
    run.push(piece);
    if (run.isFull) await flush(false);
    await report("reading", rows.length);
  }
  const notes = (await flush(true)).end();
  return { run, notes, published: tallies.map((tally) => tally.rivals()) };
}

export function changedMeanwhile(): SafehedgeError {
  return new SafehedgeError("input", "The input changed while it was being read. Run again once it is complete.");
}

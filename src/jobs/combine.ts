import { SafehedgeError } from "../base/errors.ts";
import type { Options } from "../engine/options.ts";
import { countRows, inTimeOrder, type Stretch } from "../engine/order.ts";
import { OutOfOrder } from "../engine/replay.ts";
import { checkNames, type Plan } from "../engine/settings.ts";
import type { Dataset, Rows } from "../layouts/dataset.ts";
import { type Account, summarisePart } from "./accounts.ts";
import { quantileScores } from "./coverage.ts";
import { type Piece, toPiece, withoutText } from "./pieces.ts";
import { type Destinations, NewExpert, Results } from "./results.ts";
import { type Combining, planParts, Run, type RunOptions } from "./run.ts";
import type { DailyCounts, Summary } from "./summary.ts";
import { type Crew, Refused, ShardedRun } from "./threads/sharded-run.ts";

/** An input of at most this many rounds is read whole first, so that its order costs no second reading. */
const SMALL_ROUNDS = 20_000;
/** Past this, rounds that wait to be sorted drop their text, and the outputs read it again. */
const ROUNDS_WITH_TEXT = 300_000;
/** The most forecasts held for sorting, at 8 bytes each. */
const MOST_HELD_VALUES = 500_000_000;

/** Visits stretches of rows in turn, reporting progress. */
export type Walk = (order: Iterable<Stretch>, visit: Run["forecast"]) => Promise<void>;

/** Forecasts only the rows that earlier runs have not, and repeats the others. */
export interface Resumption {
  readonly counts: DailyCounts;
  readonly notes: readonly string[];
  /** Refuses settings other than those of the earlier runs. */
  checkPlans(plans: readonly Plan[]): void;
  /** Takes the place of the plain replay, once every piece is prepared. */
  replay(run: Run, pieces: readonly Piece[], walk: Walk): Promise<void>;
}

export interface CombineJob extends Destinations, Pick<RunOptions, "watch"> {
  readonly dataset: Dataset;
  readonly options: Options;
  readonly resume?: Resumption;
  /** Threads for unpooled series that stream. */
  readonly crew?: Crew;
  /** Called often with the rounds handled so far in this stage. The job waits for it. */
  progress?(stage: "reading" | "combining" | "writing", rounds: number): void | Promise<void>;
}

/**
 * Combines a dataset. Rows stream through while each series is in time order. Otherwise the job starts again,
 * opening its destinations and calling `watch` anew, and sorts them first.
 */
export async function combine(job: CombineJob): Promise<Summary> {
  const { dataset } = job;
  const plans = planParts(dataset.parts, job.options);
  job.resume?.checkPlans(plans);
  const { run, notes } = await pass(job, plans);
  const reading = dataset.describe();
  const closed = await run.close();
  checkExperts(plans[0], closed[0].accounts, reading.experts, job.resume !== undefined);
  const [headline, ...otherParts] = closed.map(({ accounts, coverage }, index) => ({
    ...summarisePart(dataset.parts[index].name, plans[index], accounts, reading.experts),
    quantiles: coverage && quantileScores(coverage),
  }));
  return {
    reading,
    ...headline,
    otherParts,
    daily: job.resume?.counts,
    notes: [...(job.resume?.notes ?? []), ...notes],
  };
}

function checkExperts(plan: Plan, accounts: readonly Account[], inInput: readonly string[], resumed: boolean): void {
  // A daily file need not hold every expert, but the state then does.
  const earlier = resumed ? accounts.flatMap(({ experts }) => experts) : [];
  checkNames(plan, [...new Set([...inInput, ...earlier])]);
}

interface Passed {
  readonly run: Combining;
  readonly notes: readonly string[];
}

async function pass(job: CombineJob, plans: readonly Plan[]): Promise<Passed> {
  const { dataset } = job;
  if (job.resume) return sortAndCombine(job, plans, dataset.rows());
  const reader = dataset.rows()[Symbol.asyncIterator]();
  const first: Rows[] = [];
  for (let rounds = 0; rounds <= SMALL_ROUNDS; ) {
    const { done, value } = await reader.next();
    if (done) return sortAndCombine(job, plans, first);
    first.push(value);
    rounds += value.length;
  }
  async function* all(): AsyncIterable<Rows> {
    try {
      while (first.length > 0) yield first.shift() as Rows;
      yield* { [Symbol.asyncIterator]: () => reader };
    } finally {
      await reader.return?.();
    }
  }
  try {
    if (!plans.some(({ needsRounds }) => needsRounds)) return await streamAnywhere(job, plans, all());
    const counts = new Map<string, number>();
    for await (const rows of all()) countRows(counts, rows);
    return await streamAnywhere(job, plans, dataset.rows(), counts);
  } catch (error) {
    if (error instanceof OutOfOrder || error instanceof NewExpert) return sortAndCombine(job, plans, dataset.rows());
    throw error;
  }
}

function startRun(job: CombineJob, plans: readonly Plan[], counts: Map<string, number> | undefined): Run {
  return new Run(job.dataset.parts, plans, { weights: job.weights !== undefined, counts, watch: job.watch });
}

function openResults(job: CombineJob, [{ method, context }]: readonly Plan[]): Promise<Results> {
  return Results.open(job.dataset, job, method.hasOffset?.(context) ?? false);
}

/** Streams on the crew's threads if the series are independent and nobody watches them; otherwise here. */
async function streamAnywhere(
  job: CombineJob,
  plans: readonly Plan[],
  input: AsyncIterable<Rows>,
  counts?: Map<string, number>,
): Promise<Passed> {
  const { crew, dataset, options } = job;
  const here = startRun(job, plans, counts);
  if (!crew || job.watch || plans[0].settings.pool) return stream(job, plans, here, input);
  try {
    const settings = { parts: dataset.parts, options, weights: job.weights !== undefined, counts };
    return await stream(job, plans, new ShardedRun(crew, settings), input);
  } catch (error) {
    if (error instanceof Refused) return stream(job, plans, here, dataset.rows());
    throw error;
  }
}

async function stream(
  job: CombineJob,
  plans: readonly Plan[],
  run: Combining,
  input: AsyncIterable<Rows>,
): Promise<Passed> {
  const results = await openResults(job, plans);
  const timeColumn = job.dataset.describe().columns.time;
  const underWay: Promise<[Rows, Piece]>[] = [];
  let rounds = 0;
  for await (const rows of input) {
    const done = forecastRows(run, { ...rows, place: String }, toPiece(rows, timeColumn));
    // A failure is thrown when its turn comes.
    done.catch(() => undefined);
    if (underWay.push(done) > run.lookahead) results.write(...(await (underWay.shift() as typeof done)));
    rounds += rows.length;
    await job.progress?.("combining", rounds);
  }
  for (const done of underWay) results.write(...(await done));
  return { run, notes: results.end() };
}

async function forecastRows(run: Combining, rows: Rows, piece: Piece): Promise<[Rows, Piece]> {
  await run.take(piece);
  return [rows, piece];
}

async function sortAndCombine(
  job: CombineJob,
  plans: readonly Plan[],
  input: AsyncIterable<Rows> | Iterable<Rows>,
): Promise<Passed> {
  const counts = job.resume ? undefined : new Map<string, number>();
  const run = startRun(job, plans, counts);
  const { pieces, kept } = await collect(job, run, input);
  for (const piece of pieces) {
    if (counts && plans.some(({ needsRounds }) => needsRounds)) countRows(counts, piece);
    run.prepare(piece);
  }

  const walk: Walk = async (order, visit) => {
    let done = 0;
    for (const { chunk, from, to } of order) {
      visit(pieces[chunk], from, to);
      const before = done;
      done += to - from;
      if (done >> 14 !== before >> 14) await job.progress?.("combining", done);
    }
  };
  if (job.resume) await job.resume.replay(run, pieces, walk);
  else await walk(inTimeOrder(pieces, plans[0].settings), run.forecast.bind(run));

  if (!job.out && !job.weights && !job.issued) return { run, notes: [] };
  const results = await openResults(job, plans);
  let index = 0;
  let rounds = 0;
  for await (const rows of kept ?? job.dataset.rows()) {
    if (rows.length !== pieces[index]?.length) throw changedMeanwhile();
    results.write(rows, pieces[index++]);
    rounds += rows.length;
    await job.progress?.("writing", rounds);
  }
  if (index < pieces.length) throw changedMeanwhile();
  return { run, notes: results.end() };
}

export function changedMeanwhile(): SafehedgeError {
  return new SafehedgeError("input", "The input changed while it was being read. Run again once it is complete.");
}

async function collect(
  job: CombineJob,
  run: Run,
  input: AsyncIterable<Rows> | Iterable<Rows>,
): Promise<{ pieces: Piece[]; kept: Rows[] | undefined }> {
  const pieces: Piece[] = [];
  const seriesNames = new Map<string, string>();
  let kept: Rows[] | undefined = [];
  let timeColumn: string | undefined;
  let rounds = 0;
  let values = 0;
  for await (const rows of input) {
    if (rounds === 0) timeColumn = job.dataset.describe().columns.time;
    rounds += rows.length;
    for (const part of rows.parts) values += part?.forecasts.length ?? 0;
    if (values > MOST_HELD_VALUES) {
      const cause = `${rows.place(0)}: more than ${MOST_HELD_VALUES} forecasts would have to be held in memory`;
      throw new SafehedgeError("limit", `${cause}. Sort the file by time, or split it by series.`);
    }
    if (rounds > ROUNDS_WITH_TEXT) kept = undefined;
    kept?.push(rows);
    const piece = toPiece(rows, timeColumn);
    if (!kept) run.check(piece);
    pieces.push(kept ? piece : withoutText(piece, seriesNames));
    await job.progress?.("reading", rounds);
  }
  return { pieces, kept };
}
